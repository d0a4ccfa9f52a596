package dev.tidemark.cli;

import static dev.tidemark.cli.Shop.DAY;
import static dev.tidemark.cli.Shop.HOUR;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.alert.Alert;
import dev.tidemark.alert.AlertKind;
import dev.tidemark.history.AlertHistory;
import dev.tidemark.history.Incident;
import dev.tidemark.history.ProducerHistory;
import dev.tidemark.history.TopicHistory;
import dev.tidemark.note.Note;
import dev.tidemark.note.TopicNotes;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.Document;
import dev.tidemark.store.SchemaStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.InflaterInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Alerts on files whose records have times and producers. */
class TimedAlertsTest {
    private static final EventLog MONTH = Shop.of(24, 1);
    private static final EventLog DAYS = Shop.of(5, 2);

    @TempDir
    Path folder;

    private final Random random = new Random(7);
    private int files;

    private List<String> told(EventLog log) throws IOException {
        return Shop.told(log.watch(folder));
    }

    private List<Alert> watch(EventLog log, SchemaStore store, Settings settings) throws IOException {
        return log.watch(folder.resolve(files++ + ".ndjson"), store, settings);
    }

    @Test
    void nightsWeekendsAndANightlyJobAreNoIncidents() throws IOException {
        assertThat(told(MONTH)).isEmpty();
    }

    @Test
    void norIsSummerTime() throws IOException {
        assertThat(told(Shop.edit(
                        MONTH,
                        "*",
                        13 * DAY,
                        99 * DAY,
                        record -> record.put(
                                "at",
                                Instant.ofEpochMilli(MONTH.timeOf(record) + HOUR)
                                        .toString()))))
                .isEmpty();
    }

    @Test
    void aFewWrongClocksMoveNothing() throws IOException {
        List<Long> errors = List.of(-50 * 365 * DAY, -3 * DAY, 6 * HOUR, 9 * DAY, 80 * 365 * DAY);
        EventLog stopped = Shop.edit(MONTH, "till", 15 * DAY, 16 * DAY, record -> null);
        EventLog wrong = Shop.edit(
                stopped,
                "*",
                0,
                99 * DAY,
                record -> random.nextInt(200) > 0
                        ? record
                        : record.put(
                                "at",
                                Instant.ofEpochMilli(MONTH.timeOf(record) + errors.get(random.nextInt(5)))
                                        .toString()));

        assertThat(told(wrong)).containsExactly("raised PRODUCER_SILENT till", "cleared PRODUCER_SILENT till");
    }

    @Test
    void aJobThatMissesItsNightIsSilent() throws IOException {
        assertThat(told(Shop.edit(MONTH, "nightly", 16 * DAY, 17 * DAY, record -> null)))
                .containsExactly("raised PRODUCER_SILENT nightly", "cleared PRODUCER_SILENT nightly");
    }

    @Test
    void aSilentTopicIsOneIncident() throws IOException {
        List<Alert> alerts = Shop.edit(MONTH, "*", 15 * DAY + 9 * HOUR, 16 * DAY + 15 * HOUR, record -> null)
                .watch(folder);

        assertThat(Shop.told(alerts)).containsExactly("raised TOPIC_SILENT", "cleared TOPIC_SILENT");
        assertThat(alerts.get(0).since()).isBetween("2025-01-21T08:50:00Z", "2025-01-21T09:00:00Z");
        assertThat(alerts.get(0).time()).isBetween("2025-01-21T09:30:00Z", "2025-01-21T12:00:00Z");
    }

    @ParameterizedTest
    @EnumSource(TimedIncident.Type.class)
    void aPlantedIncidentIsFoundOnce(TimedIncident.Type type) throws IOException {
        TimedIncident incident = TimedIncident.of(type, MONTH, Shop.START + 14 * DAY, Shop.START + 17 * DAY, random)
                .orElseThrow();
        List<Alert> alerts = incident.log().watch(folder);

        assertThat(incident.isFoundBy(TimedIncident.beyond(alerts, List.of())))
                .as("%s: %s", incident, alerts)
                .isTrue();
        assertThat(alerts).as("%s is cleared", incident).hasSize(2);
    }

