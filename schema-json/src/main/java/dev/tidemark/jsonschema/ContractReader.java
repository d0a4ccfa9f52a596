package dev.tidemark.jsonschema;

import static java.util.Objects.requireNonNull;

import dev.tidemark.contract.Contract;
import dev.tidemark.jsonschema.internal.Draft;
import dev.tidemark.jsonschema.internal.EcmaPattern;
import dev.tidemark.jsonschema.internal.JsonNode;
import dev.tidemark.jsonschema.internal.JsonType;
import dev.tidemark.jsonschema.internal.SchemaGraph;
import dev.tidemark.jsonschema.internal.ValueKind;
import dev.tidemark.jsonschema.internal.contract.Clause;
import dev.tidemark.jsonschema.internal.contract.ClauseCheck;
import dev.tidemark.jsonschema.internal.contract.ValueRule;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a JSON Schema into the clauses of a {@link Contract}, and names each keyword that it leaves out. */
final class ContractReader {
    private static final Set<String> ANNOTATIONS = Set.of(("$schema $id id $anchor $dynamicAnchor $recursiveAnchor"
                    + " $vocabulary $comment $defs definitions title description default examples deprecated readOnly"
                    + " writeOnly contentEncoding contentMediaType contentSchema")
            .split(" "));

    /** Keywords that make it depend on the record which keys {@code unevaluatedProperties} applies to. */
    private static final Set<String> CONDITIONAL =
            Set.of("anyOf", "oneOf", "if", "dependentSchemas", "dependencies", "$dynamicRef", "$recursiveRef");

    private static final int LONGEST_CHAIN = 200;

    /** Public only for the service loader. */
    public static final class Service implements Contract.Compiler {
        @Override
        public Contract compile(String text) {
            String json = text.startsWith("\uFEFF") ? text.substring(1) : text;
            SchemaGraph graph = SchemaGraph.lenient(json);
            ContractReader reader =
                    new ContractReader(graph, Draft.namedBy(graph.root()).orElse(Draft.V2020));
            reader.readAll();
            if (reader.metOldTuple) {
                reader = new ContractReader(graph, Draft.V2019);
                reader.readAll();
            }
            return reader.finish(json);
        }
    }

    private final SchemaGraph graph;
    private final Draft draft;
    private final Map<JsonNode, Clause> clauses = new HashMap<>();
    private final Map<Clause, JsonNode> nodes = new LinkedHashMap<>();
    private final Deque<JsonNode> waiting = new ArrayDeque<>();
    private final List<Contract.Unchecked> unchecked = new ArrayList<>();
    private final Set<Clause> withUnreadPattern = new HashSet<>();

    /**
     * For each clause whose types are final, how deeply {@code $ref}, {@code allOf}, {@code anyOf} and {@code oneOf}
     * nest below it.
     */
    private final Map<Clause, Integer> chains = new HashMap<>();

    /**
     * Whether {@code items} held an array in a document that names no draft. Draft 2020-12 forbids that, so the
     * document is read again as 2019-09.
     */
    private boolean metOldTuple;

    private ContractReader(SchemaGraph graph, Draft draft) {
        this.graph = graph;
        this.draft = draft;
    }

    private void readAll() {
        clauseOf(graph.root());
        while (!waiting.isEmpty()) {
            read(waiting.remove());
        }
    }

    private Contract finish(String text) {
        nodes.keySet().forEach(clause -> settleTypes(clause, 0));
        Map<Clause, Clause> closings = new LinkedHashMap<>();
        nodes.forEach((clause, node) -> {
            JsonNode unevaluated = keyword(node, "unevaluatedProperties");
            if (unevaluated != null) {
                closing(clause, unevaluated).ifPresent(closing -> closings.put(clause, closing));
            }
        });
        closings.forEach((clause, closing) -> clause.all.add(closing));
        Clause top = clauseOf(graph.root());
        leaveOutSizes(top, new HashSet<>());
        unchecked.sort(Comparator.comparingInt(Contract.Unchecked::line));
        return new Contract(text, draft.address, validator -> new ClauseCheck(top, validator), List.copyOf(unchecked));
    }

