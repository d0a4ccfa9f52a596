package dev.tidemark.jsonschema.internal.contract;

import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.contract.Contract;
import dev.tidemark.contract.ContractFault;
import dev.tidemark.contract.ContractTerms;
import dev.tidemark.contract.RecordCheck;
import dev.tidemark.jsonschema.internal.ValueKind;
import dev.tidemark.schema.SchemaPath;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds exactly how one record breaks a contract, by walking its bytes. Not thread-safe. */
public final class ClauseCheck implements RecordCheck {
    /**
     * Is returned in place of an index when a trial, which tests one alternative of a choice, meets its first fault.
     */
    private static final int FAILED = -1;

    /** In place of an index: the value is a container that is now the innermost open one. */
    private static final int OPENED = -2;

    private record Trial(CombinedClauses terms, int at) {}

    private final CombinedClauses root;
    private final Contract.@Nullable Validator validator;

    /** The open containers. Recursion would overflow the call stack on a deep record with choices at each level. */
    private final Deque<Container> open = new ArrayDeque<>();

    private byte[] bytes = {};
    private Set<ContractFault> faults = Set.of();

    /** Caches the result of each trial. Otherwise choices inside choices would take exponential time. */
    private Map<Trial, Boolean> passed = Map.of();

    public ClauseCheck(Clause contract, Contract.@Nullable Validator validator) {
        this.root = CombinedClauses.of(contract);
        this.validator = validator;
    }

    @Override
    public ContractTerms terms() {
        return root;
    }

    @Override
    public boolean goesByStructure() {
        return validator == null;
    }

    @Override
    public boolean isForArrays() {
        return root.describesArrays();
    }

    @Override
    public boolean needsWholeArrays() {
        return isForArrays() && !root.ofArray().goesByElement(validator != null);
    }

    @Override
    public Set<ContractFault> checkElement(byte[] element, int at) {
        int length = JsonBytes.end(element, at) - at;
        byte[] array = new byte[length + 2 + JsonBytes.PADDING];
        array[0] = '[';
        System.arraycopy(element, at, array, 1, length);
        array[length + 1] = ']';
        return check(array, 0);
    }

    @Override
    public Set<ContractFault> check(byte[] record, int at) {
        bytes = record;
        faults = new LinkedHashSet<>();
        passed = new HashMap<>();
        walk(at);
        bytes = new byte[0];
        if (validator != null) {
            Set<List<Object>> said = new HashSet<>();
            faults.forEach(fault -> said.add(subject(fault)));
            validator.check(record, at, this::pathOf).stream()
                    .filter(fault -> !said.contains(subject(fault)))
                    .forEach(faults::add);
        }
        return faults;
    }

    /**
     * Returns a key for removing duplicates, since the validator finds the same faults and may word them differently.
     */
    private static List<Object> subject(ContractFault fault) {
        return List.of(
                fault.path(),
                fault.rule().equals("type") || ValueRule.KEYWORDS.contains(fault.rule())
                        ? fault.rule()
                        : fault.detail());
    }

    private void walk(int at) {
        enter(at, root, SchemaPath.root(), null);
        while (!open.isEmpty()) {
            Container container = open.element();
            int end = container.resume();
            if (end == OPENED) {
                continue;
            }
            open.pop();
            if (container.trial != null) {
                passed.put(container.trial, end != FAILED);
            } else if (!open.isEmpty()) {
                open.element().pass(end);
            }
        }
    }

    /**
     * Starts on a value, and returns the index after it unless there is more to do inside.
     *
     * @param path null within the trial of an alternative, which reports nothing
     * @param trial the trial that starts at this value, or null
     */
    private int enter(int at, CombinedClauses terms, @Nullable SchemaPath path, @Nullable Trial trial) {
        ValueKind type = ValueKind.at(bytes, at);
        if (!terms.admits(type)) {
            if (path == null) {
                return FAILED;
            }
            faults.add(
                    terms.types().isEmpty()
                            ? ContractFault.notAllowed(path, "false")
                            : new ContractFault(
                                    path,
                                    "type",
                                    "expected " + ValueKind.typeNames(terms.types()) + ", found "
                                            + ValueKind.typeNames(Set.of(type))));
        } else if (!meetsRules(at, terms.contentsOf(type), type, path)) {
            return FAILED;
        } else if (type.compareTo(ValueKind.ARRAY) >= 0
                && !terms.contentsOf(type).isFree()) {
            open.push(new Container(at, terms, terms.contentsOf(type), path, trial));
            return OPENED;
        }
        return JsonBytes.end(bytes, at);
    }

