package dev.tidemark.cli;

import dev.tidemark.avro.AvroExport;
import dev.tidemark.export.SparkExport;
import dev.tidemark.protobuf.ProtobufExport;
import dev.tidemark.publish.hive.HiveExport;
import dev.tidemark.settings.Setting;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The forms in which a schema is printed. */
enum SchemaFormat {
    TREE,
    PATHS,
    JSON,
    JSON_SCHEMA,
    AVRO,
    PROTOBUF,
    HIVE,
    SPARK;

    /** Returns the settings that the export formats read. */
    static List<Setting<?>> settings() {
        return Stream.of(
                        SparkExport.settings(), AvroExport.settings(), ProtobufExport.settings(), HiveExport.settings())
                .<Setting<?>>flatMap(List::stream)
                .toList();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