    @Test
    void aBacklogGivesTheAlertsOfARunEachHalfDay() throws IOException {
        EventLog log = Shop.edit(MONTH, "web", 14 * DAY + 10 * HOUR, 15 * DAY, record -> null);
        log = Shop.edit(
                log,
                "till",
                16 * DAY + 8 * HOUR,
                16 * DAY + 15 * HOUR,
                record -> record.put("total", record.get("total").asDouble() * 100));
        log = Shop.edit(log, "*", 17 * DAY + 6 * HOUR, 19 * DAY, record -> random.nextInt(5) == 0 ? record : null);
        List<Alert> live = new ArrayList<>();
        try (SchemaStore store = SchemaStore.open(log.settings())) {
            for (long from = Shop.START; from < log.end(); from += 12 * HOUR) {
                live.addAll(watch(log.between(from, from + 12 * HOUR), store, log.settings()));
            }
        }
        List<Alert> backlog = log.watch(folder);

        assertThat(Shop.told(backlog))
                .isEqualTo(Shop.told(live))
                .containsExactly(
                        "raised PRODUCER_SILENT web", "cleared PRODUCER_SILENT web",
                        "raised VALUE_SHIFT $.total till", "cleared VALUE_SHIFT $.total till",
                        "raised VOLUME_SHIFT", "cleared VOLUME_SHIFT");
        assertThat(backlog)
                .map(Alert::since)
                .isEqualTo(live.stream().map(Alert::since).toList());
    }

    @Test
    void filesThatEachSpanTheMonthAreJudgedTogether() throws IOException {
        EventLog log = Shop.edit(MONTH, "web", 15 * DAY, 16 * DAY, record -> null);
        List<ObjectNode> byApp = log.records().stream()
                .sorted(Comparator.comparing(log::producerOf))
                .toList();

        assertThat(told(log.with(byApp))).containsExactly("raised PRODUCER_SILENT web", "cleared PRODUCER_SILENT web");
    }

    @Test
    void aSecondProducerGetsItsOwnAlertAndAllTogetherShareOne() throws IOException {
        EventLog first = Shop.edit(DAYS, "web", 3 * DAY, 9 * DAY, record -> record.without("total"));

        assertThat(told(Shop.edit(first, "till", 4 * DAY, 9 * DAY, record -> record.without("total"))))
                .containsExactly("raised FIELD_ABSENT $.total web", "raised FIELD_ABSENT $.total till");
        assertThat(told(Shop.edit(DAYS, "*", 3 * DAY + 9 * HOUR, 9 * DAY, record -> record.without("total"))))
                .containsExactly("raised FIELD_ABSENT $.total");
    }

    @ParameterizedTest
    @CsvSource({"FIELD_ABSENT,false", "FIELD_ABSENT,true", "NULL_JUMP,false", "NULL_JUMP,true"})
    void inABacklogAnIncidentOffersToRevertOnlyItsOwnChange(AlertKind kind, boolean earlierLapse) throws IOException {
        UnaryOperator<ObjectNode> lapse =
                record -> kind == AlertKind.NULL_JUMP ? record.putNull("total") : record.without("total");
        EventLog log = Shop.edit(DAYS, "web", 3 * DAY + 9 * HOUR, 9 * DAY, lapse);
        List<ObjectNode> records = new ArrayList<>(log.records());
        int fifth = records.size() / 5;
        if (earlierLapse) {
            records.set(fifth, lapse.apply(records.get(fifth).deepCopy()));
        }
        try (SchemaStore store = SchemaStore.open(log.settings())) {
            watch(log.with(records.subList(0, fifth)), store, log.settings());
            watch(log.with(records.subList(fifth, 2 * fifth)), store, log.settings());
            watch(log.with(records.subList(2 * fifth, records.size())), store, log.settings());
            Incident incident = AlertHistory.read(store, "events").incident(1).orElseThrow();
            TopicHistory history =
                    new TopicHistory(store, store.current("events").orElseThrow());

            assertThat(incident.raised().kind()).isEqualTo(kind);
            assertThat(history.versionBefore(incident))
                    .isEqualTo(earlierLapse ? OptionalInt.empty() : OptionalInt.of(1));
        }
    }

    @Test
    void aReleaseUnderANewNameIsHeldToWhatTheOthersSend() throws IOException {
        assertThat(told(Shop.edit(
                        DAYS,
                        "till",
                        3 * DAY,
                        9 * DAY,
                        record -> record.put("app", "till-2").without("total"))))
                .containsExactly("raised FIELD_ABSENT $.total till-2");
    }

