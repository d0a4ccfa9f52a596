package dev.tidemark.monitor.internal.detect;

import static java.util.Objects.requireNonNull;

import dev.tidemark.alert.AlertKind;
import dev.tidemark.counts.Limit;
import dev.tidemark.counts.PathStats;
import dev.tidemark.counts.Rules;
import dev.tidemark.schema.Field;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Watches one producer's paths for fields that go missing, for jumps in the rate of nulls, for kinds that it did not use
 * to send, and for objects that became maps by reaching a limit. It works on the counts of a window, which is a batch of
 * records of any size.
 */
final class PathDetector {
    private static final double LEAST_RISE_OF_NULLS = 0.1;
    private static final int NULLS_OF_A_TYPE = 3;
    private static final double LEAST_RISE_OF_ABSENCE = 0.05;
    private static final double LEAST_RISE_OF_STRANGERS = 0.02;

    /** A field that is missing more often than this is judged only by its long absences. */
    private static final double MOST_MISSING = 0.5;

    /** A partial absence must show in this many windows, or it could be one short burst. */
    private static final int LEAST_WINDOWS = 4;

    /** {@code trials} is the most records that can have had values here. */
    private record Visit(PathHistory history, PathStats stats, Schema schema, long trials) {}

    private final Incidents incidents;
    private final AlertOptions options;
    private final Rules rules;
    private final ProducerState producer;
    private final PathHistory root;
    private final List<PathHistory> absent = new ArrayList<>();

    PathDetector(Incidents incidents, AlertOptions options, Rules rules, ProducerState producer) {
        this.incidents = incidents;
        this.options = options;
        this.rules = rules;
        this.producer = producer;
        this.root = producer.root;
    }

    /** Takes a window's counts. Paths that are not in the schema, because they are pending or reverted, are skipped. */
    void add(PathStats counts, Schema schema, Window window, BiConsumer<SchemaPath, PathStats> onPath) {
        Deque<Visit> waiting = new ArrayDeque<>(List.of(new Visit(root, counts, schema, counts.objects())));
        List<Visit> visited = new ArrayList<>();
        while (!waiting.isEmpty()) {
            Visit visit = waiting.remove();
            PathHistory history = visit.history();
            if (history.isNew()) {
                history.firstRecord = window.before();
                history.arrivedBy = window.after();
                history.first = window.sound() == 0
                        ? null
                        : window.onsetAt(visit.stats().first()).witness();
            }
            history.lastRecord = window.after();
            visited.add(visit);
            onPath.accept(history.path, visit.stats());
            countKinds(visit, window);
            if (visit.schema().has(Kind.MAP)) {
                enterMap(visit, waiting);
            } else if (visit.stats().count(Kind.STRUCT) > 0) {
                enterFields(visit, waiting, window);
            }
            PathStats element = visit.stats().element();
            if (element != null && visit.schema().element().isPresent()) {
                long arrays = Math.min(visit.trials(), visit.stats().count(Kind.ARRAY));
                waiting.add(new Visit(
                        history.element(), element, visit.schema().element().get(), arrays));
            }
        }
        visited.forEach(visit -> countNulls(visit, window, visited));
        if (!absent.isEmpty()) {
            new SilentFields(root, schema, window)
                    .explain(absent, options)
                    .forEach(finding -> producer.begin(finding, window));
            absent.clear();
        }
        producer.fade();
    }

    /**
     * Returns how many nulls make an alert. Nulls that have been seen before, and rise at several paths together, mark one
     * type of record, as a cancelled order's do. A slow producer then needs far more of them.
     */
    private long leastNulls(Visit visit, Window window, List<Visit> all) {
        RateJump own = visit.history().nulls;
        int least = Math.max(window.least() / 4, Math.min(10, window.least()));
        if (visit.stats().count(Kind.NULL) == 0) {
            return Long.MAX_VALUE;
        }
        if (!window.slow() || own.recent().hits() + visit.trials() < least) {
            return least;
        }
        long together = all.stream()
                .map(other -> other.history().nulls)
                .filter(other -> other.usual().hits() > 0
                        && 2 * other.recent().hits() >= own.recent().hits())
                .count();
        return together < NULLS_OF_A_TYPE ? least : own.recent().rate() < 0.5 ? Long.MAX_VALUE : options.leastRecords();
    }

