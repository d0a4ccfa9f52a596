package dev.tidemark.monitor.internal.detect;

import dev.tidemark.activity.Backlog;
import dev.tidemark.activity.Sample;
import dev.tidemark.activity.SchemaUses;
import dev.tidemark.activity.Traffic;
import dev.tidemark.alert.Alert;
import dev.tidemark.alert.AlertKind;
import dev.tidemark.counts.PathStats;
import dev.tidemark.counts.Position;
import dev.tidemark.counts.Rules;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.JsonValue;
import dev.tidemark.monitor.internal.pack.PackedValues;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.Profiles;
import dev.tidemark.profile.Violation;
import dev.tidemark.profile.Violations;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.schema.Witness;
import dev.tidemark.status.Mute;
import dev.tidemark.status.PathPeriod;
import dev.tidemark.status.ProducerSummary;
import dev.tidemark.status.RateSummary;
import dev.tidemark.store.SchemaVersion;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The alert detectors of one topic, and its open incidents. They go by the records' own order and time, never by the
 * clock, so a backlog is judged as it would have been live. Mutable and not thread-safe.
 */
public final class Detectors {
    private final AlertOptions options;
    private final Rules rules;
    private final Incidents incidents;
    private final Producers producers;
    private final TopicValues values;
    private final StreamDetector stream;
    private final TrafficDetector traffic;
    private final SchemaUses schemas = new SchemaUses();
    /** Violations of the contract, and producers past the limit. */
    private final RecurringFaults faults = new RecurringFaults();

    private final PathTrends trends = new PathTrends();

    private Schema schema = Schema.empty();
    private int version;

    /** How many records have been judged. It orders the findings of different producers. */
    private long records;

    public Detectors(String topic, AlertOptions options, Rules rules) {
        this.options = options;
        this.rules = rules;
        this.incidents = new Incidents(topic, options);
        this.producers = new Producers(incidents, options);
        this.values = new TopicValues(options.secret());
        this.stream = new StreamDetector(incidents);
        this.traffic = new TrafficDetector(incidents, options);
    }

    /** Sets the time of the alerts that follow, unless records give them another. */
    public void setTime(Instant now) {
        incidents.setClock(now);
    }

    public void setOwners(Function<SchemaPath, List<String>> ofPath) {
        incidents.setOwners(ofPath);
    }

    /**
     * Sets the current version. Only the paths in its schema are watched.
     *
     * @param earlier the schema from before the records that are about to be judged
     */
    public void follow(SchemaVersion current, Schema earlier) {
        schema = current.schema();
        values.startAfter(earlier);
        if (current.number() > version) {
            version = current.number();
            producers.names().forEach(name -> pathsOf(name).keepOnly(schema));
            values.keepOnly(schema);
            trends.keepOnly(schema);
        }
    }

    private PathDetector pathsOf(String producer) {
        return new PathDetector(incidents, options, rules, producers.edit(producer));
    }

    /** Takes a topic's records: the exact counts of its batches in the order of reading, and their samples. */
    public void add(List<BatchWindow> batches, List<Sample> samples) {
        Deque<BatchWindow> waiting = new ArrayDeque<>(batches);
        SampleWindows runs = new SampleWindows(samples, options.reading(), producers::admit);
        long latest = 0;
        for (Sample first = runs.peek(); first != null; first = runs.peek()) {
            while (!waiting.isEmpty() && waiting.peek().time() <= first.time()) {
                add(waiting.remove());
            }
            incidents.setTime(first.time(), !first.isByReadTime());
            runs.take().forEach((producer, own) -> add(producer, own, runs));
            raise(true);
            latest = first.time();
        }
        waiting.forEach(this::add);
        if (!samples.isEmpty()) {
            long middle = samples.get(samples.size() / 2).time();
            producers.forgetIdle(Math.min(latest, middle));
        }
    }

    private void add(BatchWindow batch) {
        Profile profile = batch.profile();
        incidents.setTime(batch.time(), batch.timed());
        if (batch.judgesContract()) {
            addViolations(profile, batch.time());
        }
        if (batch.judgesPaths() && profile.records() > 0) {
            addCounts("", Profiles.counts(profile), batch.time(), batch.timed(), Position::witness);
        }
        raise(true);
    }

    private Window addCounts(
            String producer, PathStats counts, long time, boolean timed, Function<Position, Witness> witnesses) {
        Window window = producers.window(producer, counts, records, time, timed, witnesses);
        records = window.after();
        incidents.setRecords(records);
        pathsOf(producer).add(counts, schema, window, trends.at(time));
        return window;
    }

    private void add(String producer, List<Sample> own, SampleWindows runs) {
        Sample first = own.get(0);
        ProducerState state = producers.edit(producer);
        PathStats counts = first.isInWindow() || state.isStale(first) ? new PathStats() : runs.count(own);
        Window window = counts.objects() == 0
                ? producers.window(producer, records, records, 0, first.time(), Position::witness)
                : addCounts(
                        producer,
                        counts,
                        first.time(),
                        !first.isByReadTime(),
                        position -> own.get((int) position.line()).witness());
        own.forEach(sample -> ValueDetector.read(incidents, options, values, state, window, sample, schema));
        if (producer.isEmpty()
                && own.stream().anyMatch(sample -> !sample.producer().isEmpty())) {
            String key = AlertOptions.MOST_PRODUCERS.key();
            String message = "there are more producers than can be told apart (" + key + " is "
                    + options.mostProducers() + "), so the others are judged together";
            faults.occur(
                    new Finding(key, AlertKind.LIMIT_REACHED, "", null, null, message, window.onsetAt(first)),
                    key + " was not reached",
                    own.size(),
                    own.size(),
                    incidents);
        }
    }