    private Clause clauseOf(JsonNode node) {
        node.requireSchema();
        return clauses.computeIfAbsent(node, unused -> {
            Clause clause = new Clause();
            nodes.put(clause, node);
            waiting.add(node);
            return clause;
        });
    }

    /** Returns a keyword's value, or null if it is absent, unknown to the draft, or ignored beside a {@code $ref}. */
    private @Nullable JsonNode keyword(JsonNode node, String keyword) {
        Draft own = graph.namedDraft(node).orElse(draft);
        boolean hidden = own.ignoresWhatIsBesideRef() && node.members.containsKey("$ref") && !keyword.equals("$ref");
        return hidden || !own.has(keyword) ? null : node.members.get(keyword);
    }

    private void read(JsonNode node) {
        Clause clause = clauseOf(node);
        if (node.is(false)) {
            clause.types.clear();
        }
        node.members.forEach((keyword, value) -> {
            if (keyword(node, keyword) != null) {
                read(node, keyword, value, clause);
            } else if (!ANNOTATIONS.contains(keyword) && !keyword.startsWith("x-")) {
                unchecked.add(new Contract.Unchecked(keyword, value.line, false));
            }
        });
        if (withUnreadPattern.contains(clause) && clause.otherProperties != null) {
            leaveOut("additionalProperties", requireNonNull(nodes.get(clause.otherProperties)));
            clause.otherProperties = null;
        }
    }

    private void read(JsonNode node, String keyword, JsonNode value, Clause clause) {
        switch (keyword) {
            case "type" -> clause.types.retainAll(ValueKind.admittedBy(value));
            case "$ref" -> clause.all.add(clauseOf(requireNonNull(graph.target(node))));
            case "allOf" -> clause.all.addAll(clausesOf(node, keyword));
            case "anyOf", "oneOf" -> clause.choices.add(new Clause.Choice(keyword, clausesOf(node, keyword)));
            case "required" -> clause.required.addAll(node.namesOf(keyword));
            case "properties" ->
                node.membersOf(keyword).forEach((name, schema) -> clause.properties.put(name, clauseOf(schema)));
            case "patternProperties" ->
                node.membersOf(keyword).forEach((pattern, schema) -> addPattern(pattern, schema, clause));
            case "additionalProperties" -> clause.otherProperties = clauseOf(value);
            case "unevaluatedProperties" -> clauseOf(value);
            case "prefixItems" -> clause.firstItems.addAll(clausesOf(node, keyword));
            case "items" -> readItems(node, value, clause);
            case "additionalItems" -> {
                if (clause.otherItems == null && node.members.getOrDefault("items", node).type == JsonType.ARRAY) {
                    clause.otherItems = clauseOf(value);
                }
            }
            default -> {
                clause.partial = true;
                readRule(node, keyword, value, clause);
            }
        }
    }

    private void readRule(JsonNode node, String keyword, JsonNode value, Clause clause) {
        boolean flags = graph.namedDraft(node).orElse(draft) == Draft.V4;
        if (flags && keyword.startsWith("exclusiveM") && value.type == JsonType.BOOLEAN) {
            return;
        }
        JsonNode flag = node.members.get(keyword.equals("minimum") ? "exclusiveMinimum" : "exclusiveMaximum");
        ValueRule.of(keyword, value, flags && flag != null && flag.is(true))
                .ifPresentOrElse(clause.rules::add, () -> leaveOut(keyword, value));
    }

    /** An array around the records can be of any size, so it is read an element at a time, and never counted. */
    private void leaveOutSizes(Clause clause, Set<Clause> seen) {
        if (seen.add(clause)) {
            List<ValueRule> sizes = clause.rules.stream()
                    .filter(rule -> rule.keyword().endsWith("Items"))
                    .toList();
            sizes.forEach(rule -> leaveOut(
                    rule.keyword(),
                    requireNonNull(requireNonNull(nodes.get(clause)).members.get(rule.keyword()))));
            clause.rules.removeAll(sizes);
            clause.all.forEach(part -> leaveOutSizes(part, seen));
            clause.choices.forEach(choice -> choice.branches().forEach(branch -> leaveOutSizes(branch, seen)));
        }
    }