    private void countNulls(Visit visit, Window window, List<Visit> all) {
        RateJump nulls = visit.history().nulls;
        long values = visit.stats().values();
        RateJump.Turn turn = nulls.add(
                Proportion.scaled(visit.stats().count(Kind.NULL), values, Math.min(visit.trials(), values)),
                new RateJump.Bar(LEAST_RISE_OF_NULLS, leastNulls(visit, window, all), window.least()),
                () -> window.onsetAt(visit.stats().first(Kind.NULL)));
        producer.report(
                turn, Problem.NULL, visit.history(), nulls, window, () -> "was null in " + nulls.describe("records"));
    }

    private void countKinds(Visit visit, Window window) {
        PathStats stats = visit.stats();
        KindHistory kinds = visit.history().kinds;
        long strange = kinds.count(stats);
        long values = stats.values() - stats.count(Kind.NULL);
        Kind stranger = strange == 0
                ? null
                : stats.kinds().stream().filter(kinds::isStrange).findFirst().orElse(null);
        if (stranger != null
                && kinds.strangers.isHigh()
                && !incidents.isOpen(Problem.KIND.key(visit.history(), producer.name))) {
            kinds.accept(stranger);
        } else if (values > 0) {
            RateJump.Bar bar = window.barOfOddity(LEAST_RISE_OF_STRANGERS);
            RateJump.Turn turn = kinds.strangers.add(
                    Proportion.scaled(strange, values, Math.min(visit.trials(), values)),
                    stranger == null || visit.schema().isPinned() ? bar.outOfReach() : bar,
                    () -> window.onsetAt(stats.first(requireNonNull(stranger))));
            producer.report(
                    turn,
                    Problem.KIND,
                    visit.history(),
                    kinds.strangers,
                    window,
                    () -> "was " + KindHistory.nameOf(requireNonNull(stranger)) + " and not " + kinds.usualNames()
                            + " in " + kinds.strangers.describe("values"));
        }
    }

    private void enterMap(Visit visit, Deque<Visit> waiting) {
        PathStats stats = visit.stats();
        noteLimit(visit.history(), stats);
        PathStats values = stats.mapValue();
        if (!stats.fields().isEmpty()) {
            values = new PathStats();
            for (PathStats field : stats.fields().values()) {
                values.absorb(field, rules.maxObjectKeys());
            }
        }
        if (values != null && visit.schema().mapValue().isPresent()) {
            long maps = Math.min(visit.trials(), stats.objects());
            waiting.add(new Visit(
                    visit.history().mapValue(),
                    values,
                    visit.schema().mapValue().get(),
                    maps));
        }
    }

    private void enterFields(Visit visit, Deque<Visit> waiting, Window window) {
        PathHistory parent = visit.history();
        long objects = visit.stats().objects();
        long trials = Math.min(visit.trials(), objects);
        long before = parent.objects;
        parent.objects += trials;
        visit.stats()
                .fields()
                .forEach((name, stats) -> visit.schema().field(name).ifPresent(known -> {
                    PathHistory field = parent.field(name);
                    if (field.isNew() && before > 0) {
                        field.presence.arriveLate(before, trials, options.leastRecords());
                    } else {
                        see(field, stats, before, Proportion.scaled(stats.present(), objects, trials), window);
                    }
                    waiting.add(new Visit(field, stats, known.schema(), trials));
                }));
        for (PathHistory field : parent.fields()) {
            if (field.presence.silence(parent.objects) > 0 && !field.isNew()) {
                miss(field, visit, window);
            }
        }
    }

    private void see(PathHistory field, PathStats stats, long before, Proportion present, Window window) {
        int least = window.least();
        long gap = Math.min(field.presence.silence(before), Math.max(3, least / 8));
        Onset lacking = field.lacking;
        // If the field was always present, the first record without it is the witness for an alert.
        field.lacking = field.presence.usual().rate() < 1 || stats.firstMissing() == null
                ? null
                : window.onsetAt(stats.firstMissing());
        boolean wasQuiet = field.presence.isQuiet();
        boolean back = field.presence.see(before, present, least);
        if (wasQuiet && !field.missing.isHigh()) {
            if (back) {
                producer.end(Problem.ABSENT, field, window);
            }
            return;
        }

        RateJump missing = field.missing;
        RateJump.Bar bar = new RateJump.Bar(
                LEAST_RISE_OF_ABSENCE,
                missing.hitWindows() + 1 >= LEAST_WINDOWS ? Math.max(15, least / 4) : 5L * least,
                least);
        RateJump.Turn turn = missing.add(
                new Proportion(gap + present.trials(), gap + present.trials() - present.hits()),
                isJudged(missing.usual(), least) ? bar : bar.outOfReach(),
                () -> gap > 0 && lacking != null ? lacking : window.onsetAt(stats.firstMissing()));
        if ((turn == RateJump.Turn.BEGINS || producer.beginsWithOthers(missing, Problem.ABSENT, field, window))
                && !field.presence.isQuiet()) {
            absent.add(field);
        } else if ((back || turn == RateJump.Turn.ENDS) && !missing.isHigh() && !field.presence.isQuiet()) {
            producer.end(Problem.ABSENT, field, window);
        }
    }