    private void addViolations(Profile window, long time) {
        Violations broken = window.violations();
        long all = window.records() + broken.keptOut();
        for (Violation violation : broken.list()) {
            Finding finding = Finding.at(
                    "contract",
                    AlertKind.CONTRACT_VIOLATED,
                    violation.path(),
                    options.producerOf(violation.witness()),
                    "breaks the contract: " + violation.detail(),
                    new Onset(records, time, violation.witness()));
            faults.occur(finding, violation.path() + " kept the contract", violation.records(), all, incidents);
        }
        faults.pass(all, options.clearRecords(), incidents);
    }

    /** Takes the share of a stream's batch that was rejected, and the limits that it reached. */
    public void add(ReadWindow window) {
        if (window.time() > 0) {
            incidents.setTime(window.time(), true);
        }
        stream.addLimits(window, options);
        raise(true);
        stream.addRejections(window, options);
        raise(true);
    }

    /** Takes the times of a stream's records, which are judged once a backlog shows that none is missing. */
    public void add(Traffic more) {
        traffic.add(more);
    }

    /** Takes the schemas that records were written with. */
    public void add(SchemaUses more) {
        if (!more.isEmpty()) {
            schemas.add(more, producers::admit);
            schemas.keepOnly(
                    Stream.concat(producers.names().stream(), Stream.of("")).collect(Collectors.toSet()));
        }
    }

    public void follow(Backlog backlog) {
        raise(false);
        traffic.follow(backlog);
    }

    /** Returns whether following a backlog would change anything, though no record has come. */
    public boolean isBehind(Backlog backlog) {
        return traffic.isBehind(backlog) || incidents.hasHeldPast(Instant.ofEpochMilli(backlog.time()));
    }

    /** Takes a whole topic's counts after an object has reached a key or path limit and become a map. */
    public void noteLimits(PathStats counts) {
        pathsOf("").noteLimits(counts, schema);
    }

    /**
     * Clears an open incident, or returns false if it is not open. Its cause raises no new alert until it has ended and
     * recurred.
     */
    public boolean dismiss(int incident, String author) {
        return incidents.dismiss(incident, author);
    }

    /** Takes a mute, or returns false if its incident is not open and has never been muted. */
    public boolean mute(Mute mute) {
        return incidents.mute(mute);
    }

    public void numberAfter(int lastAlert) {
        incidents.numberAfter(lastAlert);
    }

    /** Returns the alerts since the last call. */
    public List<Alert> takeAlerts() {
        raise(false);
        return incidents.takeNews();
    }

    private void raise(boolean more) {
        incidents.raise(more, producers::spread);
    }

    /** Returns who sends what, by name. */
    public List<ProducerSummary> producers() {
        return ProducerSummaries.of(producers, traffic.senders(), schemas);
    }

    /** Returns the fields that could name the producer, likeliest first. */
    public List<SchemaPath> producerFields(Schema current) {
        return ProducerSummaries.likelyFields(current, values);
    }

    /** Returns the rate of the stream, or with a name, of a topic that it is split into. */
    public Optional<RateSummary> rate(String derived, Instant now) {
        return traffic.rate(derived, now);
    }

    public List<PathPeriod> trend(SchemaPath path) {
        return trends.of(path);
    }

    /** Returns the fields that no producer sends any more, each with about when it was last seen. */
    public Map<SchemaPath, Instant> stoppedFields() {
        return trends.stopped(options.leastRecords());
    }

    public void write(JsonObject document) {
        incidents.write(document);
        JsonObject lastSeen = new JsonObject();
        traffic.senders().all().stream()
                .filter(sender -> sender.lastSeen > 0
                        && (sender.name.isEmpty()
                                ? sender.equals(traffic.senders().stream)
                                : traffic.senders().areProducers))
                .forEach(sender -> lastSeen.number(sender.name, sender.lastSeen));
        document.number("version", version)
                .number("records", records)
                .put("lastSeen", lastSeen)
                .put("stream", stream.write())
                .put("contract", faults.write())
                .text("traffic", traffic.write())
                .text("values", values.write());
        producers.write(document);
        trends.write(document);
        schemas.write(document);
    }

    public void read(JsonValue document) {
        incidents.read(document);
        version = (int) document.get("version").number();
        stream.read(document.get("stream"));
        faults.read(document.get("contract"));
        if (document.get("format").number() == 1) {
            PathHistory root = producers.edit("").root;
            root.read(document.get("paths"));
            records = root.lastRecord;
        } else {
            records = document.get("records").number();
            traffic.read(PackedValues.of(document.get("traffic")));
            values.read(PackedValues.of(document.get("values")));
            producers.read(document);
            trends.read(document);
            schemas.read(document);
        }
        incidents.setRecords(records);
    }
}
