package dev.tidemark.jsonschema.internal.contract;

import dev.tidemark.contract.Contract;
import dev.tidemark.jsonschema.internal.ValueKind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What one schema of a contract says of a value's structure. A {@link Contract.Compiler} fills it in, and it is not
 * changed afterwards. Clauses may form cycles, but only by way of a field or an element. Equal only to itself.
 */
public final class Clause {
    /** The value must meet at least one of the branches. */
    public record Choice(String keyword, List<Clause> branches) {}

    /** One entry of {@code patternProperties}: the clause for the values of the keys in which the pattern is found. */
    public record Keyed(Pattern pattern, Clause clause) {}

    /** The types that it admits, which take those of {@link #all} and {@link #choices} into account. */
    public final Set<ValueKind> types = EnumSet.allOf(ValueKind.class);

    public final List<Clause> all = new ArrayList<>();
    public final List<Choice> choices = new ArrayList<>();

    public final Set<String> required = new LinkedHashSet<>();
    public final Map<String, Clause> properties = new LinkedHashMap<>();
    public final List<Keyed> patterns = new ArrayList<>();
    public @Nullable Clause otherProperties;

    public final List<Clause> firstItems = new ArrayList<>();
    public @Nullable Clause otherItems;

    public final List<ValueRule> rules = new ArrayList<>();

    /** Whether its schema has a keyword that says nothing of structure. */
    public boolean partial;

    void addClausesOfKey(String key, Set<Clause> found) {
        List<Clause> own = new ArrayList<>();
        if (properties.containsKey(key)) {
            own.add(properties.get(key));
        }
        try {
            patterns.stream()
                    .filter(keyed -> keyed.pattern.matcher(key).find())
                    .forEach(keyed -> own.add(keyed.clause));
            if (own.isEmpty() && otherProperties != null) {
                own.add(otherProperties);
            }
        } catch (StackOverflowError e) {
            // The JDK matches a repeated group by recursion. A key that is too long for that is not held against the
            // record.
        }
        found.addAll(own);
    }
}
