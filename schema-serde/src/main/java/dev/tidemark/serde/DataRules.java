package dev.tidemark.serde;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.text.JsonText;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;

/**
 * Refuses a schema whose {@code ruleSet} has a rule that the client is meant to apply, since Tidemark applies none.
 * Skipping one could send in plain text a field that should be encrypted, or hand ciphertext to an application.
 * Whatever is not understood, such as a new kind of rule or a missing mode, counts as applying.
 */
final class DataRules {
    private static final System.Logger LOG = System.getLogger(DataRules.class.getName());
    private static final String MIGRATIONS = "migrationRules";

    /** The values of {@code enableAt} that leave the rules to someone other than the client. */
    private static final Set<String> ELSEWHERE = Set.of("GATEWAY", "SERVER", "NONE");

    /** What is being done with a schema. The names are those of Confluent's rule modes. */
    enum Use {
        WRITE("write with", "READ"),
        READ("read with", "WRITE"),
        UPGRADE("upgrade a message to", "DOWNGRADE"),
        DOWNGRADE("downgrade a message from", "UPGRADE");

        private final String verb;
        private final String opposite;

        Use(String verb, String opposite) {
            this.verb = verb;
            this.opposite = opposite;
        }
    }

    private record Checked(FetchedSchema schema, Use use) {}

    private final SerdeConfig config;
    private final Set<Checked> allowed = ConcurrentHashMap.newKeySet();

    DataRules(SerdeConfig config) {
        this.config = config;
    }

    /** Returns the schema, or throws if it has a rule for this use. */
    FetchedSchema check(FetchedSchema schema, Use use) {
        String json = schema.remote().ruleSet();
        if (json == null || allowed.contains(new Checked(schema, use))) {
            return schema;
        }
        JsonNode ruleSet = JsonMappers.tree(json);
        if (!ELSEWHERE.contains(ruleSet.path("enableAt").asText())) {
            boolean migrating = use == Use.UPGRADE || use == Use.DOWNGRADE;
            for (Map.Entry<String, JsonNode> kind : ruleSet.properties()) {
                if (kind.getKey().equals(MIGRATIONS) == migrating) {
                    kind.getValue().forEach(rule -> check(schema, use, rule));
                }
            }
        }
        allowed.add(new Checked(schema, use));
        return schema;
    }

    private void check(FetchedSchema schema, Use use, JsonNode rule) {
        String name = rule.path("name").asText();
        String type = rule.path("type").asText();
        if (rule.path("mode").asText().equals(use.opposite)
                || rule.path("disabled").asBoolean()) {
            return;
        }
        String what = "the rule " + JsonText.quote(name) + " of type " + JsonText.printable(type);
        if (!isSwitchedOff(name, type) && !isOptional(rule, use)) {
            // Not a SerializationException, on which handlers skip the message: the message is not at fault.
            throw new KafkaException("Cannot " + use.verb + " schema " + schema.id() + ": it has a ruleSet with " + what
                    + ", and Tidemark applies no rules. Use a client that does or, to go on without it, set "
                    + JsonText.printable(switchOf(name.isEmpty() ? "_default_" : name)) + "=true");
        }
        LOG.log(System.Logger.Level.WARNING, "Not applying " + what + ", to " + use.verb + " schema " + schema.id());
    }

    private boolean isSwitchedOff(String name, String type) {
        return Stream.of(name, "_" + type + "_", "_default_")
                .map(DataRules::switchOf)
                .filter(key -> config.text(key).isPresent())
                .findFirst()
                .map(key -> config.flag(key, false))
                .orElse(false);
    }

    private static String switchOf(String rules) {
        return "rule.executors." + rules + ".disabled";
    }

    /**
     * Returns whether a reader may go on without the rule. A condition changes no value, and an {@code onFailure} of
     * {@code ERROR,NONE} is how a schema lets consumers without the key read all but the encrypted fields. A writer is
     * never let off this way.
     */
    private static boolean isOptional(JsonNode rule, Use use) {
        String actions = rule.path("onFailure").asText();
        return use == Use.READ
                && (rule.path("kind").asText().equals("CONDITION")
                        || actions.substring(actions.indexOf(',') + 1).strip().equals("NONE"));
    }
}
