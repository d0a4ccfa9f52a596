package dev.tidemark.history;

import dev.tidemark.monitor.internal.detect.Detectors;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.status.ProducerSummary;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import java.util.List;

/** Who sends what to a topic, as the alerts' detectors knew it when it was read. */
public final class ProducerHistory {
    private final Detectors detectors;
    private final Schema schema;

    private ProducerHistory(Detectors detectors, Schema schema) {
        this.detectors = detectors;
        this.schema = schema;
    }

    public static ProducerHistory read(SchemaStore store, String topic) {
        return new ProducerHistory(
                StoredDetectors.read(store, topic),
                store.current(topic).map(SchemaVersion::schema).orElse(Schema.empty()));
    }

    /** Returns the producers in order of name. Without {@code producer.field} or {@code producer.header} there is one. */
    public List<ProducerSummary> producers() {
        return detectors.producers();
    }

    /** Returns the fields that look as if they named the producer, likeliest first. */
    public List<SchemaPath> likelyFields() {
        return detectors.producerFields(schema);
    }
}
