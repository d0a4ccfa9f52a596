package dev.tidemark.monitor.internal.detect;

import static java.util.Objects.requireNonNull;

import dev.tidemark.alert.Alert;
import dev.tidemark.alert.AlertKind;
import dev.tidemark.json.AlertJson;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.JsonValue;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.status.Mute;
import dev.tidemark.text.JsonText;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns findings into numbered alerts: one when an incident begins, and one when it ends.
 *
 * <p>When one type of event stops, dozens of fields go missing, and when a shared library breaks, every producer does the
 * same wrong thing. Each is one incident. So a finding shares its alert if more than a few paths or producers show the
 * same, even those that do not show it clearly yet. A later finding that began before that alert was raised joins the
 * incident without a new alert. The incident clears when all its findings have ended.
 *
 * <p>An incident whose findings are all muted is <em>held</em>: it has no number and no alert. It gets both when the mute
 * ends, or is forgotten if it ends first.
 */
final class Incidents {
    private static final int MOST_TOLD_APART = 3;
    private static final int MOST_NAMED = 5;

    /** One record can raise these, so they wait this many more to see whether other producers do the same. */
    private static final Set<AlertKind> SUDDEN =
            EnumSet.of(AlertKind.NEW_VALUE, AlertKind.PERSONAL_DATA, AlertKind.CONTRACT_VIOLATED);

    private static final int PATIENCE = 200;

    /** An alert that a path breaks its contract says these already. */
    private static final Set<AlertKind> COVERED_BY_CONTRACT =
            EnumSet.of(AlertKind.CONFLICT, AlertKind.NEW_VALUE, AlertKind.FORMAT_CHANGED, AlertKind.VALUE_SHIFT);

    /**
     * What else seems to have a finding's problem.
     *
     * @param paths others of the same producer
     * @param producers others with the same path
     * @param active all that have sent that path since the problem began
     */
    record Spread(List<SchemaPath> paths, Set<String> producers, Set<String> active) {
        static final Spread NONE = new Spread(List.of(), Set.of(), Set.of());
    }

    private static final class Incident {
        Alert alert;
        final Set<String> keys = new LinkedHashSet<>();

        /** The paths that its alert names. */
        final Set<String> places = new LinkedHashSet<>();

        /** If its alert is shared, the topic's count of records then; otherwise -1. */
        long raisedAt = -1;

        /** If its alert is shared, the count when its first finding ended; otherwise -1. */
        long easedAt = -1;

        Incident(Alert alert) {
            this.alert = alert;
        }
    }

    private record Found(Finding finding, long at) {}

    private final String topic;
    private final List<Incident> open = new ArrayList<>();
    private final List<Incident> held = new ArrayList<>();
    private final Mutes mutes = new Mutes();
    private final Map<String, Incident> byKey = new HashMap<>();
    private final Map<String, Found> found = new LinkedHashMap<>();
    private final List<Alert> news = new ArrayList<>();
    private final AlertOptions options;
    private Function<SchemaPath, List<String>> owners = path -> List.of();
    private int last;
    private long records;
    private Instant clock = Instant.EPOCH;
    private Instant now = Instant.EPOCH;
    private boolean timedByRecords;

    Incidents(String topic, AlertOptions options) {
        this.topic = topic;
        this.options = options;
    }

    void setClock(Instant time) {
        clock = time;
        setTime(0, false);
    }

    /** Sets the time of the alerts that follow: the records' own if they have any, and else the clock's. */
    void setTime(long millis, boolean ofRecords) {
        now = ofRecords ? Instant.ofEpochMilli(millis) : clock;
        timedByRecords = ofRecords;
    }

    void setRecords(long count) {
        records = count;
    }

    void setOwners(Function<SchemaPath, List<String>> ofPath) {
        owners = ofPath;
    }

    void begin(Finding finding) {
        if (!byKey.containsKey(finding.key()) && options.kinds().contains(finding.kind())) {
            found.putIfAbsent(finding.key(), new Found(finding, records));
        }
    }

    /** Raises a finding that shares its alert with no other. */
    void raiseAlone(Finding finding) {
        if (!byKey.containsKey(finding.key()) && options.kinds().contains(finding.kind())) {
            open(List.of(finding), finding.producer(), "");
        }
    }

    /** Returns false for a finding that has been dismissed, or whose kind is turned off. */
    boolean isOpen(String key) {
        return byKey.containsKey(key) || found.containsKey(key);
    }

    /** Ends a finding. No alert results if its incident was dismissed, or if its kind of alert is turned off. */
    void end(String key, String message) {
        Found waiting = found.remove(key);
        if (waiting != null && SUDDEN.contains(waiting.finding().kind())) {
            raiseAlone(waiting.finding());
        }
        Incident incident = byKey.remove(key);
        if (incident != null && incident.keys.remove(key)) {
            incident.easedAt = Math.min(incident.easedAt, records);
            if (incident.keys.isEmpty() && !held.remove(incident)) {
                clear(
                        incident,
                        from(incident.alert.producer())
                                + message
                                + (incident.raisedAt < 0 ? "" : ", the last of this incident"),
                        null);
            }
        }
    }

