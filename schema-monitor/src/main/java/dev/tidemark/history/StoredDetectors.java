package dev.tidemark.history;

import dev.tidemark.counts.Rules;
import dev.tidemark.monitor.internal.detect.AlertOptions;
import dev.tidemark.monitor.internal.detect.Detectors;
import dev.tidemark.monitor.internal.state.AlertLog;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;

/** Reads a topic's detectors, only to ask them what they know. */
final class StoredDetectors {
    private StoredDetectors() {}

    static Detectors read(SchemaStore store, String topic) {
        Detectors detectors = new Detectors(topic, AlertOptions.of(Settings.defaults()), Rules.of(Settings.defaults()));
        store.read(AlertLog.name(topic))
                .ifPresent(document -> AlertLog.decode(topic, document, json -> {
                    detectors.read(json);
                    return detectors;
                }));
        return detectors;
    }
}
