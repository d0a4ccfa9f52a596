package dev.tidemark.registry;

import dev.tidemark.json.JsonCursor;
import dev.tidemark.json.JsonObject;
import dev.tidemark.text.JsonText;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rules that clients apply to a schema's records: to encrypt or check fields, or to migrate between versions. The
 * registry stores and serves them, and runs none. Immutable.
 */
public final class RuleSet {
    /** Given with a schema, it keeps the previous version's rules from being inherited. */
    public static final RuleSet EMPTY = new RuleSet(Map.of(), null);

    private static final String MIGRATION = "migrationRules";
    /** In the order in which a GUID hashes them. */
    private static final List<String> LISTS = List.of(MIGRATION, "domainRules", "encodingRules");

    private static final List<String> MIGRATION_MODES = List.of("UPGRADE", "DOWNGRADE", "UPDOWN");
    private static final List<String> OTHER_MODES = List.of("WRITE", "READ", "WRITEREAD");

    /** Has no empty list. */
    private final Map<String, List<DataRule>> lists;

    private final @Nullable String enableAt;

    private RuleSet(Map<String, List<DataRule>> lists, @Nullable String enableAt) {
        this.lists = lists;
        this.enableAt = enableAt;
    }

    /** Reads the protocol's form, such as {@code {"domainRules":[…]}}, or throws {@link IllegalArgumentException}. */
    public static RuleSet parse(String json) {
        JsonCursor cursor = JsonCursor.on(json);
        RuleSet rules = read(cursor);
        cursor.finish();
        return rules;
    }

    static RuleSet read(JsonCursor json) {
        Map<String, List<DataRule>> lists = new HashMap<>();
        Map<String, String> texts = new HashMap<>();
        json.forEachMember(key -> {
            if (LISTS.contains(key)) {
                lists.put(key, json.list(DataRule::read));
            } else if (key.equals("enableAt")) {
                texts.put(key, json.text());
            } else if (json.skipFilled()) {
                // Dropping a rule in silence could leave a field unencrypted.
                throw json.error(
                        "a ruleSet has " + String.join(", ", LISTS) + " and enableAt, and no " + JsonText.quote(key));
            }
        });
        lists.values().removeIf(List::isEmpty);
        texts.values().removeIf(String::isEmpty);
        return new RuleSet(lists, texts.get("enableAt"));
    }

    /** Returns the protocol's form. */
    public JsonObject toJson() {
        JsonObject json = new JsonObject();
        LISTS.stream().filter(lists::containsKey).forEach(list -> json.array(list, rules(list), DataRule::toJson));
        return json.text("enableAt", enableAt);
    }

    /** Returns whether any rule is of a type, such as {@code ENCRYPT}. */
    public boolean hasType(String type) {
        return rules().stream().anyMatch(rule -> type.equals(rule.text("type")));
    }

    List<DataRule> rules() {
        return LISTS.stream().flatMap(list -> rules(list).stream()).toList();
    }

    /** Returns the other's rules, less those that this has one of the same name for, and then this one's. */
    RuleSet over(RuleSet other) {
        Map<String, List<DataRule>> merged = new HashMap<>(other.lists);
        lists.forEach((list, own) -> {
            Set<String> names = own.stream().map(rule -> rule.text("name")).collect(Collectors.toSet());
            Stream<DataRule> kept = other.rules(list).stream().filter(rule -> !names.contains(rule.text("name")));
            merged.put(list, Stream.concat(kept, own.stream()).toList());
        });
        return new RuleSet(merged, enableAt == null ? other.enableAt : enableAt);
    }

    void requireValid() {
        Set<String> names = new HashSet<>();
        for (String list : LISTS) {
            for (DataRule rule : rules(list)) {
                rule.requireValid(list, list.equals(MIGRATION) ? MIGRATION_MODES : OTHER_MODES);
                if (!names.add(rule.text("name"))) {
                    throw rule.invalid("has the name of another");
                }
            }
        }
    }

    private List<DataRule> rules(String list) {
        return lists.getOrDefault(list, List.of());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RuleSet that && lists.equals(that.lists) && Objects.equals(enableAt, that.enableAt);
    }

    @Override
    public int hashCode() {
        return Objects.hash(lists, enableAt);
    }

    @Override
    public String toString() {
        return toJson().toString();
    }
}
