package dev.tidemark.server.internal.operations;

import dev.tidemark.internal.state.AlertLog;
import dev.tidemark.internal.state.Cursor;
import dev.tidemark.store.SchemaStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The numbers that a store holds, by topic, whichever instance put them there.
 *
 * @param time when reading them began
 */
record StoreSurvey(
        Instant time,
        Map<String, Integer> versions,
        Map<String, Integer> openAlerts,
        List<Backlog> versionsDue,
        List<Backlog> alertsDue) {

    record Backlog(String publisher, String topic, int due) {}

    static StoreSurvey of(SchemaStore store) {
        Instant time = Instant.now();
        Map<String, Integer> versions = new HashMap<>();
        Map<String, Integer> openAlerts = new HashMap<>();
        for (String topic : store.topics()) {
            store.current(topic).ifPresent(current -> versions.put(topic, current.number()));
            openAlerts.put(topic, 0);
        }
        Map<String, Integer> lastAlerts = new HashMap<>();
        for (String topic : AlertLog.topics(store)) {
            AlertLog log = AlertLog.of(store, topic);
            openAlerts.put(topic, log.open().size());
            lastAlerts.put(topic, log.last());
        }
        // The cursors come last, so that what is stored and delivered meanwhile does not pass for a lag.
        return new StoreSurvey(
                time,
                versions,
                openAlerts,
                backlogs(Cursor.all(store), versions),
                backlogs(Cursor.allOfAlerts(store), lastAlerts));
    }

    private static List<Backlog> backlogs(Map<String, Map<String, Cursor>> cursors, Map<String, Integer> latest) {
        List<Backlog> backlogs = new ArrayList<>();
        cursors.forEach((topic, byPublisher) -> byPublisher.forEach((publisher, cursor) -> backlogs.add(
                new Backlog(publisher, topic, Math.max(0, latest.getOrDefault(topic, 0) - cursor.delivered())))));
        return backlogs;
    }
}