    private void leaveOut(String keyword, JsonNode value) {
        unchecked.add(new Contract.Unchecked(keyword, value.line, true));
    }

    private List<Clause> clausesOf(JsonNode node, String keyword) {
        return node.itemsOf(keyword).stream().map(this::clauseOf).toList();
    }

    private void addPattern(String source, JsonNode schema, Clause clause) {
        Pattern pattern;
        try {
            pattern = EcmaPattern.compile(source);
        } catch (IllegalArgumentException e) {
            withUnreadPattern.add(clause);
            leaveOut("patternProperties", schema);
            return;
        }
        clause.patterns.add(new Clause.Keyed(pattern, clauseOf(schema)));
    }

    private void readItems(JsonNode node, JsonNode items, Clause clause) {
        if (items.type != JsonType.ARRAY) {
            clause.otherItems = clauseOf(items);
        } else if (graph.namedDraft(node).orElse(draft) != Draft.V2020) {
            clause.firstItems.addAll(clausesOf(node, "items"));
        } else if (graph.namedDraft(node).isPresent()) {
            throw items.refusal("in draft 2020-12, a list of items is called prefixItems");
        } else {
            metOldTuple = true;
        }
    }

    /**
     * Narrows a clause's types to those that its {@code $ref}, {@code allOf}, {@code anyOf} and {@code oneOf} allow,
     * and returns how deeply those keywords nest below it.
     */
    private int settleTypes(Clause clause, int depth) {
        JsonNode node = requireNonNull(nodes.get(clause));
        int chain = chains.getOrDefault(clause, 0);
        if (depth + chain > LONGEST_CHAIN) {
            throw node.refusal("this schema refers to itself with no field or element between, or through more than "
                    + LONGEST_CHAIN + " others");
        }
        if (chains.containsKey(clause)) {
            return chain;
        }
        for (Clause part : clause.all) {
            chain = Math.max(chain, 1 + settleTypes(part, depth + 1));
            clause.types.retainAll(part.types);
        }
        for (Clause.Choice choice : clause.choices) {
            Set<ValueKind> admitted = EnumSet.noneOf(ValueKind.class);
            int withRepeats = 0;
            for (Clause branch : choice.branches()) {
                chain = Math.max(chain, 1 + settleTypes(branch, depth + 1));
                admitted.addAll(branch.types);
                withRepeats += branch.types.size();
            }
            clause.types.retainAll(admitted);
            // Two branches allow the same type. Whether a value fits only one of them may depend on an unchecked
            // keyword, so the oneOf is reported as unchecked too.
            if (choice.keyword().equals("oneOf") && withRepeats > admitted.size()) {
                leaveOut("oneOf", requireNonNull(node.members.get("oneOf")));
            }
        }
        chains.put(clause, chain);
        return chain;
    }

    /** Restates {@code unevaluatedProperties} as {@code additionalProperties}, where the evaluated keys are fixed. */
    private Optional<Clause> closing(Clause outer, JsonNode unevaluated) {
        Clause closing = new Clause();
        Clause anything = new Clause();
        closing.otherProperties = clauseOf(unevaluated);
        Set<Clause> seen = new HashSet<>(Set.of(outer));
        for (Deque<Clause> parts = new ArrayDeque<>(seen); !parts.isEmpty(); ) {
            Clause part = parts.remove();
            JsonNode node = requireNonNull(nodes.get(part));
            if (withUnreadPattern.contains(part) || CONDITIONAL.stream().anyMatch(node.members::containsKey)) {
                leaveOut("unevaluatedProperties", unevaluated);
                return Optional.empty();
            }
            if (part.otherProperties != null
                    || (!part.equals(outer) && node.members.containsKey("unevaluatedProperties"))) {
                return Optional.empty();
            }
            part.properties.keySet().forEach(name -> closing.properties.put(name, anything));
            part.patterns.forEach(keyed -> closing.patterns.add(new Clause.Keyed(keyed.pattern(), anything)));
            part.all.stream().filter(seen::add).forEach(parts::add);
        }
        return Optional.of(closing);
    }
}
