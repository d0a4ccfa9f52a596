package dev.tidemark.history;

import dev.tidemark.monitor.DerivedTopics;
import dev.tidemark.monitor.internal.detect.Detectors;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.status.PathPeriod;
import dev.tidemark.status.ProducerSummary;
import dev.tidemark.status.RateSummary;
import dev.tidemark.store.SchemaStore;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How a topic's records have come and what its paths have held, as the alerts' detectors knew it when it was read. */
public final class TopicActivity {
    private final SchemaStore store;
    private final String topic;
    private final Detectors detectors;

    private TopicActivity(SchemaStore store, String topic) {
        this.store = store;
        this.topic = topic;
        this.detectors = StoredDetectors.read(store, topic);
    }

    public static TopicActivity read(SchemaStore store, String topic) {
        return new TopicActivity(store, topic);
    }

    /** Returns the rate, unless no record has had a time. That of a derived topic is kept with its stream. */
    public Optional<RateSummary> rate(Instant now) {
        return detectors
                .rate("", now)
                .or(() -> DerivedTopics.sourcesOf(store, topic).stream()
                        .flatMap(stream -> StoredDetectors.read(store, stream).rate(topic, now).stream())
                        .max(Comparator.comparing(RateSummary::lastSeen)));
    }

    /** Returns what {@link ProducerHistory#producers} does. */
    public List<ProducerSummary> producers() {
        return detectors.producers();
    }

    /** Returns what a path has held, oldest first. A period is the longer, the older it is. */
    public List<PathPeriod> trend(SchemaPath path) {
        return detectors.trend(path);
    }

    /** Returns the fields that no producer sends any more, each with a time after which it has not been seen. */
    public Map<SchemaPath, Instant> stoppedFields() {
        return detectors.stoppedFields();
    }
}
