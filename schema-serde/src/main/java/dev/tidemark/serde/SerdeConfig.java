package dev.tidemark.serde;

import dev.tidemark.language.JacksonMessages;
import dev.tidemark.registry.client.RegistryClientSettings;
import dev.tidemark.settings.Setting;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.Failures;
import dev.tidemark.text.JsonText;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.config.types.Password;

/**
 * The serializers' part of a Kafka client's configuration. The keys are those of Confluent's serializers wherever those
 * have one. In a key, {@code SIDE} stands for {@code key} or {@code value}.
 */
final class SerdeConfig {
    private static final String NO_CONTEXT = "io.confluent.kafka.serializers.context.NullContextNameStrategy";

    private final Map<String, ?> configs;
    private final String side;

    SerdeConfig(Map<String, ?> configs, boolean isKey) {
        this.configs = configs;
        side = isKey ? "key" : "value";
        // Refuse unsupported credential sources now. Ignoring them would cause an obscure failure later.
        only("basic.auth.credentials.source", "URL", "USER_INFO");
        // Ignoring a strategy would put schemas in the wrong context.
        if (!text("context.name.strategy").orElse(NO_CONTEXT).strip().equals(NO_CONTEXT)) {
            throw new SettingException("context.name.strategy is not supported; end " + RegistryClientSettings.URL.key()
                    + " with /contexts/.NAME instead");
        }
    }

    String side() {
        return side;
    }

    /** Returns the settings of the registry's client. Each may also have {@code schema.registry.} in front. */
    Settings clientSettings() {
        Settings settings = Settings.defaults();
        for (Setting<?> setting : RegistryClientSettings.all()) {
            String text = text("schema.registry." + setting.key())
                    .or(() -> text(setting.key()))
                    .orElse("");
            settings = settings.with(setting.key(), text);
        }
        return settings;
    }

    SubjectStrategy strategy() {
        return get(Setting.of(
                        key("SIDE.subject.name.strategy"), "topic, record or topic-record", SubjectStrategy::parse, "")
                .withDefault("topic"));
    }

    boolean flag(String key, boolean usual) {
        return get(Setting.flag(key, "").withDefault(String.valueOf(usual)));
    }

    /** Returns an integer setting, or -1 if it is not set. */
    int number(String key) {
        return get(Setting.integer(key, -1, Integer.MAX_VALUE, "").withDefault("-1"));
    }

    /**
     * Returns which of some words a setting is, by default the first. The name of Confluent's class counts as the word,
     * which stands between {@code prefix} and {@code suffix} there.
     */
    String choice(String key, String prefix, String suffix, String... words) {
        Function<String, String> parser = text -> Stream.of(words)
                .filter(word -> word.equalsIgnoreCase(text) || text.equalsIgnoreCase(prefix + word + suffix))
                .findFirst()
                .orElseThrow(IllegalArgumentException::new);
        return get(Setting.of(key(key), String.join(" or ", words), parser, "").withDefault(words[0]));
    }

    /** Returns a setting that is a map, or text such as {@code a=1,b=2}. */
    Map<String, String> pairs(String key) {
        Map<String, String> pairs = new LinkedHashMap<>();
        if (configs.get(key) instanceof Map<?, ?> given) {
            given.forEach((name, value) -> pairs.put(String.valueOf(name), String.valueOf(value)));
            return pairs;
        }
        for (String pair : get(Setting.list(key, ""))) {
            int equals = pair.indexOf('=');
            if (equals <= 0) {
                throw new SettingException("Wrong value for " + key + ": it must be KEY=VALUE, or several with commas");
            }
            pairs.put(
                    pair.substring(0, equals).strip(),
                    pair.substring(equals + 1).strip());
        }
        return pairs;
    }

    Optional<String> text(String key) {
        Object value = configs.get(key(key));
        if (value instanceof Password password) {
            value = password.value();
        } else if (value instanceof Class<?> type) {
            value = type.getName();
        } else if (value instanceof Collection<?> items) {
            value = items.stream().map(String::valueOf).collect(Collectors.joining(","));
        }
        return Optional.ofNullable(value).map(Object::toString).filter(text -> !text.isEmpty());
    }

    /** Parses a setting's text, and names the setting if that fails. */
    <T> Optional<T> parsed(String key, Function<String, T> parser) {
        try {
            return text(key).map(parser);
        } catch (RuntimeException e) {
            throw new SettingException(
                    "Wrong value for " + key(key) + ": " + JacksonMessages.tidy(Failures.describe(e)));
        }
    }

    Optional<Class<?>> type(String key) {
        return configs.get(key(key)) instanceof Class<?> type ? Optional.of(type) : parsed(key, SerdeConfig::load);
    }

    String key(String pattern) {
        return pattern.replace("SIDE", side);
    }

    /** Throws unless the optional jars for Protobuf are there. Without this, the failure would name some inner class. */
    static void requireProtobuf() {
        if (SerdeConfig.class.getResource("/dev/tidemark/protobuf/ProtobufDocument.class") == null) {
            throw new SettingException("Protobuf needs dev.tidemark:schema-protobuf on the class path");
        }
    }

    /** Finds a class without running any of its code. */
    static Class<?> load(String name) {
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        try {
            return Class.forName(name.strip(), false, context == null ? SerdeConfig.class.getClassLoader() : context);
        } catch (ClassNotFoundException e) {
            throw new IllegalArgumentException("there is no class " + JsonText.printable(name), e);
        }
    }

    private <T> T get(Setting<T> setting) {
        return Settings.defaults()
                .with(setting.key(), text(setting.key()).orElse("").strip())
                .get(setting);
    }

    private void only(String key, String... supported) {
        for (String spelling : List.of(key, "schema.registry." + key)) {
            if (!List.of(supported).contains(text(spelling).orElse(supported[0]))) {
                throw new SettingException(
                        "Wrong value for " + spelling + ": it must be " + String.join(" or ", supported));
            }
        }
    }
}
