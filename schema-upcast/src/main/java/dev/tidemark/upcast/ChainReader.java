package dev.tidemark.upcast;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.json.JsonWhitespace;
import dev.tidemark.upcast.Step.Edit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses a chain's JSON, and reports every kind of error that can be detected without a record. */
final class ChainReader {
    private static final int FORMAT = 1;

    private ChainReader() {}

    static Chain read(String json) {
        Node root;
        try {
            root = NodeReader.read(json);
        } catch (UpcastException e) {
            throw new ChainException("the chain: " + e.getMessage(), e);
        }
        Declaration chain = new Declaration(root, "the chain");
        if (chain.has("format") && chain.number("format") > FORMAT) {
            throw chain.error("it has format " + chain.number("format")
                    + ", and this release of Tidemark reads up to format " + FORMAT + "; upgrade Tidemark");
        }
        String subject = chain.text("subject");
        Labels labels = Labels.of(chain);
        VersionField field = chain.has("versionField") ? versionField(chain, labels) : null;
        String header = chain.has("versionHeader") ? chain.text("versionHeader") : null;
        Integer unversioned = chain.has("unversioned") ? chain.number("unversioned") : null;
        List<Step> steps = new ArrayList<>();
        for (Node step : chain.list("steps")) {
            steps.add(step(new Declaration(step, "steps[" + steps.size() + "]"), field));
        }
        chain.finish();
        steps.sort(Comparator.comparingInt(Step::from));
        checkLinks(chain, steps);
        Chain read = new Chain(
                subject,
                field,
                header,
                unversioned,
                labels,
                steps,
                new String(JsonWhitespace.strip(NodeWriter.write(root.copy())), UTF_8));
        if (unversioned != null && !read.hasVersion(unversioned)) {
            throw chain.error("\"unversioned\" is " + unversioned + ", and the chain has " + read.versions());
        }
        labels.checkAgainst(read, chain);
        return read;
    }

    private static VersionField versionField(Declaration chain, Labels labels) {
        CompiledPath path = chain.field("versionField");
        if (!path.hasOnlyFieldsFrom(0)) {
            throw chain.error("\"versionField\" must name one field, without [*] or .*");
        }
        return new VersionField(path, labels);
    }

    private static void checkLinks(Declaration chain, List<Step> steps) {
        if (steps.isEmpty()) {
            throw chain.error("it needs at least one step");
        }
        for (int i = 1; i < steps.size(); i++) {
            int reached = steps.get(i - 1).to();
            int next = steps.get(i).from();
            if (next < reached) {
                throw chain.error("two steps start at version " + next);
            }
            if (next > reached) {
                throw chain.error("it has a gap: no step goes from version " + reached + " to " + (reached + 1));
            }
        }
    }

    private static Step step(Declaration step, @Nullable VersionField field) {
        int from = step.number("from");
        int to = step.number("to");
        if (to <= from) {
            throw step.error("going from version " + from + " to " + to
                    + " makes a cycle; a step goes up, and the way back is its \"down\"");
        }
        if (to - from > 1) {
            throw step.error("going from version " + from + " to " + to + " leaves a gap; version " + (from + 1)
                    + " needs a step, even one with no operations");
        }
        List<Edit> edits = new ArrayList<>();
        for (Node op : step.list("ops")) {
            edits.add(edit(new Declaration(op, step.place() + ".ops[" + edits.size() + "]")));
        }
        List<Operation> down = down(step);
        step.finish();
        return new Step(from, edits, down, field);
    }

    private static Edit edit(Declaration op) {
        Operation up = OperationReader.read(op);
        List<Operation> down = down(op);
        String review = op.has("review") ? op.text("review") : null;
        op.finish();
        Operation inverse = up.inverse();
        return new Edit(up, down == null && inverse != null ? List.of(inverse) : down, review);
    }

    private static @Nullable List<Operation> down(Declaration owner) {
        Node declared = owner.find("down");
        if (declared == null) {
            return null;
        }
        List<Operation> down = new ArrayList<>();
        for (Node node : declared.isObject() ? List.of(declared) : owner.list("down")) {
            Declaration op = new Declaration(node, owner.place() + ".down[" + down.size() + "]");
            down.add(OperationReader.read(op));
            op.finish();
        }
        return List.copyOf(down);
    }
}
