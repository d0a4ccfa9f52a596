package dev.tidemark.monitor.internal.detect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.alert.AlertKind;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.profile.WitnessOptions;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.schema.Witness;
import dev.tidemark.settings.Setting;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.JsonText;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings of alerts.
 *
 * @param senderFields those that say who sent a record, where a new value is no incident
 * @param producerKeys where a witness names its producer
 * @param reading how samples are scanned
 */
public record AlertOptions(
        Set<AlertKind> kinds,
        int leastRecords,
        int clearRecords,
        int mostProducers,
        Set<SchemaPath> senderFields,
        List<String> producerKeys,
        boolean showsValues,
        String secret,
        String serverUrl,
        ReadOptions reading) {
    private static final Setting<Set<AlertKind>> KINDS = Setting.of(
                    "alert.kinds",
                    "all, none or a comma-separated list",
                    AlertOptions::parseKinds,
                    "The kinds of [alert](alerts.md) to raise.")
            .withDefault("all");
    private static final Setting<Integer> LEAST_RECORDS = Setting.integer(
                    "alert.min.records",
                    10,
                    Integer.MAX_VALUE,
                    "The least history that an alert is judged on, and the shortest absence of a field that is one."
                            + " Raise it for a stream that comes in long bursts. A slow producer is judged on as little as an eighth of it.")
            .withDefault("200");
    private static final Setting<Integer> CLEAR_RECORDS = Setting.integer(
                    "alert.clear.records",
                    1,
                    Integer.MAX_VALUE,
                    "The least number of clean records that clears an alert about a contract, a limit, a new value or personal data.")
            .withDefault("1000");

    static final Setting<Integer> MOST_PRODUCERS = Setting.integer(
                    "limit.producers",
                    1,
                    1000,
                    "The most producers of a topic that are told apart. The others are judged together.")
            .withDefault("100");
    private static final Setting<Boolean> SHOW_VALUES = Setting.flag(
                    "alert.show.values",
                    "Whether a `NEW_VALUE` alert quotes the value, which is then stored and published.")
            .withDefault("false");
    private static final Setting<String> SECRET = Setting.text(
            "alert.fingerprint.secret",
            "Keys the fingerprints of values, so that even a reader of the store cannot test a guess. Changing it restarts their learning.");
    private static final Setting<String> SERVER_URL = Setting.of(
            "alert.link.url",
            "an http or https URL",
            AlertOptions::parseUrl,
            "Where people reach the web catalog, as in `https://tidemark.example.com`. Alerts then link to their incident's page.");

    public static List<Setting<?>> settings() {
        return List.of(KINDS, LEAST_RECORDS, CLEAR_RECORDS, MOST_PRODUCERS, SHOW_VALUES, SECRET, SERVER_URL);
    }

    public static AlertOptions of(Settings settings) {
        Optional<SchemaPath> field = settings.find(WitnessOptions.PRODUCER_FIELD);
        return new AlertOptions(
                settings.get(KINDS),
                settings.get(LEAST_RECORDS),
                settings.get(CLEAR_RECORDS),
                settings.get(MOST_PRODUCERS),
                Stream.concat(
                                field.stream(),
                                Stream.ofNullable(WitnessOptions.of(settings).field()))
                        .collect(Collectors.toSet()),
                Stream.concat(
                                settings.find(WitnessOptions.PRODUCER_HEADER).map(name -> "header." + name).stream(),
                                field.map(SchemaPath::toString).stream())
                        .toList(),
                settings.get(SHOW_VALUES),
                settings.find(SECRET).orElse(""),
                settings.find(SERVER_URL).orElse(""),
                ReadOptions.ofPlainRecords(settings));
    }

    boolean hasProducers() {
        return !producerKeys.isEmpty();
    }

    String producerOf(Witness witness) {
        return producerKeys.stream()
                .map(witness.sender()::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("");
    }

    /** Returns the address of an incident's page, but for the incident's number at its end. */
    @Nullable
    String linkToIncidentsOf(String topic) {
        return serverUrl.isEmpty()
                ? null
                : serverUrl + "/#/incident/" + URLEncoder.encode(topic, UTF_8).replace("+", "%20") + "/";
    }

    private static String parseUrl(String text) {
        if (!text.matches("https?://[^\\s#?|<>]+")) {
            throw new IllegalArgumentException();
        }
        return text.replaceFirst("/+$", "");
    }

    private static Set<AlertKind> parseKinds(String text) {
        if (text.equalsIgnoreCase("all")) {
            return EnumSet.allOf(AlertKind.class);
        }
        return text.equalsIgnoreCase("none")
                ? Set.of()
                : Arrays.stream(text.split(",")).map(AlertOptions::parseKind).collect(Collectors.toSet());
    }

    private static AlertKind parseKind(String name) {
        return Arrays.stream(AlertKind.values())
                .filter(kind -> kind.name().equalsIgnoreCase(name.strip()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("unknown kind " + JsonText.quote(name)
                        + "; give all, none, or some of " + Arrays.toString(AlertKind.values())));
    }
}
