package dev.tidemark.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.alert.Alert;
import dev.tidemark.alert.AlertKind;
import dev.tidemark.counts.Source;
import dev.tidemark.history.AlertHistory;
import dev.tidemark.history.Incident;
import dev.tidemark.history.TopicActivity;
import dev.tidemark.history.TopicHistory;
import dev.tidemark.monitor.internal.state.AlertLog;
import dev.tidemark.profile.MessageReader;
import dev.tidemark.profile.Profiler;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.profile.RecordRouter;
import dev.tidemark.profile.SplitTopics;
import dev.tidemark.publish.AlertPublisher;
import dev.tidemark.publish.PublishException;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.Settings;
import dev.tidemark.status.Mute;
import dev.tidemark.status.PathPeriod;
import dev.tidemark.store.Authorship;
import dev.tidemark.store.Document;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.StoreOutcomeUnknownException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlertsTest extends MonitorFixture {
    private static final String WHOLE = "{'id':1,'price':2}";
    private static final String BARE = "{'id':1}";

    private final List<Alert> alerts = new ArrayList<>();

    private SchemaMonitor monitor(String... settings) {
        return start(builder(settings).onAlert(alerts::add));
    }

    private void stream(SchemaMonitor monitor, int records, IntFunction<String> record) {
        for (int from = 0; from < records; from += 50) {
            send(
                    monitor,
                    IntStream.range(from, Math.min(records, from + 50))
                            .mapToObj(record)
                            .toArray(String[]::new));
        }
        monitor.flush();
    }

    private List<String> told() {
        return alerts.stream()
                .map(alert -> (alert.isCleared() ? "cleared " : "raised ") + alert.kind() + " " + alert.path())
                .toList();
    }

    @Test
    void aQuietFieldIsRaisedOnceAndClearedOnceAcrossRestarts() {
        stream(monitor(), 1000, i -> i < 980 ? WHOLE : BARE);
        stream(monitor(), 150, i -> BARE);
        assertThat(alerts).isEmpty();
        stream(monitor(), 100, i -> BARE);
        stream(monitor(), 3000, i -> i % 500 == 0 ? WHOLE : BARE);
        assertThat(AlertLog.of(store, "t").open()).isEqualTo(alerts).hasSize(1);
        stream(monitor(), 100, i -> WHOLE);

        assertThat(told()).containsExactly("raised FIELD_ABSENT $.price", "cleared FIELD_ABSENT $.price");
        assertThat(alerts.get(0).message())
                .isEqualTo("$.price has been missing from the last 200 records, and used to be in 98%");
        assertThat(alerts).map(Alert::sequence).containsExactly(1, 2);
        assertThat(alerts).map(Alert::incident).containsExactly(1, 1);
        assertThat(AlertLog.of(store, "t").open()).isEmpty();
    }

    @Test
    void theWitnessIsTheFirstRecordWithoutAFieldThatWasAlwaysThere() {
        stream(monitor(), 1000, i -> i < 510 ? WHOLE : BARE);
        assertThat(alerts.get(0).witness().offset()).hasValue(510);
    }

    @Test
    void theWitnessIsTheFirstAlsoWhenTheSilenceStartsWithABatchOrARun() {
        stream(monitor(), 1000, i -> i < 500 ? WHOLE : BARE);
        stream(monitor(), 1000, i -> "{}");
        assertThat(alerts).map(alert -> alert.witness().offset().orElseThrow()).containsExactly(500L, 1000L);
    }

    @Test
    void aRareFieldAndTheFieldsOfAnAbsentObjectStaySilent() {
        SchemaMonitor monitor = monitor();
        stream(monitor, 2000, i -> i % 200 == 0 ? "{'rare':1,'user':{'name':'a'}}" : "{'user':{'name':'a'}}");
        stream(monitor, 20_000, i -> "{}");
        assertThat(told()).containsExactly("raised FIELD_ABSENT $.user");
    }

    @Test
    void aTypeOfEventThatStopsIsOneIncident() {
        SchemaMonitor monitor = monitor();
        IntFunction<String> mixed =
                i -> i % 2 == 0 ? BARE : "{'id':1,'a':1,'b':1,'c':1,'d':1" + (i % 50 == 1 ? ",'e':1}" : "}");
        stream(monitor, 5000, mixed);
        stream(monitor, 5000, i -> BARE);
        stream(monitor, 1000, mixed);
        assertThat(told()).containsExactly("raised FIELD_ABSENT $.a", "cleared FIELD_ABSENT $.a");
        assertThat(alerts.get(0).message()).endsWith("likewise $.b, $.c, $.d");
    }

    @Test
    void aFieldThatComesAndGoesBecomesAHabit() {
        stream(monitor(), 40_000, i -> i / 2000 % 2 == 0 ? WHOLE : BARE);
        assertThat(alerts).hasSize(4);
    }

    @Test
    void aRenameIsOneAlertAlsoWhenItIsRolledOutSlowly() {
        SchemaMonitor monitor = monitor();
        stream(monitor, 2000, i -> "{'user_id':1}");
        stream(monitor, 12_000, i -> i % 20 * 100 < i ? "{'userId':1}" : "{'user_id':1}");
        assertThat(told()).containsExactly("raised LIKELY_RENAME $.user_id");
        assertThat(alerts.get(0).to()).hasToString("$.userId");
        assertThat(alerts.get(0).witness().offset()).hasValue(2020);
    }

    @Test
    void nullsJumpButOneLongArrayOfThemIsOneRecord() {
        SchemaMonitor monitor = monitor();
        IntFunction<String> usual = i -> i % 20 == 0 ? "{'a':null,'l':[1]}" : "{'a':1,'l':[1]}";
        stream(monitor, 2000, usual);
        stream(monitor, 1, i -> "{'a':1,'l':[" + "null,".repeat(999) + "1]}");
        stream(monitor, 2000, i -> i % 2 == 0 ? "{'a':null,'l':[1]}" : "{'a':1,'l':[1]}");
        stream(monitor, 1000, usual);
        assertThat(told()).containsExactly("raised NULL_JUMP $.a", "cleared NULL_JUMP $.a");
    }

    private void read(SchemaMonitor monitor, int batches, int bad, String badRecord) {
        for (int batch = 0; batch < batches; batch++) {
            Profiler profiler = new Profiler(Settings.of(Map.of("limit.depth", "3")));
            IntStream.range(0, 100).forEach(i -> profiler.add(i < bad ? badRecord : "{}"));
            monitor.observe("t", profiler.drain());
            monitor.observeReading("t", profiler.summary());
        }
        monitor.flush();
    }

    @Test
    void rejectionsJumpAndALimitIsOneIncidentThoughItIsReachedSeldom() {
        read(monitor(), 20, 1, "oops");
        read(monitor(), 20, 30, "oops");
        read(monitor(), 20, 1, "oops");
        assertThat(told()).containsExactly("raised REJECT_JUMP null", "cleared REJECT_JUMP null");

        alerts.clear();
        for (int gap : new int[] {5, 15, 40, 250}) {
            read(monitor(), 1, 1, "{\"a\":[[[[]]]]}");
            read(monitor(), gap, 0, "");
        }
        assertThat(told()).containsExactly("raised LIMIT_REACHED null", "cleared LIMIT_REACHED null");
        assertThat(alerts.get(0).message()).contains("limit.depth=3");
    }

    /** Reads offsets of a partition as a new process would. Those from 2,000 on are bad, some or all of them. */
    private void readKafka(Settings settings, int to, int badPerHundred) {
        RecordRouter router = new RecordRouter(ReadOptions.of(settings));
        MessageReader reader = new MessageReader(router);
        Source partition = Source.partition("t", 0);
        new RunLoop(monitor())
                .run(
                        feeds -> {
                            int from = Integer.parseInt(
                                    feeds.apply("t").positions().getOrDefault("next", "0"));
                            for (int at = from; at < from + 100; at++) {
                                byte[] message = (at >= 2000 && at % 100 < badPerHundred ? "oops" : "{\"k\":\"a\"}")
                                        .getBytes(UTF_8);
                                reader.read("t", partition, at, 0, message, 0, message.length);
                            }
                            feeds.apply("t")
                                    .add(
                                            List.of(ReadBatch.of(
                                                    "t",
                                                    Slice.of(router, router.takeTally(), null),
                                                    new SplitTopics(10))),
                                            Map.of("next", "" + (from + 100)),
                                            Map.of());
                            return from + 100 < to;
                        },
                        RecordSource.Until.END);
    }

    @ParameterizedTest
    @CsvSource({"30,false", "100,false", "30,true", "100,true"})
    void aJumpInRejectionsIsRaisedAndClearedOnceAcrossRuns(int badPerHundred, boolean split) {
        Settings settings = split ? Settings.defaults().with("split.by", "$.k") : Settings.defaults();
        readKafka(settings, 3000, badPerHundred);
        readKafka(settings, 4000, badPerHundred);
        assertThat(told()).containsExactly("raised REJECT_JUMP null");

        readKafka(settings, 5000, 0);
        assertThat(told()).containsExactly("raised REJECT_JUMP null", "cleared REJECT_JUMP null");
    }

    @Test
    void aMapThatALimitMadeIsOpenUntilItIsDismissed() {
        SchemaMonitor monitor = monitor("limit.object.keys=60", "maps=off");
        stream(monitor, 100, i -> "{'m':{'k" + i + "':1}}");
        Interventions interventions = new Interventions(store, Clock.systemUTC());
        assertThat(interventions.dismiss("t", 2)).isEmpty();
        assertThat(interventions.dismiss("t", 1)).get().matches(Alert::isCleared);
        stream(monitor, 100, i -> "{'m':{'k" + i + "':1}}");
        assertThat(told()).containsExactly("raised LIMIT_REACHED $.m");
        assertThat(AlertLog.of(store, "t").open()).isEmpty();
    }

    @Test
    void twoInstancesJudgeTheTopicTogether() {
        List<SchemaMonitor> both = List.of(monitor(), monitor());
        for (int round = 0; round < 20; round++) {
            String record = round < 10 ? WHOLE : BARE;
            stream(both.get(round % 2), 100, i -> record);
        }
        assertThat(told()).containsExactly("raised FIELD_ABSENT $.price");
    }

    @Test
    void anUnconfirmedWriteAndAReplayRaiseNothingTwice() {
        SchemaMonitor monitor = monitor();
        stream(monitor, 1000, i -> i < 900 ? WHOLE : BARE);
        send(monitor, IntStream.range(0, 200).mapToObj(i -> BARE).toArray(String[]::new));
        store.losingReplies = true;
        assertThatThrownBy(monitor::flush).isInstanceOf(StoreOutcomeUnknownException.class);
        assertThatThrownBy(monitor::flush).isInstanceOf(StoreOutcomeUnknownException.class);
        store.losingReplies = false;
        monitor.flush();

        SchemaMonitor restarted = monitor();
        Profiler replay = new Profiler();
        IntStream.range(800, 900)
                .forEach(i -> replay.add(WHOLE.replace('\'', '"').getBytes(UTF_8), "t", 0, i));
        restarted.observe("t", replay.drain());
        restarted.flush();
        assertThat(told()).containsExactly("raised FIELD_ABSENT $.price");
    }

    @Test
    void kindsCanBeTurnedOff() {
        stream(monitor("alert.kinds=NULL_JUMP"), 2000, i -> i < 1000 ? WHOLE : BARE);
        assertThat(alerts).isEmpty();
        assertThatThrownBy(() -> monitor("alert.kinds=quiet")).hasMessageContaining("FIELD_ABSENT");
    }

    @Test
    void theDeepestSchemaIsJudgedAndStored() {
        String deep = "{'a':".repeat(999) + "%s" + "}".repeat(999);
        stream(monitor("alert.min.records=10"), 100, i -> deep.formatted("{'x':1}"));
        stream(monitor("alert.min.records=10"), 100, i -> deep.formatted("{}"));
        assertThat(told()).containsExactly("raised FIELD_ABSENT $" + ".a".repeat(999) + ".x");
    }

    private record Receiver(List<Alert> received, boolean down) implements AlertPublisher {
        @Override
        public void publish(SchemaVersion version) {}

        @Override
        public void alert(Alert alert) throws PublishException {
            if (down) {
                throw PublishException.retry("down", null);
            }
            received.add(alert);
        }
    }

    @Test
    void aPublisherThatWasDownGetsEveryAlertInOrderFromALaterRun() throws InterruptedException {
        List<Alert> received = new CopyOnWriteArrayList<>();
        List<Alert> severe = new CopyOnWriteArrayList<>();
        SchemaMonitor first = start(builder("publisher.severe.min.severity=breaking")
                .onAlert(alerts::add)
                .publisher("p", new Receiver(received, true))
                .publisher("severe", new Receiver(severe, false)));
        for (String record : List.of(WHOLE, BARE, WHOLE, BARE)) {
            stream(first, 500, i -> record);
        }
        first.close();

        SchemaMonitor second = start(builder("publisher.severe.min.severity=breaking")
                .publisher("p", new Receiver(received, false))
                .publisher("severe", new Receiver(severe, false))
                .publisher("new", new Receiver(severe, false)));
        advance(100);
        second.watch("t");
        assertThat(second.awaitDelivery(Duration.ofMinutes(1))).isEmpty();
        assertThat(received).isEqualTo(alerts).hasSize(3);
        assertThat(severe).isEmpty();
    }

    private Interventions onCall() {
        return new Interventions(store, clock);
    }

    /** Raises incident 1 about {@code $.price}, mutes it for an hour, and lets it clear. */
    private void muteAndClear(SchemaMonitor monitor) {
        stream(monitor, 1250, i -> i < 1000 ? WHOLE : BARE);
        assertThat(onCall().mute("t", 1, clock.instant().plusSeconds(3600), "ann"))
                .isTrue();
        stream(monitor, 1000, i -> WHOLE);
        assertThat(told()).containsExactly("raised FIELD_ABSENT $.price", "cleared FIELD_ABSENT $.price");
        alerts.clear();
    }

    @Test
    void aMutedCauseThatComesBackIsRaisedWhenTheMuteEndsAndOtherCausesAtOnce() {
        muteAndClear(monitor("alert.link.url=http://page"));
        stream(monitor("alert.link.url=http://page"), 3000, i -> "{'id':null}");
        assertThat(told()).containsExactly("raised NULL_JUMP $.id");
        assertThat(AlertHistory.read(store, "t").current(clock.instant()))
                .map(Incident::number)
                .containsExactly(3, 1);

        advance(3600);
        stream(monitor(), 1, i -> "{'id':null}");
        assertThat(told()).containsExactly("raised NULL_JUMP $.id", "raised FIELD_ABSENT $.price");
        assertThat(alerts).map(Alert::link).containsExactly("http://page/#/incident/t/3", "http://page/#/incident/t/4");
        stream(monitor(), 100, i -> "{'id':null,'price':2}");
        assertThat(alerts.get(2).incident()).isEqualTo(4);
        assertThat(alerts.get(2).link()).isEqualTo("http://page/#/incident/t/4");
    }

    @Test
    void aMutedIncidentShowsWhileItsCauseIsBack() {
        SchemaMonitor monitor = monitor();
        muteAndClear(monitor);
        assertThat(incident(1).backSince()).isNull();
        stream(monitor, 3000, i -> BARE);
        assertThat(incident(1).backSince()).isEqualTo(clock.instant());
        stream(monitor, 1000, i -> WHOLE);
        assertThat(incident(1).backSince()).isNull();
    }

    private Incident incident(int number) {
        return AlertHistory.read(store, "t").incident(number).orElseThrow();
    }

    private OptionalInt versionBefore(int incident) {
        return new TopicHistory(store, store.current("t").orElseThrow()).versionBefore(incident(incident));
    }

    @Test
    void anIncidentOffersToRevertItsOwnChangeAndNoEarlierOneAtItsPath() {
        SchemaMonitor monitor = monitor();
        stream(monitor, 50, i -> BARE);
        stream(monitor, 50, i -> WHOLE);
        stream(monitor, 1000, i -> "{'id':1,'price':2.5}");
        stream(monitor, 300, i -> "{'id':1,'price':'2.5'}");
        assertThat(told()).containsExactly("raised CONFLICT $.price");
        assertThat(versionBefore(1)).hasValue(3);

        onCall().revert("t", 3);
        assertThat(versionBefore(1)).isEmpty();
        advance(60);
        stream(monitor, 300, i -> "{'id':1,'price':'2.5'}");
        assertThat(versionBefore(1)).hasValue(5);
    }

    @Test
    void inABacklogAnIncidentDoesNotOfferToRevertAnEarlierOneOfItsKind() {
        SchemaMonitor monitor = monitor();
        stream(monitor, 1000, i -> WHOLE);
        stream(monitor, 300, i -> "{'id':1,'price':true}");
        stream(monitor, 5000, i -> WHOLE);
        stream(monitor, 300, i -> "{'id':1,'price':[2]}");

        assertThat(told())
                .containsExactly("raised CONFLICT $.price", "cleared CONFLICT $.price", "raised CONFLICT $.price");
        assertThat(versionBefore(1)).hasValue(1);
        assertThat(versionBefore(3)).hasValue(2);
    }

    @Test
    void whatAProducerSendsAgreesWithItsIncidents() {
        SchemaMonitor monitor = monitor();
        stream(monitor, 1500, i -> "{'id':1,'price':2,'note':'a','tag':" + (i % 2 == 0 ? "true}" : "null}"));
        stream(monitor, 300, i -> "{'id':'1','note':null,'tag':" + (i % 2 == 0 ? "true}" : "null}"));
        assertThat(alerts).hasSize(3);
        assertThat(TopicActivity.read(store, "t").producers().get(0).paths())
                .map(at -> at.path() + " " + at.presence() + " " + at.kinds())
                .containsExactly(
                        "$.id 1.0 {string=1.0}",
                        "$.price 0.0 {number=1.0}",
                        "$.note 1.0 {null=1.0}",
                        "$.tag 1.0 {null=0.5, boolean=0.5}");
    }

    @Test
    void aMuteEndsOnTimeThoughNoRecordComes() {
        SchemaMonitor monitor = monitor();
        muteAndClear(monitor);
        stream(monitor, 3000, i -> BARE);
        StreamFeed feed = new RunLoop(monitor).feed("t");
        for (int raised = 0; raised < 2; raised++) {
            advance(1800);
            feed.setBacklog(Set.of());
            monitor.flush();
            assertThat(alerts).hasSize(raised);
        }
    }

    @Test
    void aMutedCauseThatComesAndGoesRaisesNothingUntilItIsUnmuted() {
        SchemaMonitor monitor = monitor();
        muteAndClear(monitor);
        stream(monitor, 4000, i -> i < 3000 ? BARE : WHOLE);
        stream(monitor, 20_000, i -> BARE);
        assertThat(AlertLog.of(store, "t").last()).isEqualTo(2);

        assertThat(onCall().unmute("t", 1, "ann")).isTrue();
        assertThat(onCall().unmute("t", 1, "ann")).isFalse();
        assertThat(AlertLog.of(store, "t").open()).map(Alert::incident).containsExactly(3);
    }

    /** The fixture has a mute of incident 1 until 11:00, an incident that it holds back, and the trends of 5,250 records. */
    @Test
    void storedDetectorsOfFormat3GoOn() throws IOException {
        store.write(
                "alerts/t", Files.readAllBytes(Path.of("src/test/resources/format-3/alerts.json")), Document.ABSENT);
        store.write(
                "alert-log/1/t",
                Files.readAllBytes(Path.of("src/test/resources/format-3/alert-1.json")),
                Document.ABSENT);
        assertThat(TopicActivity.read(store, "t").trend(SchemaPath.parse("$.price")))
                .containsExactly(new PathPeriod(
                        clock.instant(), clock.instant().plusSeconds(60), 5250, Map.of("number", 2000L)));
        assertThat(AlertHistory.read(store, "t").incident(1).orElseThrow().mute(clock.instant()))
                .contains(new Mute(1, clock.instant().plusSeconds(3600), new Authorship("ann", clock.instant())));

        onCall().unmute("t", 1, "ann");
        assertThat(AlertLog.of(store, "t").open()).map(Alert::kind).containsExactly(AlertKind.FIELD_ABSENT);
    }

    @Test
    void aRevertTakesOnlyItsOwnPathsOutOfTheTrends() {
        SchemaMonitor monitor = monitor();
        stream(monitor, 10, i -> "{'a':{'b':1}}");
        advance(60);
        stream(monitor, 10, i -> "{'gone':true,'a':{'b':null}}");
        onCall().revert("t", 1);
        advance(60);
        stream(monitor, 5, i -> "{'a':{'b':1}}");
        TopicActivity activity = TopicActivity.read(store, "t");
        assertThat(activity.trend(SchemaPath.parse("$.gone"))).isEmpty();
        assertThat(activity.trend(SchemaPath.parse("$.a.b")))
                .map(PathPeriod::kinds)
                .containsExactly(Map.of("number", 10L), Map.of("null", 10L), Map.of("number", 5L));
    }
}
