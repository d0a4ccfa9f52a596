package dev.tidemark.registry;

import dev.tidemark.language.EditedPaths;
import dev.tidemark.language.ParsedSchema;
import dev.tidemark.language.ParsedSchema.Role;
import dev.tidemark.language.ParsedSchema.Strictness;
import dev.tidemark.registry.StepVerdict.Status;
import dev.tidemark.schema.Schema;
import dev.tidemark.text.JsonText;
import dev.tidemark.upcast.ChainException;
import dev.tidemark.upcast.Step;
import java.util.ArrayList;
import java.util.List;

/**
 * Verifies an upcasting step against the schemas before and after it, in two parts. First the step is applied to the
 * earlier schema's structure (its fields, types and presence), and the result must fit the later schema's. Then, since
 * a structure leaves out enums, ranges and the like, the usual compatibility check must find nothing at any path that
 * the step does not edit.
 */
final class StepCheck {

    /** The schema before or after a step. */
    record Side(String type, ParsedSchema parsed) {
        Schema structure(Role role) {
            if (!parsed.takesChains()) {
                throw new IllegalArgumentException("no chain can be applied to " + type);
            }
            ParsedSchema.Structure structure = parsed.structure(role);
            // In a recursive schema a change repeats at every depth, but a step edits only one depth.
            if (!structure.recursions().isEmpty()) {
                throw new IllegalArgumentException(
                        structure.recursions().get(0) + ": a reference leads back to a schema that contains it");
            }
            return structure.schema();
        }
    }

    private StepCheck() {}

    static StepVerdict between(Step step, Side before, Side after) {
        if (!before.type().equals(after.type())) {
            return failed(step, Status.WRONG, "the schema type changes, and a chain keeps to one");
        }
        if (!step.isVerifiable()) {
            return failed(step, Status.UNVERIFIABLE, "what a Java class does to a schema cannot be known");
        }
        try {
            List<String> up = new ArrayList<>(step.verify(before.structure(Role.WRITER), after.structure(Role.READER)));
            if (up.isEmpty()) {
                up.addAll(beyond(step, after, before));
            }
            if (!up.isEmpty()) {
                return new StepVerdict(Status.WRONG, up, up, step.lossesUp());
            }
            List<String> down =
                    new ArrayList<>(step.verifyDown(before.structure(Role.READER), after.structure(Role.WRITER)));
            if (down.isEmpty()) {
                down.addAll(beyond(step, before, after));
            }
            return new StepVerdict(Status.VERIFIED, List.of(), down, step.lossesUp(before.structure(Role.WRITER)));
        } catch (IllegalArgumentException e) {
            return failed(step, Status.UNVERIFIABLE, String.valueOf(e.getMessage()));
        }
    }

    /** Checks a step whose target version is not registered yet, using only the schema before it. */
    static StepVerdict pending(Step step, Side before) {
        String reason = "version " + step.to() + " is not registered yet";
        try {
            List<String> losses = step.isVerifiable() ? step.lossesUp(before.structure(Role.WRITER)) : step.lossesUp();
            return new StepVerdict(Status.PENDING, List.of(reason), List.of(reason), losses);
        } catch (ChainException e) {
            return failed(step, Status.WRONG, String.valueOf(e.getMessage()));
        } catch (IllegalArgumentException e) {
            return failed(step, Status.UNVERIFIABLE, String.valueOf(e.getMessage()));
        }
    }

    static StepVerdict failed(Step step, Status status, String reason) {
        List<String> reasons = List.of(JsonText.printable(reason));
        return new StepVerdict(status, reasons, reasons, step.lossesUp());
    }

    /** Returns the incompatibilities that the step does nothing about. */
    private static List<String> beyond(Step step, Side reader, Side writer) {
        return reader.parsed().cannotRead(writer.parsed(), Strictness.TOLERANT, new EditedPaths(step.paths())).stream()
                .map(found -> found.path() + ": " + found.message() + ", and no operation touches it")
                .toList();
    }
}