    /** A field that is often missing goes with a type of record, and it takes long to learn how those come in runs. */
    private static boolean isJudged(Proportion missing, int least) {
        return missing.rate() <= (missing.trials() >= 25L * least ? MOST_MISSING : LEAST_RISE_OF_ABSENCE);
    }

    private void miss(PathHistory field, Visit visit, Window window) {
        boolean quiet = field.presence.fallsQuiet(visit.history().objects, window.least());
        if (!quiet
                && field.presence.isUnheardOf(visit.history().objects)
                && producer.isWidespread(Problem.ABSENT, field, window)) {
            field.presence.raise();
            quiet = true;
        }
        // A rare field is missing nearly always, so a witness of that is not worth storing.
        boolean common = field.presence.usual().rate() >= 1 - MOST_MISSING;
        if (field.lacking == null || (quiet && field.lacking.witness() == null)) {
            Onset now = window.onsetAt(common || quiet ? visit.stats().firstObject() : null);
            field.lacking = new Onset(
                    field.lastRecord, field.lacking == null ? now.time() : field.lacking.time(), now.witness());
        }
        if (quiet && !field.missing.isHigh()) {
            absent.add(field);
            if (window.slow() && field.missing.usual().rate() <= LEAST_RISE_OF_ABSENCE) {
                // So short an absence may be part of a partial one, which must end too before the alert clears.
                field.missing.raise();
            }
        }
    }

    /**
     * Finds objects that a limit turned into maps. It needs the whole topic's counts, because a limit can be reached in
     * total without being reached in any single window.
     */
    void noteLimits(PathStats counts, Schema schema) {
        schema.walk((path, at, field) -> {
            PathStats stats = at.has(Kind.MAP) ? counts.at(path) : null;
            if (stats != null && stats.mapBecauseOf() != null) {
                noteLimit(root.at(path), stats);
            }
        });
    }

    private void noteLimit(PathHistory history, PathStats stats) {
        Limit limit = stats.mapBecauseOf();
        if (limit != null && !history.madeMapByLimit) {
            history.madeMapByLimit = true;
            String message = history.path + " reached "
                    + limit.describe(limit == Limit.PATHS ? rules.maxPaths() : rules.maxObjectKeys())
                    + " and became a map, whose keys are no longer told apart";
            incidents.begin(new Finding(
                    limitKey(history),
                    AlertKind.LIMIT_REACHED,
                    "",
                    history.path,
                    null,
                    message,
                    new Onset(root.lastRecord, 0, null)));
        }
    }

    /** Forgets the paths that a schema lacks, after a revert or once an object has become a map. */
    void keepOnly(Schema schema) {
        keepOnly(root, schema);
    }

    private void keepOnly(PathHistory history, Schema schema) {
        if (history.madeMapByLimit && !schema.has(Kind.MAP)) {
            history.madeMapByLimit = false;
            incidents.end(limitKey(history), history.path + " is no longer a map");
        }
        for (PathHistory child : history.children()) {
            Optional<Schema> kept = switch (child.path.step()) {
                case FIELD -> schema.field(child.path.name()).map(Field::schema);
                case MAP_VALUE -> schema.mapValue();
                case ELEMENT, ROOT -> schema.element();
            };
            if (kept.isPresent()) {
                keepOnly(child, kept.get());
            } else {
                history.remove(child);
                child.all().forEach(this::forget);
            }
        }
    }

    private void forget(PathHistory gone) {
        String message = gone.path + " is no longer in the schema";
        Arrays.stream(Problem.values()).forEach(problem -> incidents.end(problem.key(gone, producer.name), message));
        incidents.end(limitKey(gone), message);
    }

    private static String limitKey(PathHistory history) {
        return "map " + history.path;
    }
}
