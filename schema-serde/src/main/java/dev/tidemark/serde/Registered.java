package dev.tidemark.serde;

import dev.tidemark.registry.internal.client.RegistryClient;
import dev.tidemark.registry.internal.client.RemoteSchema;
import java.util.Map;

/**
 * A schema from the registry, with all that it refers to.
 *
 * @param references their texts by name, each after those that it needs
 * @param hasRules whether the registry keeps data rules with it
 */
record Registered(int id, String text, Map<String, String> references, boolean hasRules) {
    static Registered of(int id, RemoteSchema schema, RegistryClient client) {
        return new Registered(
                id,
                schema.text(),
                client.referencedTexts(schema),
                schema.extras().contains(RemoteSchema.RULE_SET));
    }
}
