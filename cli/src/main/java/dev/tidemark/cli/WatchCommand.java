package dev.tidemark.cli;

import static java.util.Objects.requireNonNull;

import dev.tidemark.monitor.RecordSource;
import dev.tidemark.settings.Settings;

final class WatchCommand extends BaseCommand {
    private final Watch watch = new Watch();
    private final SourceFlags sourceFlags = new SourceFlags();
    private final ReadFlags readFlags = new ReadFlags();

    @Override
    void declare(Syntax syntax) {
        syntax.describe(
                "Keep the history of files or Kafka topics, and print each version and alert as it is stored.",
                "  tidemark watch --once examples/shop",
                "  tidemark watch --bootstrap-servers localhost:9092 --topic-pattern 'orders.*' --port 8081",
                "  tidemark watch --bootstrap-servers localhost:9092 --topic-pattern '.*' --registry http://localhost:8081",
                "  tidemark watch --config watch.properties --set publisher.type=LOG,FILE");
        watch.declare(syntax);
        sourceFlags.declare(syntax);
        sourceFlags.declareRegistry(syntax);
        readFlags.declare(syntax);
    }

    @Override
    int run(Settings settings) throws InterruptedException {
        RecordSource source = OutputExclusions.leaveOut(sourceFlags, settings);
        int code = watch.run(requireNonNull(root), source, settings, source::watch);
        return Math.max(code, readFlags.exitCode(source.summary()));
    }
}
