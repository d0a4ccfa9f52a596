package dev.tidemark.jsonschema.internal.contract;

import dev.tidemark.contract.ContractTerms;
import dev.tidemark.jsonschema.internal.JsonType;
import dev.tidemark.jsonschema.internal.ValueKind;
import dev.tidemark.schema.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * All the contract's clauses (the "terms") that apply at one path of a record. The terms of child paths are worked out
 * when a record first has them, and equal sets share one object, so a recursive contract stays finite. Not thread-safe.
 */
final class CombinedClauses implements ContractTerms {
    private final Map<Set<Clause>, CombinedClauses> known;
    private final Set<Clause> clauses;
    private final Set<ValueKind> types = EnumSet.allOf(ValueKind.class);
    private final Map<ValueKind, Contents> contents = new EnumMap<>(ValueKind.class);

    private CombinedClauses(Map<Set<Clause>, CombinedClauses> known, Set<Clause> clauses) {
        this.known = known;
        this.clauses = clauses;
        clauses.forEach(clause -> types.retainAll(clause.types));
    }

    static CombinedClauses of(Clause root) {
        return new CombinedClauses(new HashMap<>(), Set.of(root));
    }

    CombinedClauses termsOf(Set<Clause> others) {
        return known.computeIfAbsent(others, unused -> new CombinedClauses(known, others));
    }

    Set<ValueKind> types() {
        return types;
    }

    boolean admits(ValueKind type) {
        return types.contains(type);
    }

    @Override
    public boolean admits(Kind kind) {
        return admits(ValueKind.of(JsonType.of(kind)));
    }

    @Override
    public boolean isFree(Kind container) {
        return contentsOf(ValueKind.of(JsonType.of(container))).isFree();
    }

    @Override
    public boolean hasChoices(Kind container) {
        Contents inside = contentsOf(ValueKind.of(JsonType.of(container)));
        // An object can only break a rule, and the scanner does not keep its place.
        return !inside.choices.isEmpty() || (inside.type == ValueKind.OBJECT && inside.rules.length > 0);
    }

    @Override
    public @Nullable ValueTest testOf(Kind kind) {
        Contents ofKind = contentsOf(ValueKind.of(JsonType.of(kind)));
        return (kind == Kind.ARRAY ? ofKind.rules.length == 0 : ofKind.isFree()) ? null : ofKind;
    }

    @Override
    public Set<String> required() {
        return ofObject().required();
    }

    @Override
    public ContractTerms field(String key) {
        return ofObject().field(key);
    }

    @Override
    public ContractTerms everyField() {
        return ofObject().gather((part, found) -> {
            found.addAll(part.properties.values());
            part.patterns.forEach(keyed -> found.add(keyed.clause()));
            add(part.otherProperties, found);
        });
    }

    @Override
    public ContractTerms everyElement() {
        return ofArray().gather((part, found) -> {
            found.addAll(part.firstItems);
            add(part.otherItems, found);
        });
    }

    /** Returns whether these terms are meant for arrays, and do not merely fail to rule them out. */
    boolean describesArrays() {
        return admits(ValueKind.ARRAY)
                && (!admits(ValueKind.OBJECT) || !ofArray().isFree());
    }

    Contents ofObject() {
        return contentsOf(ValueKind.OBJECT);
    }

    Contents ofArray() {
        return contentsOf(ValueKind.ARRAY);
    }

    Contents contentsOf(ValueKind type) {
        return contents.computeIfAbsent(type, Contents::new);
    }

    /**
     * The constraints on the values of one type, and inside them. If only one alternative of a choice allows that type, its
     * constraints apply directly.
     */
    final class Contents implements ValueTest {
        final List<Clause.Choice> choices = new ArrayList<>();
        final ValueRule[] rules;

        private final @Nullable WholeRange sureRange;
        private final ValueKind type;
        private final List<Clause> parts = new ArrayList<>();
        private final Set<String> required = new LinkedHashSet<>();

        /** The keys that the contract names. Their terms are null until asked for. */
        private final Map<String, @Nullable CombinedClauses> named = new HashMap<>();

        private final List<CombinedClauses> elements = new ArrayList<>();
        private boolean patterned;
        private boolean coversUnnamed;
        private boolean partial;
        private int firstItems;
        private @Nullable CombinedClauses unnamed;

        private Contents(ValueKind type) {
            Set<Clause> seen = new LinkedHashSet<>();
            Deque<Clause> waiting = new ArrayDeque<>(clauses);
            while (!waiting.isEmpty()) {
                Clause clause = waiting.remove();
                if (seen.add(clause)) {
                    waiting.addAll(clause.all);
                    clause.choices.forEach(choice -> narrow(choice, type, waiting));
                    partial |= clause.partial;
                    take(clause, type);
                }
            }
            this.type = type;
            this.rules = seen.stream()
                    .flatMap(clause -> clause.rules.stream())
                    .filter(rule -> rule.kinds().contains(type))
                    .toArray(ValueRule[]::new);
            this.sureRange = Arrays.stream(rules)
                    .map(rule -> rule.test().sureRange())
                    .reduce(WholeRange::and)
                    .filter(range -> range.least() <= range.most())
                    .orElse(null);
        }

