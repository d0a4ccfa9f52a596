package dev.tidemark.monitor;

import dev.tidemark.activity.Sample;
import dev.tidemark.alert.Alert;
import dev.tidemark.counts.OffsetRanges;
import dev.tidemark.counts.Rules;
import dev.tidemark.json.AlertJson;
import dev.tidemark.json.JsonDocument;
import dev.tidemark.json.JsonObject;
import dev.tidemark.monitor.internal.detect.AlertOptions;
import dev.tidemark.monitor.internal.detect.BatchWindow;
import dev.tidemark.monitor.internal.detect.Detectors;
import dev.tidemark.monitor.internal.state.AlertLog;
import dev.tidemark.monitor.internal.state.LastOffsets;
import dev.tidemark.monitor.internal.state.Marks;
import dev.tidemark.monitor.internal.state.Marks.Mark;
import dev.tidemark.profile.Profiles;
import dev.tidemark.store.Document;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.StoreConflictException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * This instance's copy of the document that holds a topic's detector state and latest alerts. Discard it after a failed
 * write, because it then holds changes that the store does not.
 */
final class AlertState {
    private final String topic;
    private final Detectors detectors;
    /** The last offset in each partition that the detectors have seen. */
    private LastOffsets judged = new LastOffsets();

    private Marks includes = Marks.NONE;
    private List<Alert> latest = List.of();
    private long revision = Document.ABSENT;

    private AlertState(String topic, Detectors detectors) {
        this.topic = topic;
        this.detectors = detectors;
    }

    static AlertState of(String topic, Optional<Document> stored, AlertOptions options, Rules rules) {
        AlertState state = new AlertState(topic, new Detectors(topic, options, rules));
        return stored.map(document -> AlertLog.decode(topic, document, json -> {
                    state.detectors.read(json);
                    state.judged = LastOffsets.in(json, "judged");
                    state.includes = Marks.in(json);
                    state.latest = AlertLog.decode(topic, json).latest();
                    state.revision = document.revision();
                    return state;
                }))
                .orElse(state);
    }

    /** Stores an empty detector state for a topic. Its next alert gets the number after {@code lastAlert}. */
    static void restart(String topic, int lastAlert, MonitorContext context) {
        AlertState state = of(topic, Optional.empty(), context.alerts(), context.rules());
        state.detectors.numberAfter(lastAlert);
        state.tryWrite(context.store(), List.of());
    }

    Detectors detectors() {
        return detectors;
    }

    long revision() {
        return revision;
    }

    boolean includes(Mark mark) {
        return includes.cover(mark);
    }

    /** Returns whether some alerts are those of the last write that had any. */
    boolean has(List<Alert> alerts) {
        return latest.equals(alerts);
    }

    /** Returns the number of the last alert of the last write that had any. */
    int lastAlert() {
        return latest.get(latest.size() - 1).sequence();
    }

    /**
     * Passes a commit's batches to the detectors. It skips those that a program's own consumer has read again, which
     * could clear an alert that the next batches would raise again. The remembered offsets also move backward, so when a
     * topic restarts from offset 0, only the batches of this call are skipped.
     */
    void add(Mark mark, Intake intake, List<Sample> samples) {
        List<BatchWindow> windows = new ArrayList<>();
        for (Intake.Batch batch : intake.batches()) {
            OffsetRanges offsets = Profiles.offsets(batch.profile());
            windows.add(new BatchWindow(
                    batch.profile(),
                    batch.recordTime() > 0 ? batch.recordTime() : batch.time().toEpochMilli(),
                    batch.recordTime() > 0,
                    !batch.sampled() && !judged.coversSomeOf(offsets),
                    !judged.coversAllOf(offsets)));
        }
        detectors.add(windows, samples);
        intake.readings().forEach(detectors::add);
        detectors.add(intake.traffic());
        detectors.add(intake.schemas());
        intake.backlog().ifPresent(detectors::follow);
        intake.batches().forEach(batch -> judged.resetPartitions(Profiles.offsets(batch.profile())));
        includes = includes(mark) ? includes : includes.with(mark);
    }

    /** Writes the state with its new alerts, and returns false if another writer came first. */
    boolean tryWrite(SchemaStore store, List<Alert> news) {
        if (!news.isEmpty()) {
            latest.forEach(alert -> AlertLog.archive(store, alert));
            latest = news;
        }
        JsonObject document =
                new JsonObject().number("format", AlertLog.FORMAT).array("latest", latest, AlertJson::write);
        includes.write(document);
        judged.write(document, "judged");
        detectors.write(document);
        try {
            revision = store.write(AlertLog.name(topic), JsonDocument.bytes(document), revision);
            return true;
        } catch (StoreConflictException e) {
            return false;
        }
    }
}
