package dev.tidemark.publish.registry;

import dev.tidemark.avro.AvroExport;
import dev.tidemark.jsonschema.JsonSchemaExport;
import dev.tidemark.protobuf.ProtobufExport;
import dev.tidemark.schema.Schema;
import dev.tidemark.settings.Settings;
import java.util.Locale;

/** The languages in which an inferred schema can be registered. */
enum SchemaFormat {
    JSON_SCHEMA,
    AVRO,
    PROTOBUF;

    /** Returns the language's name in the registry's protocol. */
    String schemaType() {
        return this == JSON_SCHEMA ? "JSON" : name();
    }

    String write(Schema schema, Settings settings) {
        return switch (this) {
            case JSON_SCHEMA -> JsonSchemaExport.export(schema).text();
            case AVRO -> AvroExport.export(schema, settings).text();
            case PROTOBUF -> ProtobufExport.export(schema, settings).text();
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
