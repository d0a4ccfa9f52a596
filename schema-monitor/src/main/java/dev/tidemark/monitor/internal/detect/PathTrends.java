package dev.tidemark.monitor.internal.detect;

import static java.util.Objects.requireNonNull;

import dev.tidemark.counts.PathStats;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.JsonValue;
import dev.tidemark.monitor.internal.pack.PackedValues;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.status.PathPeriod;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The kinds that each of a topic's paths has held, over time and for all producers together. No alert depends on it.
 *
 * <p>Time is cut into a fixed number of periods. A new one is a minute long, and to make room for it, the two neighbours
 * that are shortest for their age become one. So the last minutes and the last months both show, in a few kilobytes.
 * Only the periods that are being added to are unpacked.
 */
final class PathTrends {
    private static final int MOST_PERIODS = 48;
    private static final int MOST_PATHS = 5_000;
    private static final long MINUTE = Duration.ofMinutes(1).toMillis();
    private static final int KINDS = KindHistory.NAMES.size();
    private static final int OBJECT = KindHistory.indexOf(Kind.STRUCT);

    private static final class Period {
        final long from;
        long to;
        /** Empty while the counts have changes that it lacks. */
        String packed = "";
        /** For each path in turn, a count of each kind. It may end early. */
        long @Nullable [] counts;

        Period(long from, long to) {
            this.from = from;
            this.to = to;
        }

        long[] counts() {
            if (counts == null) {
                PackedValues in = packed.isEmpty() ? new PackedValues().put(0) : PackedValues.ofText(packed);
                counts = new long[in.nextLength()];
                Arrays.setAll(counts, unused -> in.next());
            }
            return counts;
        }

        long count(int at) {
            return at < counts().length ? counts()[at] : 0;
        }

        long[] edit(int length) {
            counts = counts().length < length ? Arrays.copyOf(counts(), length) : counts();
            packed = "";
            return counts;
        }

        String pack() {
            if (packed.isEmpty()) {
                packed = new PackedValues().put(counts().length).put(counts()).toText();
            }
            counts = null;
            return packed;
        }
    }

    /** Where each path's counts start. A path comes after its parent. */
    private final Map<SchemaPath, Integer> starts = new LinkedHashMap<>();

    private final NavigableMap<Long, Period> periods = new TreeMap<>();
    private String packedPaths = "";

    /** Returns what takes the counts of paths at a time. It is good until the next call. */
    BiConsumer<SchemaPath, PathStats> at(long time) {
        Period period = periodAt(time);
        return (path, stats) -> {
            if (starts.size() < MOST_PATHS && starts.putIfAbsent(path, starts.size() * KINDS) == null) {
                packedPaths = "";
            }
            Integer start = starts.get(path);
            if (start != null) {
                long[] counts = period.edit(starts.size() * KINDS);
                stats.kinds().forEach(kind -> counts[start + KindHistory.indexOf(kind)] += stats.count(kind));
            }
        };
    }

    private Period periodAt(long time) {
        Map.Entry<Long, Period> before = periods.floorEntry(time);
        if (before == null || before.getValue().to <= time) {
            long from = Math.floorDiv(time, MINUTE) * MINUTE;
            periods.put(from, new Period(from, from + MINUTE));
            if (periods.size() > MOST_PERIODS) {
                joinTwo();
            }
        }
        return periods.floorEntry(time).getValue();
    }

    private void joinTwo() {
        List<Period> all = List.copyOf(periods.values());
        long end = all.get(all.size() - 1).to;
        int best = 0;
        double least = Double.MAX_VALUE;
        for (int i = 0; i + 1 < all.size(); i++) {
            double share = (double) (all.get(i + 1).to - all.get(i).from) / (double) (end - all.get(i).from);
            if (share < least) {
                least = share;
                best = i;
            }
        }
        Period later = all.get(best + 1);
        long[] counts = all.get(best).edit(later.counts().length);
        Arrays.setAll(counts, at -> counts[at] + later.count(at));
        all.get(best).to = later.to;
        periods.remove(later.from);
    }

    /** Forgets the paths that a schema lacks, after a revert or once an object has become a map. */
    void keepOnly(Schema schema) {
        if (starts.keySet().removeIf(path -> schema.at(path).isEmpty())) {
            int[] kept = starts.values().stream().mapToInt(Integer::intValue).toArray();
            for (Period period : periods.values()) {
                long[] counts = new long[kept.length * KINDS];
                Arrays.setAll(counts, at -> period.count(kept[at / KINDS] + at % KINDS));
                period.counts = counts;
                period.packed = "";
            }
            starts.replaceAll((path, start) -> Arrays.binarySearch(kept, start) * KINDS);
            packedPaths = "";
        }
    }

