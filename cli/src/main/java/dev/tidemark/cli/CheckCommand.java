package dev.tidemark.cli;

import dev.tidemark.contract.Contract;
import dev.tidemark.contract.Contracts;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.WitnessJson;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.profile.ReadSummary;
import dev.tidemark.profile.Violations;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.JsonText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

final class CheckCommand extends BaseCommand {
    enum Format {
        TEXT,
        JSON,
        JUNIT;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final ContractFlags contractFlags = new ContractFlags();
    private boolean validate;
    private Format format = Format.TEXT;
    private final SourceFlags sourceFlags = new SourceFlags();
    private final ReadFlags readFlags = new ReadFlags();

    @Override
    void declare(Syntax syntax) {
        syntax.describe(
                "Hold files or Kafka topics against a JSON Schema. Exits with 1 if a record breaks it.",
                "  tidemark check --contract orders.schema.json today/",
                "  tidemark check --contract orders.schema.json --bootstrap-servers localhost:9092 --topic orders",
                "  tidemark check --subject orders-value --registry http://localhost:8081 today/",
                "  tidemark check --contract orders.schema.json --validate --format junit today/ > report.xml");
        contractFlags.declare(syntax);
        syntax.toggle(
                "--validate", "Check every keyword, such as pattern and oneOf. Slower.", value -> validate = value);
        syntax.format(format, value -> format = value);
        sourceFlags.declare(syntax);
        readFlags.declare(syntax);
    }

    @Override
    void addFlags(Flags flags) {
        flags.set(Contracts.VALIDATE.key(), "--validate", validate ? true : null);
    }

    @Override
    int run(Settings settings) {
        ContractFlags.Named named = contractFlags.load(settings);
        List<Contract.Unchecked> unchecked = UncheckedKeywords.of(named.contract(), settings.get(Contracts.VALIDATE));
        UncheckedKeywords.warnings(named.name(), unchecked, "--validate").forEach(terminal()::warn);

        RecordSource source = sourceFlags.open(withOnly(named.contract(), contractFlags.withDefaults(settings)));
        InferenceResult inferred = InferenceResult.from(source, terminal());
        Map<String, Violations> found = new LinkedHashMap<>();
        inferred.profiles().forEach((topic, profile) -> found.put(topic, profile.violations()));
        ReadSummary summary = source.summary();
        if (format == Format.JUNIT) {
            terminal().print(JunitReport.of(named.name(), found, unchecked, summary, readFlags.strict));
        } else if (format == Format.JSON) {
            inferred.profiles().forEach((topic, profile) -> terminal().print(json(topic, profile, unchecked)));
        } else {
            printText(
                    found,
                    found.size() > 1 || settings.find(ReadOptions.SPLIT_BY).isPresent());
        }

        terminal().note(inferred.summaryLine());
        if (found.isEmpty() && summary.records() == 0) {
            throw new SourceException("No record was found");
        }
        long violating = found.values().stream().mapToLong(Violations::records).sum();
        terminal().note(verdict(violating, summary, found.values().stream().anyMatch(Violations::truncated)));
        return Math.max(readFlags.exitCode(summary), violating == 0 ? ExitCode.DONE : ExitCode.FINDING);
    }

    /** Makes this the only contract, overriding those in a config file that is shared with {@code watch}. */
    private static Settings withOnly(Contract contract, Settings settings) {
        Settings only = settings.with(Contracts.KEEP_OUT.key(), "false");
        for (String topic : settings.family(Contracts.OF_TOPIC).keySet()) {
            only = only.with(Contracts.key(topic), "");
        }
        return only.with(Contracts.key(Contracts.ANY_TOPIC), Contracts.inline(contract));
    }

    private static String verdict(long violating, ReadSummary summary, boolean truncated) {
        String verdict = violating == 0
                ? "No record violates the contract"
                : Words.count(violating, "record") + (violating == 1 ? " violates" : " violate") + " the contract";
        return verdict
                + (truncated ? ", in more ways than are listed" : "")
                + (summary.rejectedRecords() > 0
                        ? "; the rejected were not checked, and only --strict fails on them"
                        : "");
    }

    private void printText(Map<String, Violations> found, boolean several) {
        found.forEach((topic, violations) -> {
            if (several && !violations.isEmpty()) {
                terminal().print("# " + JsonText.printable(topic));
            }
            violations.list().forEach(violation -> terminal().print(violation.toString()));
        });
    }

    private static String json(String topic, Profile profile, List<Contract.Unchecked> unchecked) {
        Violations violations = profile.violations();
        return new JsonObject()
                .number("format", 1)
                .text("type", "check")
                .text("topic", topic)
                .number("records", profile.records())
                .number("violating", violations.records())
                .array(
                        "violations",
                        violations.list(),
                        violation -> new JsonObject()
                                .text("path", violation.path().toString())
                                .text("rule", violation.rule())
                                .text("detail", violation.detail())
                                .number("records", violation.records())
                                .put("witness", WitnessJson.write(violation.witness())))
                .put("truncated", violations.truncated())
                .array(
                        "unchecked",
                        unchecked,
                        keyword -> new JsonObject()
                                .text("keyword", keyword.keyword())
                                .number("line", keyword.line()))
                .toString();
    }
}
