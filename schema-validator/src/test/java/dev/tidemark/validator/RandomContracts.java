package dev.tidemark.validator;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes schemas and records from a small stock of keys, so that they meet. Quotes are written as apostrophes. */
final class RandomContracts {
    private static final List<String> KEYS = List.of("a", "b", "c", "x_1", "x_2");
    private static final List<String> TYPES =
            List.of("object", "array", "string", "integer", "number", "boolean", "null");
    private static final List<String> SCALARS =
            List.of("null", "true", "0", "7", "5000000000", "1.0", "1.5", "2e2", "25e-1", "'s'", "'long'");
    private static final List<String> RULES = List.of(
            "'minimum':3",
            "'maximum':1.5",
            "'exclusiveMinimum':1",
            "'exclusiveMaximum':200",
            "'maxLength':2",
            "'minLength':2",
            "'const':7",
            "'enum':['s',null,1,2.5]",
            "'minItems':1",
            "'maxItems':2");
    private static final List<String> UNCHECKED = List.of(
            "'multipleOf':2",
            "'enum':[[],7]",
            "'not':{'type':'string'}",
            "'minProperties':1",
            "'if':{'required':['a']},'then':{'properties':{'b':{'type':'null'}}}");

    private final Random random;
    private final boolean draft7;
    private final boolean onlyStructure;

    RandomContracts(long seed, boolean onlyStructure) {
        this.random = new Random(seed * 0x9E3779B97F4A7C15L);
        this.draft7 = random.nextBoolean();
        this.onlyStructure = onlyStructure;
    }

    String contract() {
        String draft =
                draft7 ? "http://json-schema.org/draft-07/schema#" : "https://json-schema.org/draft/2020-12/schema";
        String part = schema(1, false);
        return "{'$schema':'" + draft + "','definitions':{'part':" + part + "},'allOf':[" + schema(0, false) + "]}";
    }

    /** A reference is safe from cycles once a field or an element has been entered. */
    private String schema(int depth, boolean mayRefer) {
        if (depth > 0 && (depth > 3 || chance(6))) {
            return chance(6) ? "false" : chance(2) ? "true" : "{'type':" + types() + "}";
        }
        StringJoiner keywords = new StringJoiner(",", "{", "}");
        Supplier<String> inner = () -> schema(depth + 1, true);
        Supplier<String> beside = () -> schema(depth + 1, mayRefer);
        if (depth > 0 && chance(3)) {
            keywords.add("'type':" + types());
        }
        if (mayRefer && chance(5)) {
            keywords.add("'$ref':'" + pick(List.of("#", "#/definitions/part")) + "'");
        }
        if (chance(2)) {
            keywords.add("'properties':" + join(some(KEYS, 4).map(key -> "'" + key + "':" + inner.get()), "{}"));
        }
        if (chance(4)) {
            keywords.add("'required':" + join(some(KEYS, 2).map(key -> "'" + key + "'"), "[]"));
        }
        if (chance(6)) {
            keywords.add("'patternProperties':{'" + pick(List.of("^x_", "1$", "[ab]")) + "':" + inner.get() + "}");
        }
        if (chance(5)) {
            keywords.add("'" + (chance(3) ? "unevaluated" : "additional") + "Properties':"
                    + (chance(2) ? "false" : inner.get()));
        }
        addItems(keywords, inner);
        for (String keyword : List.of("allOf", "anyOf", "oneOf")) {
            if (chance(7) && !(onlyStructure && keyword.equals("oneOf"))) {
                keywords.add("'" + keyword + "':" + join(Stream.generate(beside).limit(2), "[]"));
            }
        }
        if (depth > 0 && chance(3)) {
            return keywords.add(pick(RULES)).toString();
        }
        return (!onlyStructure && chance(4) ? keywords.add(pick(UNCHECKED)) : keywords).toString();
    }

    private void addItems(StringJoiner keywords, Supplier<String> inner) {
        boolean tuple = chance(6);
        if (tuple) {
            keywords.add((draft7 ? "'items':" : "'prefixItems':")
                    + join(Stream.generate(inner).limit(2), "[]"));
        }
        if (chance(3)) {
            keywords.add((tuple && draft7 ? "'additionalItems':" : "'items':") + inner.get());
        }
    }

    private String types() {
        return join(some(TYPES, 6).map(type -> "'" + type + "'"), "[]");
    }

    /** Returns records that repeat a few forms, with small changes, as a stream does. */
    List<String> records(int count) {
        List<String> forms = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            String form = object(0);
            forms.add(form);
            forms.add(form.replaceFirst(pick(List.of(":7", ":null", ":true", ":'s'")), ":" + pick(SCALARS)));
            forms.add(form.replaceFirst("'" + pick(KEYS) + "':[^,{}\\[]+,", ""));
        }
        return Stream.generate(() -> pick(forms)).limit(count).toList();
    }

    private String object(int depth) {
        return join(some(KEYS, 5).skip(chance(5) ? 1 : 0).map(key -> "'" + key + "':" + value(depth + 1)), "{}");
    }

    private String value(int depth) {
        if (depth > 2 || chance(2)) {
            return pick(SCALARS);
        }
        return chance(2)
                ? object(depth)
                : join(Stream.generate(() -> value(depth + 1)).limit(random.nextInt(4)), "[]");
    }

    private static String join(Stream<String> parts, String brackets) {
        return parts.collect(Collectors.joining(",", brackets.substring(0, 1), brackets.substring(1)));
    }

    private Stream<String> some(List<String> stock, int most) {
        List<String> shuffled = new ArrayList<>(stock);
        Collections.shuffle(shuffled, random);
        return shuffled.stream().limit(1 + random.nextInt(most));
    }

    <T> T pick(List<T> stock) {
        return stock.get(random.nextInt(stock.size()));
    }

    boolean chance(int oneIn) {
        return random.nextInt(oneIn) == 0;
    }
}
