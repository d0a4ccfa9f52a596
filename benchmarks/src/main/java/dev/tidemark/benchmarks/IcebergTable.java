package dev.tidemark.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.testkit.KafkaBroker;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;

/**
 * A topic landed in an Iceberg table, against Iceberg's own sink for Kafka Connect, with one broker and the same kind of
 * catalog. Our time is that of the whole process. The sink's starts only when its tasks have.
 */
final class IcebergTable {
    private static final long BYTES = Long.getLong("tidemark.iceberg.bytes", 1_000_000_000);
    private static final int PARTITIONS = 4;
    private static final String HEAP = "-Xmx1g";
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private IcebergTable() {}

    static void run(List<String> inputs) throws Exception {
        String connect = connectClassPath();
        List<String> files =
                inputs.stream().filter(input -> !Inputs.isGenerated(input)).toList();
        Table table = new Table("input", "land MB/s", "Connect sink MB/s", "ratio");
        try (KafkaBroker broker = KafkaBroker.builder()
                        .setting("log.segment.delete.delay.ms", "0")
                        .start();
                Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()))) {
            for (String input : files.isEmpty() ? List.of(":orders") : files) {
                byte[] records = Inputs.load(input);
                String topic = "topic-" + UUID.randomUUID();
                long times = BYTES / records.length + 1;
                admin.createTopics(List.of(
                                new NewTopic(topic, PARTITIONS, (short) 1),
                                new NewTopic("control-" + topic, 1, (short) 1)))
                        .all()
                        .get();
                long count = KafkaTable.produce(broker.bootstrapServers(), topic, Inputs.split(records), times);
                double ours = land(broker.bootstrapServers(), topic, count);
                double theirs = sink(connect, broker.bootstrapServers(), topic, count);
                double megabytes = times * records.length / 1e6;
                table.row(Inputs.label(input), megabytes / ours, megabytes / theirs, theirs / ours);
                admin.deleteTopics(List.of(topic)).all().get();
            }
        }
    }

    /** Kafka Connect is in no module's dependencies, so that only this table downloads it. */
    private static String connectClassPath() throws Exception {
        Path list = Checkout.file("connect-classpath");
        Checkout.run(List.of(
                "mvn",
                "--batch-mode",
                "--file=" + Checkout.ROOT.resolve("benchmarks/src/main/connect/pom.xml"),
                "-Dmdep.outputFile=" + list,
                "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath"));
        return Files.readString(list).strip();
    }

    private static Path emptyFolder(String name) throws IOException {
        Path folder = Checkout.file(name).toAbsolutePath();
        FileUtils.deleteDirectory(folder.toFile());
        return Files.createDirectory(folder);
    }

    private static double land(String servers, String topic, long count) throws Exception {
        Path folder = emptyFolder("land");
        try {
            long start = System.nanoTime();
            Checkout.run(List.of(
                    "env",
                    "JAVA_OPTS=" + HEAP,
                    Checkout.TIDEMARK,
                    "land",
                    "--once",
                    "--bootstrap-servers=" + servers,
                    "--topic=" + topic,
                    "--table=db.t",
                    "--warehouse=" + folder,
                    "--store=" + folder.resolve("store")));
            double seconds = (System.nanoTime() - start) / 1e9;
            if (rows(folder) != count) {
                throw new IllegalStateException("The table has " + rows(folder) + " of " + count + " rows");
            }
            return seconds;
        } finally {
            FileUtils.deleteDirectory(folder.toFile());
        }
    }

    /** Returns NaN if the sink fails, as it does on a field whose type changes. */
    private static double sink(String classPath, String servers, String topic, long count) throws Exception {
        Path folder = emptyFolder("connect");
        // Its tasks would race to create the namespace, and the loser would die. Another table in it prevents that.
        Checkout.run(List.of(
                Checkout.TIDEMARK,
                "land",
                "--once",
                Files.writeString(folder.resolve("other.json"), "{}").toString(),
                "--table=db.other",
                "--warehouse=" + folder,
                "--store=" + folder.resolve("store")));
        // The consumer is tuned as ours is. Short commits keep the wait for the last one out of the time, and an idle
        // task takes part in one only when it flushes its offsets.
        Path worker = Files.writeString(folder.resolve("worker.properties"), """
                bootstrap.servers=%s
                listeners=http://127.0.0.1:0
                plugin.discovery=service_load
                offset.storage.file.filename=offsets
                offset.flush.interval.ms=500
                key.converter=org.apache.kafka.connect.converters.ByteArrayConverter
                value.converter=org.apache.kafka.connect.json.JsonConverter
                value.converter.schemas.enable=false
                consumer.max.poll.records=5000
                consumer.receive.buffer.bytes=-1
                """.formatted(servers));
        Path connector = Files.writeString(folder.resolve("sink.properties"), """
                name=%1$s
                connector.class=org.apache.iceberg.connect.IcebergSinkConnector
                tasks.max=%2$d
                topics=%1$s
                iceberg.tables=db.t
                iceberg.tables.auto-create-enabled=true
                iceberg.tables.evolve-schema-enabled=true
                iceberg.control.topic=control-%1$s
                iceberg.control.commit.interval-ms=2000
                iceberg.kafka.auto.offset.reset=earliest
                iceberg.catalog=tidemark
                iceberg.catalog.type=jdbc
                iceberg.catalog.uri=jdbc:sqlite:%3$s/catalog.db
                iceberg.catalog.jdbc.busy_timeout=10000
                iceberg.catalog.warehouse=%3$s
                """.formatted(
                        topic, Math.min(PARTITIONS, Runtime.getRuntime().availableProcessors()), folder));
        Path log = folder.resolve("connect.log");
        ProcessBuilder builder = new ProcessBuilder(
                        Checkout.JAVA,
                        HEAP,
                        "-XX:+UseParallelGC",
                        "org.apache.kafka.connect.cli.ConnectStandalone",
                        worker.toString(),
                        connector.toString())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("CLASSPATH", classPath);
        Process process = builder.start();
        try {
            long start = System.nanoTime();
            for (boolean started = false; rows(folder) < count; Thread.sleep(100)) {
                String logged = Files.readString(log, StandardCharsets.ISO_8859_1);
                if (!started && logged.contains("Sink task finished initialization")) {
                    started = true;
                    start = System.nanoTime();
                }
                if (!process.isAlive()
                        || logged.contains("Task is being killed")
                        || System.nanoTime() - start > PATIENCE.toNanos()) {
                    System.err.println(
                            "The sink failed. Its log ends:\n" + logged.substring(Math.max(0, logged.length() - 8000)));
                    return Double.NaN;
                }
            }
            return (System.nanoTime() - start) / 1e9;
        } finally {
            process.destroyForcibly().waitFor();
            FileUtils.deleteDirectory(folder.toFile());
        }
    }

    /** Returns how many rows the newest metadata file counts. */
    private static long rows(Path warehouse) {
        try (Stream<Path> files = Files.list(warehouse.resolve("db/t/metadata"))) {
            Path newest = files.filter(file -> file.toString().endsWith(".metadata.json"))
                    .max(Comparator.naturalOrder())
                    .orElseThrow(IOException::new);
            return new ObjectMapper()
                    .readTree(newest.toFile()).findValues("total-records").stream()
                            .mapToLong(JsonNode::asLong)
                            .max()
                            .orElse(0);
        } catch (IOException notYetWritten) {
            return 0;
        }
    }
}
