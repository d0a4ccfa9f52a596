package dev.tidemark.registry;

import dev.tidemark.language.ParsedSchema;
import dev.tidemark.schema.Schema;
import dev.tidemark.text.Failures;
import dev.tidemark.text.JsonText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The check that {@code validateFields} turns on: a top-level field's name that is reserved stays reserved, and unused. */
final class ReservedFields {
    private static final String PROPERTY = "confluent:reserved";
    private static final String RULE = "RESERVED_FIELD";

    private ReservedFields() {}

    static Set<String> of(DataContract contract) {
        return Arrays.stream(Objects.toString(contract.property(PROPERTY), "").split(",", -1))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    static List<RuleViolation> violations(Set<String> before, DataContract contract, ParsedSchema schema) {
        Set<String> reserved = of(contract);
        List<RuleViolation> violations = new ArrayList<>();
        before.stream()
                .filter(name -> !reserved.contains(name))
                .forEach(name -> violations.add(violation(PROPERTY + " no longer lists " + JsonText.quote(name))));
        if (!reserved.isEmpty()) {
            try {
                Schema fields = schema.structure(ParsedSchema.Role.READER).schema();
                reserved.stream()
                        .filter(name -> fields.field(name).isPresent())
                        .forEach(name ->
                                violations.add(violation("the field " + JsonText.quote(name) + " is reserved")));
            } catch (IllegalArgumentException e) {
                violations.add(violation("the schema's fields cannot be listed: " + Failures.describe(e)));
            }
        }
        return violations;
    }

    private static RuleViolation violation(String message) {
        return new RuleViolation("$", RULE, RuleViolation.NO_VERSION, message);
    }
}
