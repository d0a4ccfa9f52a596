package dev.tidemark.cli;

import dev.tidemark.export.Export;
import dev.tidemark.export.Warning;
import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.note.TopicNotes;
import dev.tidemark.publish.hive.HiveExport;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.server.TidemarkServer;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.text.JsonText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Starts the server of {@code serve} and of {@code watch --port}. A command that serves nothing never loads this. */
final class Servers {
    private Servers() {}

    static TidemarkServer start(
            SchemaStore store, @Nullable SchemaMonitor monitor, Settings settings, Terminal terminal) {
        TidemarkServer.Builder builder = TidemarkServer.builder(store)
                .settings(settings)
                .format("hive", version -> hive(store, version, settings));
        TidemarkServer server = (monitor == null ? builder : builder.monitor(monitor)).start();
        terminal.note("Listening on " + server.uri());
        return server;
    }

    private static Export hive(SchemaStore store, SchemaVersion version, Settings settings) {
        try {
            return HiveExport.export(
                    version.schema(),
                    version.topic(),
                    TopicNotes.of(store, version.topic()).read(),
                    TableFlags.storageOf(store, version),
                    TableFlags.withCrawled(settings, store, version.topic(), SqlEngine.HIVE));
        } catch (SettingException noTable) {
            String reason = JsonText.printable(String.valueOf(noTable.getMessage()));
            return new Export("-- " + reason + "\n", List.of(new Warning(SchemaPath.root(), reason)));
        }
    }
}
