package dev.tidemark.benchmarks;

import dev.tidemark.concurrent.Interval;
import dev.tidemark.jsonschema.JsonSchemaExport;
import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.Profiler;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;

/** One pass over an input as {@code watch} makes it: bare, with formats, with a contract on values, and with a contract, senders, alerts and held changes. */
@State(Scope.Thread)
public class ContractBenchmark {
    /** As often as the readers of files hand over. */
    private final Interval batch = new Interval(Duration.ofMillis(250));

    /** Alerts are judged, and counts stored, only at a checkpoint. */
    private final Interval checkpoint = new Interval(Duration.ofSeconds(5));

    @Param(":small")
    public String input = "";

    private byte[] records = {};
    private Profiler profiler = new Profiler();
    private @Nullable SchemaMonitor monitor;

    @Setup
    public void load(BenchmarkParams run) throws IOException {
        records = Inputs.load(input);
        if (run.getBenchmark().endsWith("bare")) {
            return;
        }
        if (run.getBenchmark().endsWith("formats")) {
            profiler = new Profiler(Settings.defaults().with("detect", "formats"));
            return;
        }
        Schema schema = new Profiler().add(new ByteArrayInputStream(records)).schema();
        String contract = JsonSchemaExport.export(schema).text();
        if (run.getBenchmark().endsWith("values")) {
            profiler =
                    new Profiler(Settings.defaults().with("contract.*", literal(ValueContract.of(contract, records))));
            return;
        }
        String field = SchemaPath.root().field(schema.fields().get(0).name()).toString();
        Settings settings = Settings.defaults()
                .with("contract.*", literal(contract))
                .with("contracts.keep.out", "true")
                .with("witness.field", field)
                .with("change.min.records", "5")
                .with("topic.warmup.time.sec", "0")
                .with("store.type", "HASH");
        profiler = new Profiler(settings);
        monitor = SchemaMonitor.builder(SchemaStore.open(settings))
                .settings(settings)
                .build();
    }

    /** A setting's value would take this for a variable. */
    private static String literal(String contract) {
        return contract.replace("${", "$\\u007b");
    }

    @TearDown
    public void close() {
        if (monitor != null) {
            monitor.close();
        }
    }

    @Benchmark
    public Object bare() throws IOException {
        return pass();
    }

    @Benchmark
    public Object everything() throws IOException {
        return pass();
    }

    @Benchmark
    public Object values() throws IOException {
        return pass();
    }

    @Benchmark
    public Object formats() throws IOException {
        return pass();
    }

    private Profiler pass() throws IOException {
        profiler.add(new ByteArrayInputStream(records));
        if (batch.isOver()) {
            Profile profile = profiler.drain();
            if (!profile.violations().isEmpty()) {
                throw new IllegalStateException("The input breaks its own contract: " + profile.violations());
            }
            if (monitor != null) {
                monitor.observe("input", profile);
                monitor.tick();
                if (checkpoint.isOver()) {
                    monitor.checkpoint();
                }
            }
        }
        return profiler;
    }
}
