package dev.tidemark.cli;

import dev.tidemark.registry.client.RegistryClientSettings;
import dev.tidemark.serde.MessageUpcaster;
import dev.tidemark.settings.Settings;
import dev.tidemark.upcast.Chain;
import dev.tidemark.upcast.ChainException;
import dev.tidemark.upcast.Upcaster;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which chain to use, and the version to convert to. */
final class ChainFlags {
    int version;

    @Nullable
    Path file;

    private @Nullable String registry;

    @Nullable
    String subject;

    void declare(Syntax syntax) {
        syntax.requiredFlag("--to", "N", Integer.class, "The version to convert to.", value -> version = value);
        syntax.flag("--chain", "FILE", Path.class, "The chain (docs/upcasting.md).", value -> file = value);
        syntax.flag(
                "--registry",
                "URL",
                String.class,
                "The registry that knows the schemas' ids and, without --chain, has the chain.",
                value -> registry = value);
        syntax.flag(
                "--subject",
                "SUBJECT",
                String.class,
                "The subject in the registry (default: the chain's, or <topic>-value).",
                value -> subject = value);
        syntax.settings(this::addTo);
    }

    private void addTo(Flags flags) {
        if (version < 0) {
            throw new WrongCallException("--to cannot be negative");
        }
        flags.set(RegistryClientSettings.URL.key(), "--registry", registry);
    }

    /** Returns the upcaster of the {@code --chain} file, or null if there is none or the flags ask for a registry. */
    @Nullable
    Upcaster alone() {
        try {
            return file == null || registry != null || subject != null
                    ? null
                    : Chain.read(file).to(version);
        } catch (ChainException e) {
            throw new WrongCallException(String.valueOf(e.getMessage()));
        }
    }

    boolean usesRegistry(Settings settings) {
        return settings.find(RegistryClientSettings.URL).isPresent();
    }

    MessageUpcaster forMessages(Settings settings) {
        if (!usesRegistry(settings) && (file == null || subject != null)) {
            throw new WrongCallException(
                    file == null ? "Give --chain FILE, or --registry URL" : "--subject needs --registry URL");
        }
        Map<String, Object> config = new HashMap<>(Map.of("upcast.value.version", version));
        RegistryClientSettings.all()
                .forEach(setting -> settings.find(setting).ifPresent(value -> config.put(setting.key(), value)));
        config.put("upcast.value.chain.file", file == null ? "" : file.toString());
        config.put("upcast.value.subject", subject == null ? "" : subject);
        return MessageUpcaster.of(config, false);
    }
}
