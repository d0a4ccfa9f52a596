package dev.tidemark.registry.client;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A registry's global config, or the config of one context or subject.
 *
 * @param jsonRule {@code strict} or {@code tolerant}, which Confluent's {@code compatibilityPolicy} is read as
 * @param others the JSON of every other member that is neither empty nor null, by its name: {@code alias},
 *     {@code normalize}, {@code compatibilityGroup}, {@code defaultRuleSet} and so on
 */
public record RemoteConfig(@Nullable String level, @Nullable String jsonRule, Map<String, String> others) {
    /** Returns the names of the other members that are not {@code false}. */
    public List<String> extras() {
        return others.keySet().stream()
                .filter(name -> !"false".equals(others.get(name)))
                .toList();
    }
}