    /**
     * Reports the rules that a value breaks, or within a trial returns false. Alternatives are left to a validator, which
     * can tell the one that was meant.
     */
    private boolean meetsRules(int at, CombinedClauses.Contents contents, ValueKind type, @Nullable SchemaPath path) {
        int broken = contents.broken(bytes, at, 0);
        Clause.Choice unmet =
                validator == null && type.compareTo(ValueKind.ARRAY) < 0 ? contents.unmet(bytes, at) : null;
        if (path == null) {
            return validator != null || (broken < 0 && unmet == null);
        }
        for (; broken >= 0; broken = contents.broken(bytes, at, broken + 1)) {
            faults.add(ContractFault.breaks(path, contents.rules[broken].keyword(), contents.rules[broken].argument()));
        }
        if (unmet != null) {
            faults.add(ContractFault.noAlternative(path, unmet.keyword()));
        }
        return true;
    }

    /** An object or array that is being checked: first against its choices, then member by member. */
    private final class Container {
        final @Nullable Trial trial;
        private final int start;
        private final CombinedClauses terms;
        private final CombinedClauses.Contents contents;
        private final @Nullable SchemaPath path;
        private final Set<String> present = new HashSet<>();
        private int choice;
        private int branch;
        private int index;

        /** The next key or element, or {@link #FAILED}. */
        private int at;

        Container(
                int start,
                CombinedClauses terms,
                CombinedClauses.Contents contents,
                @Nullable SchemaPath path,
                @Nullable Trial trial) {
            this.start = start;
            this.terms = terms;
            this.contents = contents;
            this.path = path;
            this.trial = trial;
            this.at = JsonBytes.skipWhitespace(bytes, start + 1);
        }

        /** Goes on to the end, or until another container has been opened. */
        int resume() {
            while (at != FAILED && choice < contents.choices.size()) {
                if (!tryNextBranch(contents.choices.get(choice))) {
                    return OPENED;
                }
            }
            while (at != FAILED && bytes[at] != '}' && bytes[at] != ']') {
                int end = bytes[start] == '{'
                        ? member()
                        : enter(at, contents.element(index++), path == null ? null : path.element(), null);
                if (end == OPENED) {
                    return OPENED;
                }
                pass(end);
            }
            if (at != FAILED && present.size() < contents.required().size()) {
                reportMissing();
            }
            return at == FAILED ? FAILED : at + 1;
        }

        void pass(int endOfValue) {
            at = endOfValue == FAILED ? FAILED : JsonBytes.afterComma(bytes, endOfValue);
        }

        /** Returns false if the trial of the branch must finish first. */
        private boolean tryNextBranch(Clause.Choice current) {
            boolean met = false;
            if (branch < current.branches().size()) {
                Trial next = new Trial(terms.termsOf(Set.of(current.branches().get(branch))), start);
                Boolean known = passed.get(next);
                int end = known == null ? enter(start, next.terms, null, next) : 0;
                if (end == OPENED) {
                    return false;
                }
                met = known == null ? end != FAILED : known;
            } else if (path == null) {
                at = FAILED;
            } else {
                faults.add(ContractFault.noAlternative(path, current.keyword()));
            }
            if (met || branch++ == current.branches().size()) {
                choice++;
                branch = 0;
            }
            return true;
        }

        private int member() {
            String key = JsonBytes.text(bytes, at);
            if (contents.required().contains(key)) {
                present.add(key);
            }
            CombinedClauses ofKey = contents.field(key);
            int value = JsonBytes.valueOf(bytes, at);
            if (path != null && ofKey.types().isEmpty()) {
                faults.add(ContractFault.notAllowed(
                        path.field(key), contents.names(key) ? "false" : ContractFault.CLOSED));
                return JsonBytes.end(bytes, value);
            }
            return enter(value, ofKey, path == null ? null : step(path, contents, key), null);
        }

        private void reportMissing() {
            if (path == null) {
                at = FAILED;
                return;
            }
            for (String name : contents.required()) {
                if (!present.contains(name)) {
                    faults.add(ContractFault.missing(path.field(name)));
                }
            }
        }
    }

    /**
     * Returns a key's path. Keys matched by a pattern or {@code additionalProperties} share the path of a map's value.
     */
    private static SchemaPath step(SchemaPath path, CombinedClauses.Contents contents, String key) {
        return contents.names(key) || !contents.coversUnnamed() ? path.field(key) : path.mapValue();
    }

    private SchemaPath pathOf(List<Object> steps) {
        SchemaPath path = SchemaPath.root();
        CombinedClauses terms = root;
        for (Object step : steps) {
            if (step instanceof Integer index) {
                path = path.element();
                terms = terms.ofArray().element(index);
            } else {
                path = step(path, terms.ofObject(), step.toString());
                terms = terms.ofObject().field(step.toString());
            }
        }
        return path;
    }
}
