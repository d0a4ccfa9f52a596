package dev.tidemark.store.file;

import dev.tidemark.settings.Setting;
import dev.tidemark.settings.SettingException;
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
        refuseOtherAddress(settings);
        return FileStore.open(settings.get(DIR));
    }

    /** This store is the default. History that was meant for a server would go to a folder, and end with its container. */
    private static void refuseOtherAddress(Settings settings) {
        for (String key : settings.keys()) {
            if (key.startsWith("store.")
                    && (key.endsWith(".url") || key.endsWith(".connect"))
                    && !isSet(settings, TYPE.key())
                    && isSet(settings, key)) {
                throw new SettingException(settings.place(key) + " needs " + TYPE.key()
                        + ", such as POSTGRES or ZOOKEEPER. To keep history in a folder all the same, set it to FILE");
            }
        }
    }

    private static boolean isSet(Settings settings, String key) {
        return settings.find(Setting.text(key, "")).isPresent();
    }
}
