package dev.tidemark.land.iceberg;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import org.apache.iceberg.TableOperations;

/** The file that names a local table's newest metadata, for readers that open its folder without the catalog, as DuckDB's can. */
final class VersionHint {
    private VersionHint() {}

    /** Brings the hint up to date, and may refresh the table. */
    static void update(TableOperations table) {
        if (!(table.io() instanceof LocalFileIO)) {
            return;
        }
        String location = table.current().metadataFileLocation();
        // A rival may have written a newer hint just before this one, so the catalog is asked again after each write.
        while (write(LocalFileIO.pathOf(location))) {
            location = table.refresh().metadataFileLocation();
        }
    }

    /** Returns false if the hint names this file already. */
    private static boolean write(Path metadata) {
        Path hint = metadata.resolveSibling("version-hint.text");
        String version = metadata.getFileName().toString().replace(".metadata.json", "");
        try {
            if (Files.exists(hint) && Files.readString(hint).equals(version)) {
                return false;
            }
            Path draft = Files.writeString(metadata.resolveSibling(".version-hint-" + UUID.randomUUID()), version);
            Files.move(draft, hint, StandardCopyOption.ATOMIC_MOVE);
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
