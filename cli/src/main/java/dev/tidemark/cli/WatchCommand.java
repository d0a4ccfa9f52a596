package dev.tidemark.cli;

import static java.util.Objects.requireNonNull;

import dev.tidemark.monitor.RecordSource;
import dev.tidemark.settings.Settings;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "watch",
        description = "Keep the history of files or Kafka topics, and print each version and alert as it is stored.",
        footer = {
            "  tidemark watch --once examples/shop",
            "  tidemark watch --bootstrap-servers localhost:9092 --topic-pattern 'orders.*' --port 8081",
            "  tidemark watch --config watch.properties --set publisher.type=LOG,FILE"
        })
final class WatchCommand extends BaseCommand {
    @Mixin
    Watch watch = new Watch();

    @Mixin
    SourceFlags sourceFlags = new SourceFlags();

    @Mixin
    ReadFlags readFlags = new ReadFlags();

    @Override
    void addFlags(Flags flags) {
        watch.addTo(flags);
        sourceFlags.addTo(flags);
        readFlags.addTo(flags);
    }

    @Override
    int run(Settings settings) throws InterruptedException {
        RecordSource source = OutputExclusions.leaveOut(sourceFlags, settings);
        int code = watch.run(requireNonNull(root), source, settings, source::watch);
        return Math.max(code, readFlags.exitCode(source.summary()));
    }
}
