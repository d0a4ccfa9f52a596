package dev.tidemark.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;

import com.google.protobuf.AnyProto;
import com.google.protobuf.ApiProto;
import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.EmptyProto;
import com.google.protobuf.FieldMaskProto;
import com.google.protobuf.JavaFeaturesProto;
import com.google.protobuf.SourceContextProto;
import com.google.protobuf.StructProto;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.TypeProto;
import com.google.protobuf.WrappersProto;
import com.google.type.CalendarPeriodProto;
import com.google.type.ColorProto;
import com.google.type.DateProto;
import com.google.type.DateTimeProto;
import com.google.type.DayOfWeekProto;
import com.google.type.DecimalProto;
import com.google.type.ExprProto;
import com.google.type.FractionProto;
import com.google.type.IntervalProto;
import com.google.type.LatLngProto;
import com.google.type.LocalizedTextProto;
import com.google.type.MoneyProto;
import com.google.type.MonthProto;
import com.google.type.PhoneNumberProto;
import com.google.type.PostalAddressProto;
import com.google.type.QuaternionProto;
import com.google.type.TimeOfDayProto;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The files that clients import and never send, since Confluent's registry has them. Each is loaded at its first use. */
final class BuiltInFiles {
    private static final String META = "confluent/meta.proto";

    private static final Map<String, Supplier<FileDescriptor>> GENERATED = Map.ofEntries(
            entry("google/protobuf/any.proto", AnyProto::getDescriptor),
            entry("google/protobuf/api.proto", ApiProto::getDescriptor),
            entry("google/protobuf/descriptor.proto", DescriptorProtos::getDescriptor),
            entry("google/protobuf/duration.proto", DurationProto::getDescriptor),
            entry("google/protobuf/empty.proto", EmptyProto::getDescriptor),
            entry("google/protobuf/field_mask.proto", FieldMaskProto::getDescriptor),
            entry("google/protobuf/java_features.proto", JavaFeaturesProto::getDescriptor),
            entry("google/protobuf/source_context.proto", SourceContextProto::getDescriptor),
            entry("google/protobuf/struct.proto", StructProto::getDescriptor),
            entry("google/protobuf/timestamp.proto", TimestampProto::getDescriptor),
            entry("google/protobuf/type.proto", TypeProto::getDescriptor),
            entry("google/protobuf/wrappers.proto", WrappersProto::getDescriptor),
            entry("google/type/calendar_period.proto", CalendarPeriodProto::getDescriptor),
            entry("google/type/color.proto", ColorProto::getDescriptor),
            entry("google/type/date.proto", DateProto::getDescriptor),
            entry("google/type/datetime.proto", DateTimeProto::getDescriptor),
            entry("google/type/dayofweek.proto", DayOfWeekProto::getDescriptor),
            entry("google/type/decimal.proto", DecimalProto::getDescriptor),
            entry("google/type/expr.proto", ExprProto::getDescriptor),
            entry("google/type/fraction.proto", FractionProto::getDescriptor),
            entry("google/type/interval.proto", IntervalProto::getDescriptor),
            entry("google/type/latlng.proto", LatLngProto::getDescriptor),
            entry("google/type/localized_text.proto", LocalizedTextProto::getDescriptor),
            entry("google/type/money.proto", MoneyProto::getDescriptor),
            entry("google/type/month.proto", MonthProto::getDescriptor),
            entry("google/type/phone_number.proto", PhoneNumberProto::getDescriptor),
            entry("google/type/postal_address.proto", PostalAddressProto::getDescriptor),
            entry("google/type/quaternion.proto", QuaternionProto::getDescriptor),
            entry("google/type/timeofday.proto", TimeOfDayProto::getDescriptor));

    /** Python's client has the decimal under the second of its two names. */
    private static final Map<String, String> RESOURCES = Map.ofEntries(
            entry(META, "meta.proto"),
            entry("confluent/type/decimal.proto", "decimal.proto"),
            entry("confluent/types/decimal.proto", "decimal.proto"),
            entry("google/protobuf/cpp_features.proto", "cpp_features.proto"),
            entry("google/protobuf/go_features.proto", "go_features.proto"));

    private static final Map<String, FileDescriptor> LINKED = new ConcurrentHashMap<>();

    private BuiltInFiles() {}

    static boolean has(String name) {
        return GENERATED.containsKey(name) || RESOURCES.containsKey(name);
    }

    /**
     * Tells whether a file is used even where a reference gives another of its name. Custom options must extend the very
     * descriptors that protobuf-java has, and only one copy of each well-known type can be linked.
     */
    static boolean overrides(String name) {
        return name.startsWith("google/protobuf/") && GENERATED.containsKey(name);
    }

    /** Returns the file of Confluent's options, which Kafka Connect's schemas use without importing it. */
    static FileDescriptor confluentOptions() {
        return find(META).orElseThrow();
    }

    static Optional<FileDescriptor> find(String name) {
        return RESOURCES.containsKey(name)
                ? Optional.of(LINKED.computeIfAbsent(name, BuiltInFiles::link))
                : Optional.ofNullable(GENERATED.get(name)).map(Supplier::get);
    }

    private static FileDescriptor link(String name) {
        try (InputStream in = BuiltInFiles.class.getResourceAsStream(RESOURCES.get(name))) {
            FileDescriptorProto file =
                    TextReader.read(new String(Objects.requireNonNull(in, name).readAllBytes(), UTF_8));
            List<FileDescriptor> imports = file.getDependencyList().stream()
                    .map(each -> find(each).orElseThrow())
                    .toList();
            return LinkedFile.link(file.toBuilder().setName(name).build(), imports, List.of())
                    .descriptor();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