    void endAllOf(String producer, String message) {
        for (String key : List.copyOf(byKey.keySet())) {
            if (key.endsWith(Finding.suffix(producer))) {
                end(key, message);
            }
        }
    }

    /** Clears an incident even though its findings have not ended. Returns false if it is not open. */
    boolean dismiss(int number, String author) {
        Incident incident = findOpen(number);
        if (incident != null) {
            incident.keys.forEach(byKey::remove);
            clear(incident, "dismissed: " + incident.alert.message(), author);
        }
        return incident != null;
    }

    private @Nullable Incident findOpen(int number) {
        return open.stream()
                .filter(each -> each.alert.incident() == number)
                .findFirst()
                .orElse(null);
    }

    /** Returns false if the incident is not open, and has never been muted. */
    boolean mute(Mute mute) {
        Incident incident = findOpen(mute.incident());
        if (incident != null) {
            mutes.add(mute, incident.alert.kind(), incident.keys);
        } else if (mutes.knows(mute.incident())) {
            mutes.add(mute, null, Set.of());
        }
        return mutes.knows(mute.incident());
    }

    /** Returns whether an incident is held whose mute has ended by a time. */
    boolean hasHeldPast(Instant time) {
        return held.stream().anyMatch(incident -> !isMuted(incident, time));
    }

    private boolean isMuted(Incident incident, Instant time) {
        return mutes.cover(incident.alert.kind(), incident.keys, time);
    }

    private void clear(Incident incident, String message, @Nullable String author) {
        Alert raised = incident.alert;
        open.remove(incident);
        news.add(new Alert(
                topic,
                ++last,
                raised.incident(),
                now,
                raised.kind(),
                raised.path(),
                raised.to(),
                message,
                null,
                raised.producer(),
                raised.since(),
                raised.owners(),
                raised.link(),
                author));
    }

    void numberAfter(int lastAlert) {
        last = lastAlert;
    }

    /**
     * Raises alerts for what has begun since the last call.
     *
     * @param more whether more records are about to be judged
     */
    void raise(boolean more, Function<Finding, Spread> spreads) {
        for (Found next : List.copyOf(found.values())) {
            Finding finding = next.finding();
            boolean waits = more
                    && SUDDEN.contains(finding.kind())
                    && !finding.producer().isEmpty()
                    && records < next.at() + PATIENCE;
            if (!waits && found.containsKey(finding.key())) {
                if (join(finding)) {
                    found.remove(finding.key());
                } else {
                    raise(finding, finding.path() == null ? Spread.NONE : spreads.apply(finding));
                }
            }
        }
    }

    private boolean join(Finding finding) {
        int alike = 0;
        for (Incident incident : open) {
            Alert alert = incident.alert;
            boolean samePath = finding.path() != null && finding.path().equals(alert.path());
            boolean covered = samePath
                    && alert.kind() == AlertKind.CONTRACT_VIOLATED
                    && COVERED_BY_CONTRACT.contains(finding.kind());
            if (alert.kind() != finding.kind() && !covered) {
                continue;
            }
            long since = finding.onset().record();
            alike += samePath && !covered && SUDDEN.contains(finding.kind()) ? 1 : 0;
            boolean during = covered
                    || since < incident.raisedAt
                    || (since < incident.easedAt && incident.places.contains(place(finding)));
            if ((during && (alert.producer() == null || finding.producer().equals(alert.producer())))
                    || alike >= MOST_TOLD_APART) {
                incident.keys.add(finding.key());
                byKey.put(finding.key(), incident);
                return true;
            }
        }
        return false;
    }

    private void raise(Finding first, Spread spread) {
        List<Finding> ofKind = found.values().stream()
                .map(Found::finding)
                .filter(other -> other.kind() == first.kind())
                .toList();
        Set<String> producers = new LinkedHashSet<>(List.of(first.producer()));
        ofKind.stream()
                .filter(other -> Objects.equals(other.path(), first.path()))
                .forEach(other -> producers.add(other.producer()));
        producers.addAll(spread.producers());
        boolean wide =
                producers.size() > MOST_TOLD_APART || (producers.size() > 1 && producers.containsAll(spread.active()));

        List<Finding> together = ofKind.stream()
                .filter(other -> wide || other.producer().equals(first.producer()))
                .toList();
        Set<String> places = new LinkedHashSet<>(List.of(place(first)));
        together.forEach(other -> places.add(place(other)));
        spread.paths().forEach(path -> places.add(path.toString()));
        boolean shared = wide || places.size() > MOST_TOLD_APART;

        List<Finding> members = shared
                ? Stream.concat(Stream.of(first), together.stream()).distinct().toList()
                : List.of(first);
        members.forEach(member -> found.remove(member.key()));
        Incident incident = open(
                members,
                wide ? "" : first.producer(),
                (shared && places.size() > 1
                                ? "; likewise " + some(places.stream().skip(1).toList())
                                : "")
                        + (wide
                                ? "; from "
                                        + some(producers.stream()
                                                .map(JsonText::quote)
                                                .toList())
                                : ""));
        incident.raisedAt = shared ? records : -1;
        incident.easedAt = shared ? Long.MAX_VALUE : -1;
        incident.places.addAll(shared ? places : Set.of());
    }