        @Override
        public boolean passes(byte[] bytes, int at) {
            return broken(bytes, at, 0) < 0 && (type == ValueKind.ARRAY || unmet(bytes, at) == null);
        }

        /** Returns the index of the first rule from some index on that a value breaks, or -1. */
        int broken(byte[] bytes, int at, int first) {
            if (sureRange != null && sureRange.surelyHolds(bytes, at)) {
                return -1;
            }
            for (int i = first; i < rules.length; i++) {
                if (!rules[i].test().passes(bytes, at)) {
                    return i;
                }
            }
            return -1;
        }

        /** Returns a choice of which a scalar fits no alternative. */
        Clause.@Nullable Choice unmet(byte[] bytes, int at) {
            return choices.isEmpty() ? null : unmet(bytes, at, new HashMap<>());
        }

        /** Keeps each alternative's verdict, or choices inside choices would take exponential time. */
        private Clause.@Nullable Choice unmet(byte[] bytes, int at, Map<Clause, Boolean> verdicts) {
            return choices.stream()
                    .filter(choice -> choice.branches().stream().noneMatch(branch -> fits(branch, bytes, at, verdicts)))
                    .findFirst()
                    .orElse(null);
        }

        private boolean fits(Clause branch, byte[] bytes, int at, Map<Clause, Boolean> verdicts) {
            Boolean fits = verdicts.get(branch);
            if (fits == null) {
                Contents own = termsOf(Set.of(branch)).contentsOf(type);
                fits = own.broken(bytes, at, 0) < 0 && own.unmet(bytes, at, verdicts) == null;
                verdicts.put(branch, fits);
            }
            return fits;
        }

        private void narrow(Clause.Choice choice, ValueKind type, Deque<Clause> waiting) {
            List<Clause> open = choice.branches().stream()
                    .filter(branch -> branch.types.contains(type))
                    .toList();
            partial |= open.size() > 1;
            if (open.size() == 1) {
                waiting.add(open.get(0));
            } else if (open.stream()
                    .noneMatch(
                            branch -> termsOf(Set.of(branch)).contentsOf(type).isFree())) {
                choices.add(new Clause.Choice(choice.keyword(), open));
            }
        }

        private void take(Clause clause, ValueKind type) {
            if (type == ValueKind.OBJECT) {
                required.addAll(clause.required);
                clause.required.forEach(name -> named.put(name, null));
                clause.properties.keySet().forEach(name -> named.put(name, null));
                patterned |= !clause.patterns.isEmpty();
                coversUnnamed |= patterned || clause.otherProperties != null;
                if (!clause.properties.isEmpty() || !clause.patterns.isEmpty() || clause.otherProperties != null) {
                    parts.add(clause);
                }
            } else if (type == ValueKind.ARRAY && (!clause.firstItems.isEmpty() || clause.otherItems != null)) {
                firstItems = Math.max(firstItems, clause.firstItems.size());
                parts.add(clause);
            }
        }

        /** Returns whether the contents are unconstrained. */
        boolean isFree() {
            return parts.isEmpty() && required.isEmpty() && choices.isEmpty() && rules.length == 0;
        }

        /**
         * Returns whether an array can be checked one element at a time, each as if it were the array's only element.
         */
        boolean goesByElement(boolean validating) {
            return choices.isEmpty() && firstItems == 0 && !(validating && partial);
        }

        Set<String> required() {
            return required;
        }

        boolean names(String key) {
            return named.containsKey(key);
        }

        boolean coversUnnamed() {
            return coversUnnamed;
        }

        CombinedClauses field(String key) {
            if (names(key)) {
                return named.computeIfAbsent(key, this::findField);
            }
            if (unnamed == null || patterned) {
                unnamed = findField(key);
            }
            return unnamed;
        }

        private CombinedClauses findField(String key) {
            return gather((part, found) -> part.addClausesOfKey(key, found));
        }

        CombinedClauses element(int index) {
            int place = Math.min(index, firstItems);
            while (elements.size() <= place) {
                int next = elements.size();
                elements.add(gather((part, found) ->
                        add(next < part.firstItems.size() ? part.firstItems.get(next) : part.otherItems, found)));
            }
            return elements.get(place);
        }

        private CombinedClauses gather(BiConsumer<Clause, Set<Clause>> finder) {
            Set<Clause> found = new LinkedHashSet<>();
            parts.forEach(part -> finder.accept(part, found));
            return termsOf(found);
        }
    }

    private static void add(@Nullable Clause clause, Set<Clause> found) {
        if (clause != null) {
            found.add(clause);
        }
    }
}
