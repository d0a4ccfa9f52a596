package dev.tidemark.land.internal.parquet;

import dev.tidemark.land.internal.shred.Target;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** The columns that landing adds to those of the records. */
public final class LandedColumns {
    public static final String RESCUED = Target.RESCUED;
    public static final String SOURCE = Target.SOURCE;
    public static final String TIME = Target.TIME;

    private LandedColumns() {}

    /** Returns {@code _rescued}, {@code _source} and {@code _time}, with fresh ids. */
    public static List<NestedField> fields(TypeUtil.NextID ids) {
        return List.of(
                NestedField.optional(
                        ids.get(),
                        RESCUED,
                        Types.StringType.get(),
                        "What no column holds exactly, as a JSON object from path to value."),
                NestedField.optional(
                        ids.get(),
                        SOURCE,
                        StructType.of(
                                NestedField.optional(ids.get(), "name", Types.StringType.get()),
                                NestedField.optional(ids.get(), "partition", Types.IntegerType.get()),
                                NestedField.optional(ids.get(), "offset", Types.LongType.get()),
                                NestedField.optional(ids.get(), "line", Types.LongType.get())),
                        "The record's topic, partition and offset, or its file and line."),
                NestedField.optional(
                        ids.get(),
                        TIME,
                        Types.TimestampType.withZone(),
                        "The message's timestamp, or when the record was read."));
    }

    /** Returns whether a record's own key would clash with one of these columns. It then gets none, and is rescued. */
    public static boolean isReserved(String topLevelKey) {
        return Stream.of(RESCUED, SOURCE, TIME).anyMatch(topLevelKey::equalsIgnoreCase);
    }
}