    @Test
    void aNumberThatHasAlwaysBeenZeroDoesNotTripUpANewProducer() throws IOException {
        EventLog zeros = Shop.edit(DAYS, "*", 0, 9 * DAY, record -> record.put("discount", 0));

        assertThat(told(Shop.edit(zeros, "till", 3 * DAY, 9 * DAY, record -> record.put("app", "till-2"))))
                .isEmpty();
    }

    @Test
    void aReleaseUnderANewNameIsHeldToTheOthersValues() throws IOException {
        assertThat(told(Shop.edit(
                        DAYS,
                        "till",
                        3 * DAY,
                        9 * DAY,
                        record -> record.put("app", "till-2")
                                .put("status", "lost")
                                .put("total", 250_000))))
                .containsExactlyInAnyOrder(
                        "raised NEW_VALUE $.status till-2",
                        "cleared NEW_VALUE $.status till-2",
                        "raised VALUE_SHIFT $.total till-2");
    }

    @Test
    void amountsThatTurnToZeroHaveShifted() throws IOException {
        assertThat(told(Shop.edit(DAYS, "web", 3 * DAY, 9 * DAY, record -> record.put("total", 0))))
                .containsExactly("raised VALUE_SHIFT $.total web");
    }

    @Test
    void theKeysOfAMapCanBePersonalData() throws IOException {
        EventLog log = Shop.edit(DAYS, "*", 0, 9 * DAY, record -> {
            boolean leaks = DAYS.timeOf(record) > Shop.START + 3 * DAY
                    && DAYS.producerOf(record).equals("web");
            record.putObject("carts").put(random.nextInt(1_000_000) + (leaks ? "@example.org" : ""), 1);
            return record;
        });
        assertThat(told(log)).containsExactly("raised PERSONAL_DATA $.carts web");
    }

    @Test
    void oldRecordsThatAreSentAgainUnlearnNothing() throws IOException {
        EventLog log = Shop.edit(MONTH, "web", 16 * DAY, 17 * DAY, record -> null);
        try (SchemaStore store = SchemaStore.open(log.settings())) {
            watch(log.between(Shop.START, Shop.START + 15 * DAY), store, log.settings());
            watch(log.between(Shop.START, Shop.START + 4 * DAY), store, log.settings());

            assertThat(Shop.told(watch(log.between(Shop.START + 15 * DAY, log.end()), store, log.settings())))
                    .containsExactly("raised PRODUCER_SILENT web", "cleared PRODUCER_SILENT web");
        }
    }

    @Test
    void aBusyTopicIsSilentAsSoonInABacklogAsLive() throws IOException {
        List<ObjectNode> records = LongStream.range(0, 3 * 3600)
                .filter(second -> second < 1800 || second > 9000)
                .mapToObj(second -> Shop.order(Shop.START + 1000 * second, "web", random))
                .toList();
        List<Alert> alerts = DAYS.with(records).watch(folder);

        assertThat(Shop.told(alerts)).containsExactly("raised TOPIC_SILENT", "cleared TOPIC_SILENT");
        assertThat(alerts.get(0).time()).isEqualTo("2025-01-06T00:31:40Z");
    }

    @Test
    void anEmptyRecordHidesNoPartialDrop() throws IOException {
        List<ObjectNode> records =
                new ArrayList<>(Shop.edit(DAYS, "web", 3 * DAY, 9 * DAY, record -> record.without("total"))
                        .records());
        records.add(100, EventLog.JSON.createObjectNode());

        assertThat(told(new EventLog(records, "at", ""))).containsExactly("raised FIELD_ABSENT $.total");
    }

    @Test
    void recordsWithoutTheirTimeAreNoSilence() throws IOException {
        assertThat(told(Shop.edit(MONTH, "*", 15 * DAY + 9 * HOUR, 16 * DAY, record -> record.put("at", "21.01.2025"))))
                .containsExactly("raised FORMAT_CHANGED $.at", "cleared FORMAT_CHANGED $.at");
    }

    @Test
    void producersPastTheLimitAreJudgedTogether() throws IOException {
        Settings settings = DAYS.settings().with("limit.producers", "2");
        try (SchemaStore store = SchemaStore.open(settings)) {
            assertThat(Shop.told(watch(DAYS, store, settings))).containsExactly("raised LIMIT_REACHED");
            assertThat(ProducerHistory.read(store, "events").producers()).hasSize(3);
        }
    }

