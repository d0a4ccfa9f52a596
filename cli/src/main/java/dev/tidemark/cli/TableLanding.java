package dev.tidemark.cli;

import dev.tidemark.files.FileSource;
import dev.tidemark.lake.LandedTable;
import dev.tidemark.land.iceberg.IcebergSettings;
import dev.tidemark.land.iceberg.IcebergSink;
import dev.tidemark.land.iceberg.Landed;
import dev.tidemark.monitor.RecordSink;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.Settings;
import java.util.Map;

/** Runs {@code land --table}, and says what each commit has added. */
final class TableLanding implements IcebergSink.Listener {
    private final Terminal terminal;
    private final String table;
    private final boolean once;
    private Map<SchemaPath, Long> rescued = Map.of();
    private long rows;
    private long rejected;

    private TableLanding(Terminal terminal, String table, boolean once) {
        this.terminal = terminal;
        this.table = table;
        this.once = once;
    }

    static int run(TidemarkCommand root, Watch watch, SourceFlags sourceFlags, ReadFlags readFlags, Settings given)
            throws InterruptedException {
        boolean finite = watch.once && sourceFlags.readsFiles();
        Settings settings = finite && given.find(IcebergSettings.PARTITION).isEmpty()
                ? given.with(IcebergSettings.PARTITION.key(), "none")
                : given;
        RecordSource source = OutputExclusions.leaveOut(sourceFlags, settings);
        if (source instanceof FileSource files) {
            IcebergSettings.warehouse(settings).ifPresent(files::excluding);
        }
        TableLanding report = new TableLanding(root.terminal(), settings.get(IcebergSettings.TABLE), watch.once);
        int code = watch.run(root, source, settings, (monitor, until) -> {
            try (IcebergSink sink = IcebergSink.open(settings, monitor.store(), report)) {
                ((RecordSink.Feed) source).watch(monitor, sink, until);
            }
        });
        report.finish();
        return Math.max(code, readFlags.exitCode(source.summary()));
    }

    @Override
    public synchronized void committed(Landed landed) {
        rows += landed.rows();
        rejected += landed.rejected();
        rescued = LandedTable.sumRescued(rescued, landed.rescued());
        if (!once && landed.rows() + landed.rejected() > 0) {
            terminal.note("Committed " + describe(landed.rows(), landed.rejected()));
        }
    }

    @Override
    public void warn(String sentence) {
        terminal.warn(sentence);
    }

    private String describe(long added, long refused) {
        return Words.count(added, "row") + " to " + table
                + (refused == 0 ? "" : ", and " + Words.count(refused, "record") + " to " + table + "_rejected");
    }

    private synchronized void finish() {
        LandFolder.reportRescued(rescued, terminal);
        terminal.note("Added " + describe(rows, rejected));
    }
}
