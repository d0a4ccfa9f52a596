package dev.tidemark.cli;

import static java.util.Objects.requireNonNull;

import dev.tidemark.config.KafkaSettings;
import dev.tidemark.kafka.CopyResult;
import dev.tidemark.kafka.Rewriter;
import dev.tidemark.kafka.TopicCopy;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.serde.MessageUpcaster;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.Failures;
import dev.tidemark.upcast.UpcastException;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

final class CopyTransformCommand extends BaseCommand {
    private final ChainFlags chainFlags = new ChainFlags();
    private String source = "";
    private String target = "";
    private @Nullable String deadLetters;
    private boolean dryRun;
    private boolean follow;

    @Override
    void declare(Syntax syntax) {
        syntax.describe(
                "Rewrite a topic into a new one at one version, exactly once. Run it again to go on.",
                "  tidemark copy-transform --bootstrap-servers localhost:9092 --topic orders --target orders-v3 \\",
                "      --chain orders.chain.json --to 3 --dead-letter-topic orders-bad");
        chainFlags.declare(syntax);
        syntax.setting("--bootstrap-servers", "HOST:PORT", KafkaSettings.BOOTSTRAP_SERVERS.key(), "The Kafka brokers.");
        syntax.requiredFlag("--topic", "TOPIC", String.class, "The topic to read.", value -> source = value);
        syntax.requiredFlag(
                "--target",
                "TOPIC",
                String.class,
                "The topic to write. It is created like the source, if need be.",
                value -> target = value);
        syntax.flag(
                "--dead-letter-topic",
                "TOPIC",
                String.class,
                "Where messages go that cannot be converted. Without it, the first stops the copy.",
                value -> deadLetters = value);
        syntax.toggle("--dry-run", "Convert and report, but create and write nothing.", value -> dryRun = value);
        syntax.toggle("--follow", "Go on as the source grows, until stopped.", value -> follow = value);
    }

    @Override
    int run(Settings settings) {
        MessageUpcaster upcaster = chainFlags.forMessages(settings);
        TopicCopy copy = TopicCopy.of(settings, source, target, "version " + chainFlags.version, (value, headers) -> {
                    try {
                        return upcaster.convert(source, headers, value);
                    } catch (UpcastException e) {
                        throw new Rewriter.Refusal(String.valueOf(e.getMessage()));
                    } catch (KafkaException e) {
                        throw new SourceException(Failures.describe(e), e);
                    }
                })
                .onRefusal((place, reason) -> terminal().warn(place + ": " + reason));
        if (deadLetters != null) {
            copy.deadLettersTo(deadLetters);
        }
        if (dryRun) {
            copy.dryRun();
        }
        try {
            upcaster.forTopic(source).warnings().forEach(terminal()::warn);
        } catch (KafkaException e) {
            throw new SourceException(Failures.describe(e), e);
        }
        requireNonNull(root).signals().onStop(copy::stop);
        return report(copy.run(follow ? RecordSource.Until.STOPPED : RecordSource.Until.END));
    }

    private int report(CopyResult result) {
        result.gaps().forEach(terminal()::error);
        terminal()
                .note((dryRun ? "Would copy " : "Copied ") + Words.count(result.copied(), "message") + " and "
                        + Words.count(result.tombstones(), "tombstone") + " to " + target + "; "
                        + Words.number(result.refused()) + " refused");
        boolean blocked = result.refused() > 0 && deadLetters == null && !dryRun;
        if (!result.finished()) {
            terminal()
                    .error(
                            blocked
                                    ? "The copy stopped at that message. Mend the chain or give --dead-letter-topic, and run it again"
                                    : "The copy was stopped before the end. Run it again to go on");
        }
        if (!result.gaps().isEmpty() || (!result.finished() && !blocked)) {
            return ExitCode.FAILED;
        }
        return result.refused() > 0 ? ExitCode.FINDING : ExitCode.DONE;
    }
}