    @Test
    void anAlertNamesItsOwnersAndItsPage() throws IOException {
        Settings settings = DAYS.settings().with("alert.link.url", "https://tidemark.example/");
        try (SchemaStore store = SchemaStore.open(settings)) {
            watch(DAYS.between(Shop.START, Shop.START + 3 * DAY), store, settings);
            TopicNotes.of(store, "events").put(SchemaPath.root(), new Note("", List.of("shop"), List.of()));
            TopicNotes.of(store, "events")
                    .put(SchemaPath.parse("$.total"), new Note("", List.of("billing"), List.of()));
            EventLog later = Shop.edit(
                    DAYS.between(Shop.START + 3 * DAY, DAYS.end()),
                    "web",
                    0,
                    9 * DAY,
                    record -> record.putNull("total").put("status", 7));

            assertThat(watch(later, store, settings))
                    .extracting(Alert::kind, Alert::owners, Alert::link)
                    .containsExactlyInAnyOrder(
                            tuple(
                                    AlertKind.NULL_JUMP,
                                    List.of("billing"),
                                    "https://tidemark.example/#/incident/events/2"),
                            tuple(AlertKind.CONFLICT, List.of("shop"), "https://tidemark.example/#/incident/events/1"));
        }
    }

    @Test
    void aStoreWithoutValuesLearnsInSilence() throws IOException {
        EventLog withAddresses =
                Shop.edit(DAYS, "nightly", 0, 9 * DAY, record -> record.put("contact", "pat@example.org"));
        try (SchemaStore store = SchemaStore.open(DAYS.settings())) {
            watch(
                    withAddresses.between(Shop.START, Shop.START + 3 * HOUR),
                    store,
                    DAYS.settings().with("alert.kinds", "none"));

            assertThat(watch(withAddresses.between(Shop.START + 3 * HOUR, DAYS.end()), store, DAYS.settings()))
                    .isEmpty();
        }
    }

    /** The fixture has what was learned up to noon on day 15, when "web" was silent and "till" had dropped a field. */
    @Test
    void storedDetectorsOfFormat2GoOn() throws IOException {
        try (SchemaStore store = SchemaStore.open(MONTH.settings())) {
            store.write(
                    "alerts/events",
                    Files.readAllBytes(Path.of("src/test/resources/format-2/alerts.json")),
                    Document.ABSENT);
            EventLog rest = Shop.edit(
                    MONTH.between(Shop.START + 15 * DAY + 12 * HOUR, MONTH.end()),
                    "phone",
                    17 * DAY,
                    18 * DAY,
                    record -> null);

            assertThat(Shop.told(watch(rest, store, MONTH.settings())))
                    .containsExactlyInAnyOrder(
                            "cleared PRODUCER_SILENT web", "cleared FIELD_ABSENT $.total till",
                            "raised PRODUCER_SILENT phone", "cleared PRODUCER_SILENT phone");
        }
    }

    @Test
    void theStateDoesNotGrowWithTime() throws IOException {
        EventLog log = Shop.of(15 * 7, 3);
        List<Integer> sizes = new ArrayList<>();
        try (SchemaStore store = SchemaStore.open(log.settings())) {
            for (long from = Shop.START; from < log.end(); from += 35 * DAY) {
                assertThat(watch(log.between(from, from + 35 * DAY), store, log.settings()))
                        .isEmpty();
                sizes.add(store.read("alerts/events").orElseThrow().content().length);
            }
        }
        assertThat(sizes.get(2)).isLessThan(sizes.get(0) * 11 / 10);
    }

    private Run watchInFolder(EventLog log, String... more) throws IOException {
        Path file = folder.resolve("orders.ndjson");
        EventLog.JSON
                .writer()
                .withRootValueSeparator("\n")
                .writeValues(file.toFile())
                .writeAll(log.records())
                .close();
        return Run.of(Stream.concat(
                        Stream.of(
                                "watch",
                                "--once",
                                file,
                                "--store",
                                folder.resolve("store"),
                                "--set",
                                "time.field=$.at"),
                        Arrays.stream(more))
                .toArray());
    }

