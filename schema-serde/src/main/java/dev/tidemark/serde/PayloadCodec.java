package dev.tidemark.serde;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.avro.AvroCompatibility;
import dev.tidemark.avro.AvroToJson;
import dev.tidemark.language.Incompatibility;
import dev.tidemark.registry.client.RemoteSchema;
import dev.tidemark.registry.client.SchemaId;
import dev.tidemark.text.JsonText;
import dev.tidemark.upcast.UpcastException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** Converts the payloads of one registered schema to and from the JSON that an upcaster chain edits. Thread-safe. */
interface PayloadCodec {
    FetchedSchema source();

    default SchemaId id() {
        return source().id();
    }

    /** Returns the name that the subject strategies use, if the schema has one. */
    @Nullable
    String recordName();

    byte[] toJson(byte[] payload) throws IOException;

    byte[] fromJson(byte[] json) throws IOException;

    /** Rewrites a payload of a compatible writer's schema in this schema, by schema resolution and without a chain. */
    byte[] adopt(PayloadCodec writer, byte[] payload) throws IOException;

    static PayloadCodec of(FetchedSchema schema) {
        String type = schema.remote().type();
        return switch (type) {
            case RemoteSchema.AVRO -> new Avro(schema, AvroSchemas.parse(schema), new Memo<>());
            case RemoteSchema.JSON -> new Json(schema, ParsedJsonSchema.of(schema));
            default ->
                throw new UpcastException("its schema " + schema.id() + " is of type " + JsonText.printable(type)
                        + ", and chains convert JSON and Avro");
        };
    }

    /** An Avro schema, with a cached resolving reader for each writer's schema. */
    record Avro(FetchedSchema source, Schema schema, Memo<FetchedSchema, DatumReader<Object>> resolvers)
            implements PayloadCodec {
        /** A chain reads {@code NaN} as a number, and has its own limit on depth. */
        private static final JsonFactory FOR_CHAINS = JsonFactory.builder()
                .disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
                .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
                .streamWriteConstraints(StreamWriteConstraints.builder()
                        .maxNestingDepth(Integer.MAX_VALUE)
                        .build())
                .build();

        @Override
        public byte[] toJson(byte[] payload) throws IOException {
            ByteArrayOutputStream json = new ByteArrayOutputStream();
            try (JsonGenerator out = FOR_CHAINS.createGenerator(json)) {
                AvroToJson.convert(schema, payload, 0, payload.length, AvroToJson.Form.RAW, out);
            }
            return json.toByteArray();
        }

        @Override
        public byte[] fromJson(byte[] json) throws IOException {
            return JsonToAvro.convert(schema, json);
        }

        @Override
        public byte[] adopt(PayloadCodec writer, byte[] payload) throws IOException {
            Object datum = resolvers
                    .get(writer.source(), unused -> resolverFrom((Avro) writer))
                    .read(null, DecoderFactory.get().binaryDecoder(payload, null));
            ByteArrayOutputStream bytes = new ByteArrayOutputStream(payload.length);
            AvroModels.writer(AvroModels.PLAIN, schema)
                    .write(datum, EncoderFactory.get().directBinaryEncoder(bytes, null));
            return bytes.toByteArray();
        }

        @Override
        public @Nullable String recordName() {
            return AvroSchemas.recordName(schema);
        }

        private DatumReader<Object> resolverFrom(Avro writer) {
            List<Incompatibility> misreadings = AvroCompatibility.misreadings(schema, writer.schema);
            if (!misreadings.isEmpty()) {
                throw new UpcastException("schema " + id() + " cannot read schema " + writer.id() + ": "
                        + AvroSchemas.describe(misreadings));
            }
            return AvroModels.reader(AvroModels.PLAIN, writer.schema, schema);
        }
    }

    record Json(FetchedSchema source, ParsedJsonSchema schema) implements PayloadCodec {
        @Override
        public byte[] toJson(byte[] payload) {
            return payload;
        }

        @Override
        public byte[] fromJson(byte[] json) {
            return json;
        }

        @Override
        public byte[] adopt(PayloadCodec writer, byte[] payload) throws IOException {
            JsonNode value = JsonMappers.USUAL.readValue(payload, JsonNode.class);
            schema.project(value);
            schema.validate(value, "schema " + id());
            return JsonMappers.USUAL.writeValueAsBytes(value);
        }

        @Override
        public @Nullable String recordName() {
            return schema.title();
        }
    }
}
