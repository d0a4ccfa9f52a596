package dev.tidemark.cli;

import static java.util.Objects.requireNonNull;

import dev.tidemark.land.iceberg.IcebergSettings;
import dev.tidemark.settings.Settings;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "land",
        description = "Write JSON to Parquet files or an Iceberg table, and lose no value.",
        footer = {
            "  tidemark land events.ndjson.gz --to events",
            "  tidemark land --hint '$.at=timestamp' logs/ --to s3://lake/logs",
            "  tidemark land --once examples/shop --table shop.orders",
            "  tidemark land --bootstrap-servers localhost:9092 --topic orders --table shop.orders"
        })
final class LandCommand extends BaseCommand {
    @Spec
    @Nullable
    CommandSpec spec;

    @Mixin
    LandFolder folder = new LandFolder();

    @Option(
            names = "--table",
            paramLabel = "DB.NAME",
            order = 0,
            description = "An Iceberg table, to follow the input into.")
    @Nullable
    String table;

    @Option(
            names = "--warehouse",
            paramLabel = "FOLDER",
            order = 1,
            description = "Where --table keeps its catalog and tables (default: warehouse).")
    @Nullable
    String warehouse;

    @Mixin
    Watch watch = new Watch();

    @Mixin
    SourceFlags sourceFlags = new SourceFlags();

    @Mixin
    ReadFlags readFlags = new ReadFlags();

    @Override
    void addFlags(Flags flags) {
        if (folder.isChosen()) {
            refuseFlagsOfTables();
        } else if (folder.rejects != null) {
            throw new WrongCallException(
                    "--rejects is for --to; a table's rejected records go to the table NAME_rejected");
        }
        flags.set("land.table", "--table", table);
        flags.set("iceberg.warehouse", "--warehouse", warehouse);
        watch.addTo(flags);
        sourceFlags.addTo(flags);
        readFlags.addTo(flags);
    }

    private void refuseFlagsOfTables() {
        CommandSpec own = requireNonNull(spec);
        Set<String> ofTables = new HashSet<>(
                requireNonNull(own.mixins().get("watch")).optionsMap().keySet());
        ofTables.addAll(List.of("--table", "--warehouse"));
        // --to always stops at the end, so saying so does no harm.
        ofTables.remove("--once");
        own.commandLine().getParseResult().matchedOptions().stream()
                .map(OptionSpec::longestName)
                .filter(ofTables::contains)
                .findFirst()
                .ifPresent(flag -> {
                    throw new WrongCallException(flag + " is for landing in a table, and --to lands in a folder");
                });
    }

    @Override
    int run(Settings settings) throws InterruptedException {
        if (!folder.isChosen() && settings.find(IcebergSettings.TABLE).isEmpty()) {
            throw new WrongCallException("Say where to land: --to FOLDER, or --table DB.NAME");
        }
        if (!folder.isChosen()) {
            return TableLanding.run(requireNonNull(root), watch, sourceFlags, readFlags, settings);
        }
        return folder.run(
                sourceFlags,
                readFlags,
                settings,
                terminal(),
                requireNonNull(root).signals());
    }
}