    private static String place(Finding finding) {
        return Objects.toString(finding.path(), finding.key());
    }

    private static String some(List<String> names) {
        return String.join(", ", names.subList(0, Math.min(MOST_NAMED, names.size())))
                + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "");
    }

    private static String from(@Nullable String producer) {
        return producer == null || producer.isEmpty() ? "" : "producer " + JsonText.quote(producer) + ": ";
    }

    private Incident open(List<Finding> findings, String producer, String others) {
        Finding first = findings.get(0);
        Instant since = first.onset().time() == 0
                ? now
                : Instant.ofEpochMilli(first.onset().time());
        // A window is dated by its first record.
        now = Collections.max(List.of(now, since));
        Incident incident = new Incident(new Alert(
                topic,
                last + 1,
                last + 1,
                now,
                first.kind(),
                first.path(),
                first.to(),
                from(producer)
                        + first.message()
                        + others
                        + (timedByRecords || since.isBefore(now.minusSeconds(60))
                                ? "; since " + since.truncatedTo(ChronoUnit.SECONDS)
                                : ""),
                first.onset().witness(),
                producer.isEmpty() ? null : producer,
                since,
                owners.apply(Objects.requireNonNullElse(first.path(), SchemaPath.root())),
                options.linkToIncidentsOf(topic),
                null));
        findings.forEach(finding -> incident.keys.add(finding.key()));
        incident.keys.forEach(key -> byKey.put(key, incident));
        if (isMuted(incident, clock)) {
            held.add(incident);
        } else {
            announce(incident);
        }
        return incident;
    }

    private void announce(Incident incident) {
        last++;
        incident.alert = numbered(incident.alert, last, last, incident.alert.link());
        news.add(incident.alert);
        open.add(incident);
    }

    private static Alert numbered(Alert alert, int sequence, int incident, @Nullable String link) {
        return new Alert(
                alert.topic(),
                sequence,
                incident,
                alert.time(),
                alert.kind(),
                alert.path(),
                alert.to(),
                alert.message(),
                alert.witness(),
                alert.producer(),
                alert.since(),
                alert.owners(),
                link,
                alert.author());
    }

    /** Returns the new alerts in order of time. Each detector reads a backlog by itself, so they are numbered only now. */
    List<Alert> takeNews() {
        for (Incident incident : List.copyOf(held)) {
            if (!isMuted(incident, clock)) {
                held.remove(incident);
                announce(incident);
            }
        }
        Map<Integer, Instant> starts = new HashMap<>();
        news.forEach(alert -> starts.putIfAbsent(alert.incident(), alert.time()));
        news.sort(Comparator.comparing(
                alert -> Collections.max(List.of(alert.time(), requireNonNull(starts.get(alert.incident()))))));
        Map<Integer, Integer> numbers = new HashMap<>();
        List<Alert> taken = new ArrayList<>();
        for (Alert alert : news) {
            int number = last - news.size() + taken.size() + 1;
            numbers.put(alert.sequence(), number);
            int incident = numbers.getOrDefault(alert.incident(), alert.incident());
            // The link of a new incident still lacks its number.
            boolean linked = alert.link() != null && numbers.containsKey(alert.incident());
            taken.add(numbered(alert, number, incident, linked ? alert.link() + incident : alert.link()));
        }
        for (Incident incident : open) {
            Integer number = numbers.get(incident.alert.sequence());
            incident.alert = number == null ? incident.alert : taken.get(number - (last - news.size()) - 1);
        }
        open.sort(Comparator.comparing(incident -> incident.alert.sequence()));
        news.clear();
        return taken;
    }

    void write(JsonObject document) {
        document.number("last", last).array("open", open, Incidents::toJson).array("held", held, Incidents::toJson);
        mutes.write(document);
    }

    private static JsonObject toJson(Incident incident) {
        return new JsonObject()
                .put("alert", AlertJson.write(incident.alert))
                .number("raisedAt", incident.raisedAt)
                .number("easedAt", incident.easedAt)
                .put("places", incident.places)
                .put("keys", incident.keys);
    }

    void read(JsonValue document) {
        last = (int) document.get("last").number();
        document.get("open").forEachElement(json -> open.add(readIncident(json)));
        document.find("held").ifPresent(all -> all.forEachElement(json -> held.add(readIncident(json))));
        mutes.read(document);
    }

    private Incident readIncident(JsonValue json) {
        Incident incident = new Incident(AlertJson.read(json.get("alert")));
        incident.keys.addAll(json.get("keys").texts());
        json.find("places").ifPresent(places -> incident.places.addAll(places.texts()));
        incident.raisedAt = json.get("raisedAt").number();
        incident.easedAt = json.find("easedAt").map(JsonValue::number).orElse(-1L);
        incident.keys.forEach(key -> byKey.put(key, incident));
        return incident;
    }
}
