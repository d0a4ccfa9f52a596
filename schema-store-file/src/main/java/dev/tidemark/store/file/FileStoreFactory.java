package dev.tidemark.store.file;

import dev.tidemark.settings.Setting;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.StoreFactory;
import java.nio.file.Path;
import java.util.List;

/** Opens a {@link FileStore} for {@code store.type=FILE}. */
public final class FileStoreFactory implements StoreFactory {
    public static final Setting<Path> DIR = Setting.<Path>of(
                    "store.file.dir",
                    "a folder",
                    Path::of,
                    "The folder of the `FILE` store. It is created by the first write, and processes on one machine can share it.")
            .withDefault(".tidemark");

    @Override
    public String name() {
        return "FILE";
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(DIR);
    }

    @Override
    public SchemaStore open(Settings settings) {
        return FileStore.open(settings.get(DIR));
    }
}