    @Test
    void noValueReachesTheStoreTheLogOrAnEvent() throws IOException {
        List<String> planted = List.of("zebrafish", "quokka.wombat@example.org", "73519286", "31.12.1987");
        EventLog log = Shop.edit(
                DAYS,
                "web",
                3 * DAY,
                9 * DAY,
                record -> record.put("status", planted.get(0))
                        .put("note", planted.get(1))
                        .put("total", Long.parseLong(planted.get(2)))
                        .put("due", planted.get(3)));
        Path events = folder.resolve("events.json");
        Run run = watchInFolder(
                log,
                "--set",
                "producer.field=$.app",
                "--set",
                "publisher.type=FILE,LOG",
                "--set",
                "publisher.file.path=" + events);

        assertThat(Run.of("blame", "orders", "$.status", "--fetch", "--store", folder.resolve("store"))
                        .result())
                .contains("NEW_VALUE", planted.get(0));
        assertThat(Run.of("blame", "orders", "--fetch", "--incident", 1, "--store", folder.resolve("store"))
                        .result())
                .contains(planted);
        StringBuilder all = new StringBuilder(run.out() + run.err() + Files.readString(events));
        assertThat(Files.readString(events))
                .contains("NEW_VALUE", "PERSONAL_DATA", "VALUE_SHIFT", "FORMAT_CHANGED", "\"producer\":\"web\"");
        try (Stream<Path> stored = Files.walk(folder.resolve("store"))) {
            for (Path file : stored.filter(Files::isRegularFile).toList()) {
                String text = Files.readString(file, ISO_8859_1);
                all.append(text);
                Pattern.compile("\"([A-Za-z0-9+/]{16,}=*)\"")
                        .matcher(text)
                        .results()
                        .forEach(packed -> all.append(unpacked(packed.group(1))));
            }
        }
        assertThat(all.toString())
                .contains("$.status", "unpacked $.note")
                .doesNotContain(planted)
                .doesNotContain("paid");
    }

    /** Returns all that some stored bytes could spell: as they are, and inflated and read as packed text. */
    private static String unpacked(String base64) {
        try {
            byte[] bytes = Base64.getDecoder().decode(base64);
            if (bytes[0] != 0x78) {
                return new String(bytes, ISO_8859_1);
            }
            byte[] inflated = new InflaterInputStream(new ByteArrayInputStream(bytes)).readAllBytes();
            StringBuilder text = new StringBuilder();
            for (byte b : inflated) {
                text.append((char) (((b & 0xFF) >> 1 ^ -(b & 1)) + 64));
            }
            return new String(inflated, ISO_8859_1) + text.toString().replace("$.", "unpacked $.");
        } catch (IOException | IllegalArgumentException e) {
            return "";
        }
    }

    @Test
    void producersShowsWhoSendsWhatOrSuggestsAField() throws IOException {
        EventLog log = Shop.edit(DAYS, "web", 0, 9 * DAY, record -> record.without("note"));
        watchInFolder(log);
        assertThat(Run.of("producers", "orders", "--store", folder.resolve("store"))
                        .err())
                .contains("--set 'producer.field=$.app'");

        watchInFolder(log, "--topic", "named", "--set", "producer.field=$.app");
        List<JsonNode> producers = new ArrayList<>();
        for (String line : Run.of("producers", "named", "--store", folder.resolve("store"), "--format", "json")
                .out()
                .lines()
                .toList()) {
            producers.add(EventLog.JSON.readTree(line));
        }
        assertThat(producers)
                .map(each -> each.get("producer").asText())
                .containsExactly("nightly", "phone", "till", "web");
        assertThat(producers.get(0).get("records").asLong()).isEqualTo(5 * 60);
        assertThat(producers.get(0).get("lastSeen").asText()).isEqualTo("2025-01-10T02:10:00.000Z");
        assertThat(producers.get(2).findValuesAsText("path")).contains("$.note");
        assertThat(producers.get(3).findValuesAsText("path"))
                .contains("$.total")
                .doesNotContain("$.note");
    }

    /** Takes {@code -Dtidemark.events=FILE,TIME_KEY,PRODUCER_KEY}: real events in order of time, over five weeks or more. */
    @Test
    @EnabledIfSystemProperty(named = "tidemark.events", matches = ".+")
    void realEvents() throws IOException {
        String[] given = System.getProperty("tidemark.events").split(",", -1);
        TimedIncidentScore score = TimedIncidentScore.of(
                EventLog.read(Path.of(given[0]), given[1], given[2]),
                EnumSet.allOf(TimedIncident.Type.class),
                Integer.getInteger("tidemark.simulation.rounds", 5),
                Long.getLong("tidemark.simulation.seed", 1),
                folder);
        System.out.println(score);

        assertThat((double) score.found()).isGreaterThanOrEqualTo(0.95 * score.planted());
        assertThat(3.0 * score.falseAlerts()).isLessThanOrEqualTo(score.weeks());
    }
}
