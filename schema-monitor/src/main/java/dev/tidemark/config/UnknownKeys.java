package dev.tidemark.config;

import dev.tidemark.settings.Setting;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Refuses, or warns about, config keys that name no setting. */
public final class UnknownKeys {
    /**
     * Identifies a config file written for Schema Inferer. Unknown keys in such a file were meant for that tool's Kafka
     * reader, so they only get a warning.
     */
    private static final String INFERER_KEY = "metadata.broker.list";

    private UnknownKeys() {}

    /**
     * Returns a warning for each unknown key of the environment, or of a config file of Schema Inferer.
     *
     * @param fromFile those of the settings that came from the config file
     * @throws SettingException for a wrong value or any other unknown key
     */
    public static List<String> check(Settings settings, Settings fromFile, List<Setting<?>> known) {
        List<String> warnings = new ArrayList<>();
        for (String key : settings.check(known)) {
            List<String> keys = known.stream()
                    .flatMap(setting -> Stream.concat(Stream.of(setting.key()), setting.alias().stream()))
                    .toList();
            String nearest = "the nearest is " + Suggestions.nearest(key, keys).orElseThrow();
            boolean ofInferer = fromFile.keys().containsAll(List.of(INFERER_KEY, key));
            if (!ofInferer && !Environment.isOriginOf(settings, key)) {
                throw new SettingException("Unknown setting " + settings.place(key) + "; " + nearest);
            }
            warnings.add(settings.place(key) + " has no effect: it is not a setting of Tidemark (" + nearest + ")");
        }
        return warnings;
    }

    /** Throws {@link SettingException} for a wrong value or an unknown key. */
    public static void refuse(Settings settings, List<Setting<?>> known) {
        check(settings, Settings.defaults(), known);
    }
}
