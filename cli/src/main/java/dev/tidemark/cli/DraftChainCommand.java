package dev.tidemark.cli;

import dev.tidemark.drift.Drift;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.Settings;
import dev.tidemark.upcast.Chain;
import dev.tidemark.upcast.ChainDraft;
import dev.tidemark.upcast.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class DraftChainCommand extends BaseCommand {
    private String older = "";
    private String newer = "";
    private String subject = "events";
    private int from = 1;
    private @Nullable String versionField;
    private final ReadFlags readFlags = new ReadFlags();

    @Override
    void declare(Syntax syntax) {
        syntax.describe(
                "Propose the step that makes OLD's records into NEW's, with its guesses marked for review.",
                "  tidemark draft-chain v1.ndjson v2.ndjson > orders.chain.json",
                "  tidemark draft-chain --subject orders-value --from 2 v2.avsc v3.avsc");
        syntax.operand(
                "OLD",
                "Sample records, a JSON Schema, an .avsc file, or TOPIC@VERSION in the store.",
                value -> older = value);
        syntax.operand("NEW", "Another.", value -> newer = value);
        syntax.flag(
                "--subject",
                "SUBJECT",
                String.class,
                "The chain's subject (default: events).",
                value -> subject = value);
        syntax.flag("--from", "N", Integer.class, "OLD's version (default: 1).", value -> from = value);
        syntax.flag(
                "--version-field",
                "PATH",
                String.class,
                "The field in which records say their version, as in '$.v'.",
                value -> versionField = value);
        StoreFlag.declare(syntax);
        readFlags.declare(syntax);
    }

    @Override
    void addFlags(Flags flags) {
        if (older.equals("-") && newer.equals("-")) {
            throw new WrongCallException("Only one of OLD and NEW can be standard input");
        }
    }

    @Override
    int run(Settings settings) {
        Schema before = VersionSchemas.read(older, false, settings, readFlags, terminal());
        Schema after = VersionSchemas.read(newer, true, settings, readFlags, terminal());
        String text;
        Step step;
        try {
            text = ChainDraft.between(
                    before,
                    after,
                    subject,
                    from,
                    versionField == null ? null : SchemaPath.parse(versionField),
                    (old, next) -> Drift.between(old, next).renames());
            step = Chain.parse(text).steps().get(0);
        } catch (IllegalArgumentException e) {
            throw new WrongCallException("Cannot draft a chain: " + e.getMessage());
        }
        terminal().print(text);
        step.lossesUp().forEach(loss -> terminal().warn(step + " loses data: " + loss));
        List<String> undone = step.verify(before, after);
        undone.forEach(misfit -> terminal().warn("left undone: " + misfit));
        terminal()
                .note(Words.count(step.reviews().size(), "operation") + " to review"
                        + (undone.isEmpty() ? "; the step gives NEW's schema" : ""));
        return ExitCode.DONE;
    }
}
