package dev.tidemark.kafka.registry;

import static com.google.protobuf.Descriptors.FieldDescriptor.JavaType.BOOLEAN;
import static com.google.protobuf.Descriptors.FieldDescriptor.JavaType.BYTE_STRING;
import static com.google.protobuf.Descriptors.FieldDescriptor.JavaType.DOUBLE;
import static com.google.protobuf.Descriptors.FieldDescriptor.JavaType.ENUM;
import static com.google.protobuf.Descriptors.FieldDescriptor.JavaType.FLOAT;
import static com.google.protobuf.Descriptors.FieldDescriptor.JavaType.INT;
import static com.google.protobuf.Descriptors.FieldDescriptor.JavaType.LONG;
import static com.google.protobuf.Descriptors.FieldDescriptor.JavaType.MESSAGE;
import static com.google.protobuf.Descriptors.FieldDescriptor.JavaType.STRING;
import static java.util.Map.entry;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The Protobuf messages that stand for one plain value. */
enum WellKnownType {
    /** Stands for its only field. */
    WRAPPER,
    VALUE,
    TIMESTAMP,
    DURATION,
    DATE,
    TIME_OF_DAY,
    DECIMAL;

    private static final DateTimeFormatter RFC_3339 = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSSSSSSSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    /** Printing a number takes time that grows faster than its length. */
    private static final int MOST_DIGITS = 1000;

    /** A type with the classes of its fields, since a schema may give the same name to something else. */
    private record Shape(WellKnownType type, List<FieldDescriptor.JavaType> fields) {
        Shape(WellKnownType type, FieldDescriptor.JavaType... fields) {
            this(type, List.of(fields));
        }

        boolean fits(Descriptor message) {
            List<FieldDescriptor> actual = message.getFields();
            boolean fits = actual.size() == fields.size()
                    && (type != VALUE || message.getOneofs().size() == 1);
            for (int i = 0; fits && i < fields.size(); i++) {
                fits = actual.get(i).getJavaType() == fields.get(i)
                        && (type == WRAPPER || !actual.get(i).isRepeated());
            }
            return fits;
        }
    }

    private static final Map<String, Shape> BY_NAME = Map.ofEntries(
            entry("google.protobuf.DoubleValue", new Shape(WRAPPER, DOUBLE)),
            entry("google.protobuf.FloatValue", new Shape(WRAPPER, FLOAT)),
            entry("google.protobuf.Int64Value", new Shape(WRAPPER, LONG)),
            entry("google.protobuf.UInt64Value", new Shape(WRAPPER, LONG)),
            entry("google.protobuf.Int32Value", new Shape(WRAPPER, INT)),
            entry("google.protobuf.UInt32Value", new Shape(WRAPPER, INT)),
            entry("google.protobuf.BoolValue", new Shape(WRAPPER, BOOLEAN)),
            entry("google.protobuf.StringValue", new Shape(WRAPPER, STRING)),
            entry("google.protobuf.BytesValue", new Shape(WRAPPER, BYTE_STRING)),
            entry("google.protobuf.Struct", new Shape(WRAPPER, MESSAGE)),
            entry("google.protobuf.ListValue", new Shape(WRAPPER, MESSAGE)),
            entry("google.protobuf.FieldMask", new Shape(WRAPPER, STRING)),
            entry("google.protobuf.Value", new Shape(VALUE, ENUM, DOUBLE, STRING, BOOLEAN, MESSAGE, MESSAGE)),
            entry("google.protobuf.Timestamp", new Shape(TIMESTAMP, LONG, INT)),
            entry("google.protobuf.Duration", new Shape(DURATION, LONG, INT)),
            entry("google.type.Date", new Shape(DATE, INT, INT, INT)),
            entry("google.type.TimeOfDay", new Shape(TIME_OF_DAY, INT, INT, INT, INT)),
            entry("confluent.type.Decimal", new Shape(DECIMAL, BYTE_STRING, INT, INT)));

    static @Nullable WellKnownType of(Descriptor message) {
        Shape shape = BY_NAME.get(message.getFullName());
        return shape != null && shape.fits(message) ? shape.type() : null;
    }

    /** Returns the text of a time or a number. A time always has the same digits, so that its values have one form. */
    String text(Message message) throws IOException {
        Object[] parts = message.getDescriptorForType().getFields().stream()
                .map(message::getField)
                .toArray();
        return switch (this) {
            case TIMESTAMP -> timestamp((Long) parts[0], (Integer) parts[1]);
            case DURATION ->
                BigDecimal.valueOf((Long) parts[0])
                        .add(BigDecimal.valueOf((Integer) parts[1], 9))
                        .toPlainString();
            case DATE -> String.format(Locale.ROOT, "%04d-%02d-%02d", parts);
            case TIME_OF_DAY -> String.format(Locale.ROOT, "%02d:%02d:%02d.%09d", parts);
            case DECIMAL -> decimal((ByteString) parts[0], (Integer) parts[2]);
            case WRAPPER, VALUE -> throw new IllegalStateException(this + " has no text of its own");
        };
    }

    private static String timestamp(long seconds, int nanos) throws IOException {
        try {
            return RFC_3339.format(Instant.ofEpochSecond(seconds, nanos));
        } catch (DateTimeException | ArithmeticException e) {
            throw new IOException("a timestamp is out of range", e);
        }
    }

    private static String decimal(ByteString unscaled, int scale) throws IOException {
        if (unscaled.size() > MOST_DIGITS || Math.abs((long) scale) > MOST_DIGITS) {
            throw new IOException("a decimal has an impossible length");
        }
        return new BigDecimal(unscaled.isEmpty() ? BigInteger.ZERO : new BigInteger(unscaled.toByteArray()), scale)
                .toPlainString();
    }
}
