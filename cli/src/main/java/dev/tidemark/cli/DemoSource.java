package dev.tidemark.cli;

import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.monitor.StreamFeed;
import dev.tidemark.monitor.StreamSource;
import dev.tidemark.note.Note;
import dev.tidemark.note.TopicNotes;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.Settings;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Plays the demo's past as fast as the monitor takes it, and then goes on in real time. */
final class DemoSource implements StreamSource {
    private static final Duration STEP = Duration.ofHours(2);

    /** How long after a release its version is stored. */
    private static final Duration NOTICED_AFTER = Duration.ofMinutes(5);

    private final Instant start;
    private final DemoClock clock;
    private final SchemaMonitor monitor;
    private final Runnable onLive;
    private final List<DemoTopic> topics;
    private final NavigableSet<Duration> steps = new TreeSet<>();
    private final Set<Duration> commits = new HashSet<>();

    DemoSource(Instant start, DemoClock clock, SchemaMonitor monitor, Settings settings, Runnable onLive) {
        this.start = start;
        this.clock = clock;
        this.monitor = monitor;
        this.onLive = onLive;
        this.topics = DemoShop.topics().stream()
                .map(topic -> new DemoTopic(topic, start, settings))
                .toList();
        for (Duration time = Duration.ZERO; time.abs().compareTo(DemoShop.PAST) < 0; time = time.minus(STEP)) {
            steps.add(time);
        }
        // A commit at every step would take most of the time, and alerts go by the records' own times.
        commits.addAll(List.of(steps.first(), steps.last()));
        for (Duration release : DemoShop.RELEASES) {
            commits.addAll(List.of(release, release.plus(NOTICED_AFTER)));
        }
        steps.addAll(commits);
    }

    @Override
    public boolean poll(Function<String, StreamFeed> feeds) {
        Duration step = steps.pollFirst();
        if (step == null) {
            Duration now = Duration.between(start, clock.instant());
            topics.forEach(topic -> topic.playUntil(now, feeds));
            return false;
        }
        clock.set(start.plus(step));
        topics.forEach(topic -> topic.playUntil(step, feeds));
        if (commits.contains(step)) {
            monitor.flush();
            describeNewTopics();
        }
        if (steps.isEmpty()) {
            clock.goLive();
            onLive.run();
        }
        return true;
    }

    /** Only a topic that has a version can take a note. */
    private void describeNewTopics() {
        for (DemoShop.Topic topic : DemoShop.topics()) {
            if (monitor.store().current(topic.name()).isPresent()) {
                TopicNotes.of(monitor.store(), topic.name()).replace(SchemaPath.root(), Note.NONE, topic.note());
            }
        }
    }
}
