package dev.tidemark.validator;

import com.networknt.schema.Error;
import com.networknt.schema.path.NodePath;
import dev.tidemark.contract.ContractFault;
import dev.tidemark.schema.SchemaPath;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Turns the validation library's errors for one record into {@code ContractFault}s. The library's messages are not
 * used, since they can quote the record's values.
 *
 * <p>For a failed {@code anyOf} or {@code oneOf} the library reports the errors of every branch. Where the value's
 * type, or a constant in one of its fields, shows which branch was meant, only that branch's errors are kept.
 */
@SuppressWarnings("AvoidCommonTypeNames")
final class ValidationErrorMapper {

    /** Keywords that are followed by a name of the user's choosing. */
    private static final Set<String> NAMING =
            Set.of("properties", "patternProperties", "dependentSchemas", "dependencies");

    /** Keywords that lead one level down into the record. */
    private static final Set<String> DESCENDING = Set.of(
            "properties",
            "patternProperties",
            "additionalProperties",
            "unevaluatedProperties",
            "items",
            "prefixItems",
            "additionalItems",
            "unevaluatedItems",
            "contains");

    /** An error, with its path in the schema ({@code keywords}) and its path in the record ({@code place}). */
    private record PlacedError(Error error, List<Object> keywords, List<Object> place) {}

    /** One use of {@code anyOf} or {@code oneOf}, which is the last of the keywords. */
    private record Choice(List<Object> keywords, List<Object> place) {}

    private final Function<List<Object>, SchemaPath> paths;
    private final List<ContractFault> found = new ArrayList<>();

    ValidationErrorMapper(Function<List<Object>, SchemaPath> paths) {
        this.paths = paths;
    }

    List<ContractFault> of(List<Error> errors) {
        report(
                errors.stream()
                        .map(error -> new PlacedError(
                                error, steps(error.getEvaluationPath()), steps(error.getInstanceLocation())))
                        .toList(),
                0,
                0);
        return found;
    }

    private static List<Object> steps(NodePath path) {
        List<Object> steps = new ArrayList<>();
        for (NodePath step = path; step.getParent() != null; step = step.getParent()) {
            steps.add(step.getElement(-1));
        }
        Collections.reverse(steps);
        return steps;
    }

    /**
     * Reports errors, reading the schema path of each from index {@code firstKeyword}. The keywords before that index
     * have been handled, and lead {@code firstDepth} levels into the record.
     */
    private void report(List<PlacedError> errors, int firstKeyword, int firstDepth) {
        Map<Choice, List<PlacedError>> choices = new LinkedHashMap<>();
        for (PlacedError each : errors) {
            int depth = firstDepth;
            int at = firstKeyword;
            while (at < each.keywords.size() && !isChoice(each.keywords.get(at))) {
                String keyword = each.keywords.get(at).toString();
                depth += DESCENDING.contains(keyword) ? 1 : 0;
                at += NAMING.contains(keyword) ? 2 : 1;
            }
            if (at < each.keywords.size()) {
                Choice choice = new Choice(
                        each.keywords.subList(0, at + 1), each.place.subList(0, Math.min(depth, each.place.size())));
                choices.computeIfAbsent(choice, unused -> new ArrayList<>()).add(each);
            } else {
                found.add(toFault(each.error, paths.apply(each.place)));
            }
        }
        choices.forEach(this::reportChoice);
    }

    private static boolean isChoice(Object keyword) {
        return keyword.equals("anyOf") || keyword.equals("oneOf");
    }

    private void reportChoice(Choice choice, List<PlacedError> errors) {
        int branchAt = choice.keywords.size();
        int depth = choice.place.size();
        Map<Object, List<PlacedError>> branches = new LinkedHashMap<>();
        errors.stream()
                .filter(each -> each.keywords.size() > branchAt)
                .forEach(each -> branches.computeIfAbsent(each.keywords.get(branchAt), unused -> new ArrayList<>())
                        .add(each));
        boolean several = errors.stream()
                .anyMatch(
                        each -> each.keywords.size() == branchAt && "oneOf.indexes".equals(each.error.getMessageKey()));
        List<List<PlacedError>> meant = new ArrayList<>(branches.values());
        meant.removeIf(branch -> fails(branch, Set.of("type", "false"), depth));
        if (meant.size() > 1) {
            meant.removeIf(branch -> fails(branch, Set.of("const", "enum"), depth + 1));
        }
        String keyword = choice.keywords.get(branchAt - 1).toString();
        if (several) {
            found.add(
                    new ContractFault(paths.apply(choice.place), keyword, "fits several of the alternatives of oneOf"));
        } else if (meant.size() == 1) {
            report(meant.get(0), branchAt + 1, depth);
        } else {
            found.add(ContractFault.noAlternative(paths.apply(choice.place), keyword));
        }
    }

    private static boolean fails(List<PlacedError> branch, Set<String> keywords, int depth) {
        return branch.stream()
                .anyMatch(each -> each.place.size() == depth && keywords.contains(each.error.getKeyword()));
    }

    private static ContractFault toFault(Error error, SchemaPath path) {
        String keyword = error.getKeyword();
        return switch (keyword) {
            case "required" -> ContractFault.missing(path.field(error.getProperty()));
            case "additionalProperties", "unevaluatedProperties" ->
                ContractFault.notAllowed(path.field(error.getProperty()), ContractFault.CLOSED);
            case "items", "additionalItems", "unevaluatedItems" -> ContractFault.notAllowed(path.element(), "false");
            case "false" -> ContractFault.notAllowed(path, keyword);
            default -> ContractFault.breaks(path, keyword, String.valueOf(error.getSchemaNode()));
        };
    }
}