    /** Returns a path's periods, oldest first, or none if it is not followed. */
    List<PathPeriod> of(SchemaPath path) {
        Integer start = starts.get(path);
        if (start == null) {
            return List.of();
        }
        List<PathPeriod> found = new ArrayList<>();
        for (Period period : periods.values()) {
            Map<String, Long> kinds = new LinkedHashMap<>();
            for (int kind = 0; kind < KINDS; kind++) {
                if (period.count(start + kind) > 0) {
                    kinds.put(KindHistory.NAMES.get(kind), period.count(start + kind));
                }
            }
            found.add(new PathPeriod(
                    Instant.ofEpochMilli(period.from), Instant.ofEpochMilli(period.to), chances(path, period), kinds));
        }
        return found;
    }

    private long values(SchemaPath path, Period period) {
        int start = requireNonNull(starts.get(path));
        return IntStream.range(start, start + KINDS).mapToLong(period::count).sum();
    }

    private long chances(SchemaPath path, Period period) {
        Integer parent =
                path.step() == SchemaPath.Step.FIELD ? starts.get(path.parent().orElseThrow()) : null;
        return Math.max(values(path, period), parent == null ? 0 : period.count(parent + OBJECT));
    }

    /**
     * Returns the fields that have been missing for too long to be chance, each with the end of the last period that
     * had it.
     *
     * @param leastRecords the shortest absence that counts
     */
    Map<SchemaPath, Instant> stopped(int leastRecords) {
        Map<SchemaPath, Instant> stopped = new LinkedHashMap<>();
        for (SchemaPath path : starts.keySet()) {
            long values = 0;
            long chances = 0;
            long missed = 0;
            long lastSeen = 0;
            for (Period period : periods.values()) {
                // The time before a field's first value says nothing of how often it comes.
                missed += values > 0 || values(path, period) > 0 ? chances(path, period) : 0;
                if (values(path, period) > 0) {
                    values += values(path, period);
                    chances += missed;
                    missed = 0;
                    lastSeen = period.to;
                }
            }
            if (missed >= leastRecords && (double) missed * (double) values >= Proportion.ALARMING * (double) chances) {
                stopped.put(path, Instant.ofEpochMilli(lastSeen));
            }
        }
        return stopped;
    }

    void write(JsonObject document) {
        if (packedPaths.isEmpty()) {
            PackedValues out = new PackedValues().put(starts.size());
            // Only its last step is written, so that a deep schema takes no more room than a wide one.
            starts.keySet()
                    .forEach(path -> out.put(path.parent()
                                    .map(starts::get)
                                    .map(start -> start / KINDS)
                                    .orElse(-1))
                            .putText(PathHistory.lastStep(path)));
            packedPaths = out.toText();
        }
        document.put(
                "trends",
                new JsonObject()
                        .text("paths", packedPaths)
                        .array(
                                "periods",
                                periods.values(),
                                period -> List.of(
                                        period.from / MINUTE, (period.to - period.from) / MINUTE, period.pack())));
    }

    void read(JsonValue document) {
        document.find("trends").ifPresent(json -> {
            packedPaths = json.get("paths").text();
            PackedValues in = PackedValues.ofText(packedPaths);
            List<SchemaPath> paths = new ArrayList<>();
            for (int left = in.nextLength(); left > 0; left--) {
                int parent = in.nextInt();
                String step = in.nextText();
                if (parent >= paths.size()) {
                    throw new IllegalArgumentException("a path of the trends has no parent");
                }
                paths.add(parent < 0 ? SchemaPath.root() : PathHistory.child(paths.get(parent), step));
                starts.put(paths.get(paths.size() - 1), starts.size() * KINDS);
            }
            json.get("periods").forEachElement(row -> readPeriod(row.elements()));
        });
    }

    private void readPeriod(List<JsonValue> row) {
        if (row.size() != 3) {
            throw new IllegalArgumentException("a period has a start, a length and counts");
        }
        long from = row.get(0).number() * MINUTE;
        Period period = new Period(from, from + row.get(1).number() * MINUTE);
        period.packed = row.get(2).text();
        // Unpacking verifies the checksum, so that damage is found as the document is read.
        PackedValues.ofText(period.packed);
        periods.put(from, period);
    }
}
