package dev.tidemark.cli;

import dev.tidemark.config.Assignments;
import dev.tidemark.settings.Settings;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns flags into settings. Each setting remembers the flag that set it, so that an error can name the flag. */
final class Flags {
    /** psql's {@code host=H password=P}, and {@code USER@HOST:PORT/DB}. As a folder, either could show a password. */
    private static final String DATABASE_WITHOUT_SCHEME = "\\w+=\\S* +\\w+=.*|[^/]+@[^/]+:\\d+/.*";

    private Settings settings;

    Flags(Settings base) {
        this.settings = base;
    }

    Settings settings() {
        return settings;
    }

    /** Sets a key if the flag was given. */
    void set(String key, String flag, @Nullable Object value) {
        if (value != null) {
            if (value.toString().isEmpty()) {
                throw new WrongCallException(flag + " needs a value that is not empty");
            }
            settings = settings.with(key, value.toString(), flag);
        }
    }

    void assign(String assignment) {
        settings = Assignments.apply(settings, assignment);
    }

    /** Sets the store from its address: a folder, {@code postgresql://…}, {@code zk://HOST:PORT/ROOT} or {@code memory}. */
    void store(String flag, @Nullable String address) {
        if (address == null) {
            return;
        }
        Matcher zooKeeper = Pattern.compile("zk://([^/]+)(/.*?)/?").matcher(address);
        if (address.equals("memory")) {
            set("store.type", flag, "HASH");
        } else if (address.startsWith("postgresql://") || address.startsWith("postgres://")) {
            set("store.type", flag, "POSTGRES");
            set("store.postgres.url", flag, address);
        } else if (zooKeeper.matches()) {
            set("store.type", flag, "ZOOKEEPER");
            set("store.zk.connect", flag, zooKeeper.group(1));
            set("store.zk.root", flag, zooKeeper.group(2));
        } else if (address.contains("://") || address.matches(DATABASE_WITHOUT_SCHEME)) {
            throw new WrongCallException(
                    flag + " takes a folder, postgresql://USER@HOST:PORT/DB, zk://HOST:PORT/ROOT or memory");
        } else {
            set("store.type", flag, "FILE");
            set("store.file.dir", flag, address);
        }
    }
}
