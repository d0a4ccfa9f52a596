package dev.tidemark.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.profile.Profiler;
import dev.tidemark.store.memory.MemoryStore;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What ten times as much costs. The monitor has a store in memory, so that no disk hides its own work. */
final class GrowthTable {
    private static final int ROUNDS = 5;
    private static final int FIELDS = 20;
    private static final int RECORDS_IN_A_BATCH = 1_000;
    private static final String TOPIC = "events";

    private final Table table = new Table("ten times the", "from", "ms", "then ms", "ratio");

    private GrowthTable() {}

    static void run() throws Exception {
        GrowthTable growth = new GrowthTable();
        growth.row("records", 100_000, count -> () -> records(count));
        growth.row("paths", 10_000, GrowthTable::paths);
        growth.row("topics", 500, count -> () -> topics(count));
        growth.row("versions", 100, count -> () -> versions(count));
        growth.row("paths stored, for 100 batches with no change", 1_000, paths -> unchanged(paths, 100, false));
        growth.row("paths stored, for a checkpoint with no change", 1_000, paths -> unchanged(paths, 1, true));
        Table memory = new Table("records", "bytes allocated");
        for (int count : List.of(100_000, 1_000_000)) {
            memory.row((double) count, Race.allocated(() -> records(count)));
        }
    }

    /** The small job is timed ten at a time, or it alone could fit between two runs of the collector. */
    private void row(String what, int size, IntFunction<Callable<?>> jobOfSize) throws Exception {
        Callable<?> small = jobOfSize.apply(size);
        Callable<?> tenSmall = () -> {
            for (int i = 1; i < 10; i++) {
                small.call();
            }
            return small.call();
        };
        double[] seconds = Race.best(ROUNDS, tenSmall, jobOfSize.apply(10 * size));
        seconds[0] /= 10;
        table.row(what, (double) size, seconds[0] * 1e3, seconds[1] * 1e3, seconds[1] / seconds[0]);
    }

    /** An event of one of many types, each with fields of its own. */
    private static byte[] event(int type) {
        return IntStream.range(0, FIELDS)
                .mapToObj(field -> "\"field_" + type + "_" + field + "\":" + (field % 2 == 0 ? field : "\"text\""))
                .collect(Collectors.joining(",", "{\"type_" + type + "\":{", "}}"))
                .getBytes(UTF_8);
    }

    private static List<byte[]> events(int paths) {
        return IntStream.range(0, paths / FIELDS).mapToObj(GrowthTable::event).toList();
    }

    private static Profiler records(int count) {
        List<byte[]> events = events(10 * FIELDS);
        Profiler profiler = new Profiler();
        IntStream.range(0, count).forEach(i -> profiler.add(events.get(i % events.size())));
        return profiler;
    }

    private static Callable<?> paths(int count) {
        List<byte[]> events = events(count);
        return () -> {
            Profiler profiler = new Profiler(ScanBenchmark.MAPS_OFF);
            events.forEach(profiler::add);
            return profiler.schema();
        };
    }

    private static int topics(int count) {
        try (SchemaMonitor monitor = monitor()) {
            byte[] event = event(0);
            IntStream.range(0, count)
                    .forEach(i ->
                            monitor.observe(TOPIC + i, new Profiler().add(event).drain()));
            monitor.flush();
            return monitor.store().topics().size();
        }
    }

    /** Each version makes one more field nullable, so the schema keeps its size. */
    private static int versions(int count) {
        try (SchemaMonitor monitor = monitor()) {
            Profiler profiler = new Profiler(ScanBenchmark.MAPS_OFF);
            events(1_000).forEach(profiler::add);
            for (int i = 0; i < count; i++) {
                int type = i / FIELDS;
                profiler.add("{\"type_" + type + "\":{\"field_" + type + "_" + i % FIELDS + "\":null}}");
                store(monitor, profiler);
            }
            return monitor.store().current(TOPIC).orElseThrow().number();
        }
    }

    private static Callable<?> unchanged(int paths, int batches, boolean checkpoint) {
        SchemaMonitor monitor = monitor();
        Profiler profiler = new Profiler(ScanBenchmark.MAPS_OFF);
        List<byte[]> events = events(paths);
        events.forEach(profiler::add);
        store(monitor, profiler);
        return () -> {
            for (int batch = 0; batch < batches; batch++) {
                IntStream.range(0, RECORDS_IN_A_BATCH).forEach(i -> profiler.add(events.get(i % 10)));
                monitor.observe(TOPIC, profiler.drain());
            }
            if (checkpoint) {
                monitor.flush();
            }
            return monitor.store().current(TOPIC);
        };
    }

    private static SchemaMonitor monitor() {
        return SchemaMonitor.builder(new MemoryStore())
                .settings(ScanBenchmark.MAPS_OFF)
                .build();
    }

    private static void store(SchemaMonitor monitor, Profiler profiler) {
        monitor.observe(TOPIC, profiler.drain());
        monitor.flush();
    }
}
