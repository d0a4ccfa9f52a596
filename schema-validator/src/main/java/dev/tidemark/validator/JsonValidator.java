package dev.tidemark.validator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaContext;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.Specification;
import com.networknt.schema.dialect.Dialect;
import com.networknt.schema.keyword.AbstractKeyword;
import com.networknt.schema.keyword.KeywordValidator;
import com.networknt.schema.keyword.UniqueItemsValidator;
import com.networknt.schema.path.NodePath;
import com.networknt.schema.path.PathType;
import com.networknt.schema.regex.RegularExpression;
import dev.tidemark.jsonschema.JsonSchemaLanguage;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Checks values against every keyword of one JSON Schema, with networknt's json-schema-validator set up to read drafts
 * and patterns as Tidemark does, and to fetch nothing. Thread-safe.
 */
public final class JsonValidator {
    private static final Set<String> COUNTS = Set.of(
            "minLength",
            "maxLength",
            "minItems",
            "maxItems",
            "minProperties",
            "maxProperties",
            "minContains",
            "maxContains");

    final Schema schema;

    JsonValidator(JsonNode document, String defaultDraft, boolean everyFormat) {
        SchemaRegistryConfig config = SchemaRegistryConfig.builder()
                // With null, the draft decides.
                .formatAssertionsEnabled(everyFormat ? Boolean.TRUE : null)
                .regularExpressionFactory(JsonValidator::pattern)
                .pathType(PathType.JSON_PATH)
                .locale(Locale.ROOT)
                .build();
        schema = SchemaRegistry.withDefaultDialectId(
                        defaultDraft,
                        registry -> registry.schemaRegistryConfig(config)
                                .dialectRegistry((id, unused) -> draft(id, defaultDraft))
                                .schemaLoader(loader -> loader.allow(address -> false)))
                .getSchema(withSaturatedCounts(document.deepCopy()));
        schema.initializeValidators();
    }

    /** Returns the validator of a registered schema, {@link dev.tidemark.jsonschema.Bundle joined} with its references. */
    public static JsonValidator ofRegistered(JsonNode bundle) {
        return new JsonValidator(bundle, JsonSchemaLanguage.defaultDraft(), false);
    }

    /** Returns a value's first errors, each as its path and a message that may quote the value. */
    public List<String> errors(JsonNode value, int most) {
        return schema.validate(value).stream()
                .limit(most)
                .map(error -> error.getInstanceLocation() + ": " + error.getMessage())
                .toList();
    }

    private static RegularExpression pattern(String source) {
        Pattern pattern = JsonSchemaLanguage.pattern(source);
        return value -> pattern.matcher(value).find();
    }

    /** Returns the draft that the {@code $schema} value {@code id} names, or {@code otherwise} if it names none. */
    private static Dialect draft(String id, String otherwise) {
        Dialect standard = Specification.getDialect(JsonSchemaLanguage.draft(id).orElse(otherwise));
        // The keywords are given one by one, since a vocabulary would put its own uniqueItems back.
        return Dialect.builder(standard)
                .vocabularies(Map::clear)
                .keywords(standard.getKeywords().values())
                .keyword(new UniqueItemsOfArrays())
                .build();
    }

    private static JsonNode withSaturatedCounts(JsonNode node) {
        node.forEach(JsonValidator::withSaturatedCounts);
        for (String keyword : COUNTS) {
            JsonNode count = node.path(keyword);
            if (count.canConvertToExactIntegral() && !count.canConvertToInt() && !count.isDouble()) {
                ((ObjectNode) node).set(keyword, new VastCount(count.bigIntegerValue()));
            }
        }
        return node;
    }

    /** The library takes the low 32 bits of a count, and so would read {@code maxLength: 4294967295} as -1. */
    private static final class VastCount extends BigIntegerNode {
        private static final long serialVersionUID = 1;

        VastCount(BigInteger count) {
            super(count);
        }

        @Override
        public int intValue() {
            return (int) doubleValue();
        }
    }

    /** Fixes a bug of the library, which applies {@code uniqueItems} to the values of objects as well as to arrays. */
    private static final class UniqueItemsOfArrays extends AbstractKeyword {
        UniqueItemsOfArrays() {
            super("uniqueItems");
        }

        @Override
        public KeywordValidator newValidator(
                SchemaLocation location, JsonNode keyword, Schema parent, SchemaContext context) {
            return new UniqueItemsValidator(location, keyword, parent, context) {
                @Override
                public void validate(ExecutionContext run, JsonNode value, JsonNode root, NodePath path) {
                    if (value.isArray()) {
                        super.validate(run, value, root, path);
                    }
                }
            };
        }
    }
}
