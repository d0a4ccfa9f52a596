package dev.tidemark.serde;

import dev.tidemark.registry.client.RegistryClient;
import dev.tidemark.registry.client.RemoteSchema;
import java.util.Map;
import org.apache.kafka.common.KafkaException;

/**
 * A schema from the registry, with all the schemas that it refers to.
 *
 * @param references the referenced schemas' texts by name, in dependency order
 * @param hasRules whether the schema has data rules that a writer must apply
 */
record FetchedSchema(int id, String text, Map<String, String> references, boolean hasRules) {
    static FetchedSchema of(int id, RemoteSchema schema, RegistryClient client) {
        return new FetchedSchema(id, schema.text(), client.referencedTexts(schema), schema.ruleSet() != null);
    }

    /**
     * Returns the id, or throws if the schema has data rules: a field that a rule encrypts would go out in plain text.
     */
    int idForWriting() {
        if (hasRules) {
            // Not a SerializationException, since the value itself is not at fault.
            throw new KafkaException("Cannot write with schema " + id
                    + ": it has a ruleSet, which may encrypt a field, and Tidemark does not apply data rules");
        }
        return id;
    }
}
