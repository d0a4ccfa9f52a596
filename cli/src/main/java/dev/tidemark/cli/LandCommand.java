package dev.tidemark.cli;

import static java.util.Objects.requireNonNull;

import dev.tidemark.land.iceberg.IcebergSettings;
import dev.tidemark.settings.Settings;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

final class LandCommand extends BaseCommand {
    private final Set<String> flagsOfTables = new HashSet<>();
    private final LandFolder folder = new LandFolder();
    private final Watch watch = new Watch();
    private final SourceFlags sourceFlags = new SourceFlags();
    private final ReadFlags readFlags = new ReadFlags();

    @Override
    void declare(Syntax syntax) {
        syntax.describe(
                "Write JSON to Parquet files or an Iceberg table, and lose no value.",
                "  tidemark land events.ndjson.gz --to events",
                "  tidemark land --hint '$.at=timestamp' logs/ --to s3://lake/logs",
                "  tidemark land --once examples/shop --table shop.orders",
                "  tidemark land --bootstrap-servers localhost:9092 --topic orders --table shop.orders");
        folder.declare(syntax);
        List<String> flagsOfFolders = syntax.declared();
        syntax.setting("--table", "DB.NAME", "land.table", "An Iceberg table, to follow the input into.");
        syntax.setting(
                "--warehouse",
                "FOLDER",
                "iceberg.warehouse",
                "Where --table keeps its catalog and tables (default: warehouse).");
        watch.declare(syntax);
        flagsOfTables.addAll(syntax.declared());
        flagsOfTables.removeAll(flagsOfFolders);
        // --to always stops at the end, so saying so does no harm.
        flagsOfTables.remove("--once");
        sourceFlags.declare(syntax);
        sourceFlags.declareRegistry(syntax);
        readFlags.declare(syntax);
    }

    @Override
    void addFlags(Flags flags) {
        if (folder.isChosen()) {
            refuseFlagsOfTables();
        } else if (folder.rejects != null) {
            throw new WrongCallException(
                    "--rejects is for --to; a table's rejected records go to the table NAME_rejected");
        }
    }

    private void refuseFlagsOfTables() {
        syntax().given().stream().filter(flagsOfTables::contains).findFirst().ifPresent(flag -> {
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
