package dev.tidemark.history;

import dev.tidemark.alert.Alert;
import dev.tidemark.monitor.internal.state.AlertLog;
import dev.tidemark.status.Mute;
import dev.tidemark.store.Document;
import dev.tidemark.store.SchemaStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A topic's alerts, as they were when it was read. A stream that is split into topics has alerts but no version. */
public final class AlertHistory {
    private final SchemaStore store;
    private final AlertLog log;
    private final boolean watched;

    private AlertHistory(SchemaStore store, String topic) {
        Optional<Document> stored = store.read(AlertLog.name(topic));
        this.store = store;
        this.log = AlertLog.of(topic, stored);
        this.watched = stored.isPresent();
    }

    public static AlertHistory read(SchemaStore store, String topic) {
        return new AlertHistory(store, topic);
    }

    /** Returns the topics and streams that a monitor has watched for incidents. */
    public static List<String> topics(SchemaStore store) {
        return AlertLog.topics(store);
    }

    /** Returns whether this is one of the {@link #topics}. */
    public boolean isWatched() {
        return watched;
    }

    /** Returns the number of the latest alert, or 0. */
    public int last() {
        return log.last();
    }

    /** Returns the alerts that raised the incidents that have not been cleared. */
    public List<Alert> open() {
        return log.open();
    }

    /** Returns the time of each producer's latest record, to ten seconds, and under the empty name that of the topic's. */
    public Map<String, Instant> lastSeen() {
        return log.lastSeen();
    }

    /** Returns every alert that has not been lost to damage, oldest first. Each is read when it is reached. */
    public Stream<Alert> all() {
        return IntStream.rangeClosed(1, log.last()).boxed().flatMap(sequence -> log.get(store, sequence).stream());
    }

    /** Returns the incidents that are open or muted at a time, worst first. */
    public List<Incident> current(Instant now) {
        return IntStream.concat(
                        log.open().stream().mapToInt(Alert::incident),
                        log.mutes().stream()
                                .mapToInt(Mute::incident)
                                .filter(number ->
                                        Mute.inForce(log.mutes(), number, now).isPresent()))
                .distinct()
                .boxed()
                .flatMap(number -> incident(number).stream())
                .sorted(Incident.worstFirst(now))
                .toList();
    }

    /** Returns an incident, unless there is none of that number, or its start or its end was lost to damage. */
    public Optional<Incident> incident(int number) {
        Optional<Alert> open =
                log.open().stream().filter(alert -> alert.incident() == number).findFirst();
        if (open.isPresent() || number < 1 || number > log.last()) {
            return open.map(raised -> incident(raised, null));
        }
        return log.get(store, number)
                .filter(alert -> !alert.isCleared())
                .flatMap(raised -> IntStream.rangeClosed(number + 1, log.last())
                        .mapToObj(sequence -> log.get(store, sequence))
                        .flatMap(Optional::stream)
                        .filter(alert -> alert.incident() == number)
                        .findFirst()
                        .map(cleared -> incident(raised, cleared)));
    }

    /** Returns up to so many of the incidents that were raised before an alert, latest first. */
    public List<Incident> before(int sequence, int most) {
        List<Incident> found = new ArrayList<>();
        Map<Integer, Alert> ends = new HashMap<>();
        for (int next = Math.min(sequence - 1, log.last()); next > 0 && found.size() < most; next--) {
            log.get(store, next).ifPresent(alert -> {
                if (alert.isCleared()) {
                    ends.put(alert.incident(), alert);
                } else if (ends.containsKey(alert.incident())) {
                    found.add(incident(alert, ends.remove(alert.incident())));
                } else {
                    incident(alert.incident()).ifPresent(found::add);
                }
            });
        }
        return found;
    }

    private Incident incident(Alert raised, @Nullable Alert cleared) {
        return new Incident(
                raised,
                cleared,
                log.mutes().stream()
                        .filter(mute -> mute.incident() == raised.incident())
                        .toList(),
                log.backSince().get(raised.incident()));
    }
}
