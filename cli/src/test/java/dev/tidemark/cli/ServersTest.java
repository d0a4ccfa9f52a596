package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.store.SchemaVersion;
import dev.tidemark.testkit.KafkaBroker;
import dev.tidemark.testkit.Python;
import dev.tidemark.testkit.ZooKeeperServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The command against a real broker and a real ZooKeeper. */
@Timeout(120)
class ServersTest {
    private static final String PASSWORD = "correct-horse-7";

    private static KafkaBroker broker;
    private static ZooKeeperServer zooKeeper;

    @TempDir
    Path folder;

    @BeforeAll
    static void startServers() throws Exception {
        broker = KafkaBroker.builder().saslPlain("ops", PASSWORD).start();
        zooKeeper = ZooKeeperServer.start();
        try (KafkaProducer<String, String> producer = DriftingStream.producer(broker)) {
            for (String topic : List.of("pages", "ignored", "tidemark-changes")) {
                DriftingStream.createTopic(broker, topic, 1);
                producer.send(new ProducerRecord<>(topic, "{\"id\":1}")).get();
            }
        }
    }

    @AfterAll
    static void stopServers() {
        broker.close();
        zooKeeper.close();
    }

    @Test
    void aConfigFileOfSchemaInfererRunsAsItIs() throws IOException {
        Path config = Files.writeString(folder.resolve("inferer.properties"), """
                # Kafka
                topics=pages,ignored
                topics.blacklist=ignored
                metadata.broker.list=%s
                kafka.broker.zk.connect=%s
                consumer.type=baryon
                topic.start.offset=-2
                topic.repartition.size=4
                spark.num.receivers=3
                rdd.sampling.ratio=1.0
                topic.warmup.policy=TIME
                topic.warmup.time.sec=60
                store.type=ZOOKEEPER
                store.zk.connect=%<s
                store.zk.root=/schemas
                publisher.type=DEFAULT
                publisher.hive.db=events
                publisher.hive.serde.jar=/opt/serde.jar
                publisher.hive.serde.class=org.openx.data.jsonserde.JsonSerDe
                publisher.hive.blacklist=
                """.formatted(
                        broker.bootstrapServers(), zooKeeper.connectString()));
        Run run = Run.of("watch", "--once", "--config", config, "--format", "json");

        assertThat(run.versions()).map(SchemaVersion::topic).containsExactly("pages");
        assertThat(run.err().lines().filter(line -> line.contains("has no effect")))
                .hasSize(2)
                .anyMatch(line -> line.contains("topic.repartition.size in " + config + ", line 8"))
                .anyMatch(line -> line.contains("kafka.broker.zk.connect"));
        assertThat(Run.of("show", "pages", "--store", "zk://" + zooKeeper.connectString() + "/schemas")
                        .result())
                .contains("id: integer");
    }

    @Test
    void aTopicLandsInAFolderWithEachMessagesPlaceAndTime() throws Exception {
        Python.require();
        DriftingStream.createTopic(broker, "landing", 2);
        try (KafkaProducer<String, String> producer = DriftingStream.producer(broker)) {
            producer.send(new ProducerRecord<>("landing", 0, 1_700_000_000_001L, null, "{\"id\":1}"))
                    .get();
            producer.send(new ProducerRecord<>("landing", 1, 1_700_000_000_002L, null, "{oops"))
                    .get();
            producer.send(new ProducerRecord<>("landing", 1, 1_700_000_000_003L, null, "{\"id\":2}"))
                    .get();
        }
        Path out = folder.resolve("out");
        Run.of("land", "--bootstrap-servers", broker.bootstrapServers(), "--topic=landing", "--to", out)
                .result();

        assertThat(Python.run("""
                import duckdb, sys
                for suffix, column in ("", "id"), ("_rejected", "decode(bytes)"):
                    rows = duckdb.read_parquet(f"{sys.argv[1]}{suffix}/*.parquet")
                    for row in sorted(rows.project(f"_source.name, _source.partition, _source.offset, epoch_ms(_time), {column}").fetchall()):
                        print(*row)
                """, out.toString()).lines())
                .containsExactly(
                        "landing 0 0 1700000000001 1",
                        "landing 1 1 1700000000003 2",
                        "landing 1 0 1700000000002 {oops");
    }

    @Test
    void aContractIsHeldAgainstAKafkaTopic() throws IOException {
        Path contract = Files.writeString(folder.resolve("c.json"), "{\"required\":[\"url\"]}");

        Run check = Run.of(
                "check", "--contract", contract, "--bootstrap-servers", broker.bootstrapServers(), "--topic", "pages");

        assertThat(check.exit()).isEqualTo(1);
        assertThat(check.out()).isEqualTo("$.url: required, but missing (1 record: pages, partition 0, offset 0)\n");
    }

    @Test
    void aMessageThatBreaksTheContractRaisesOneAlertAndStaysOut() throws Exception {
        Path contract = Files.writeString(folder.resolve("c.json"), "{\"required\":[\"id\"]}");
        DriftingStream.createTopic(broker, "guarded", 1);
        try (KafkaProducer<String, String> producer = DriftingStream.producer(broker)) {
            for (String message : List.of("{\"id\":1}", "{\"stray\":\"private\"}", "{\"stray\":2}")) {
                producer.send(new ProducerRecord<>("guarded", message)).get();
            }
        }

        Run watch = Run.of(
                "watch",
                "--once",
                "--bootstrap-servers",
                broker.bootstrapServers(),
                "--topic",
                "guarded",
                "--store",
                folder.resolve("store"),
                "--set",
                "contract.guarded=" + contract,
                "--set",
                "contracts.keep.out=true");

        assertThat(watch.result())
                .contains("id: integer", "required, but missing; since ", "(guarded, partition 0, offset 1)")
                .containsOnlyOnce("CONTRACT_VIOLATED")
                .doesNotContain("stray", "private");
    }

    @Test
    void aHistoryMovesToZooKeeperAndBackWithItsDocuments() {
        Path shop = Run.ROOT.resolve("examples/shop");
        String remote = "zk://" + zooKeeper.connectString() + "/copied";
        List<SchemaVersion> versions = Run.of(
                        "watch", "--once", shop, "--format", "json", "--store", folder.resolve("a"))
                .versions();
        Run.of("copy-store", folder.resolve("a"), remote).result();
        Run.of("copy-store", remote, folder.resolve("b")).result();

        assertThat(Run.of("history", "shop", "--format", "json", "--store", folder.resolve("b"))
                        .versions())
                .isEqualTo(versions)
                .hasSize(3);
        assertThat(Run.of("watch", "--once", shop, "--store", folder.resolve("b"))
                        .err())
                .startsWith("0 records");
        assertThat(Run.of("copy-store", folder.resolve("missing"), remote).exit())
                .isEqualTo(3);
    }

    @Test
    void saslWorksAndNoSecretIsEverShown() throws Exception {
        String login = "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"ops\" password=";
        Run good = watchWithSasl(login + "\"${env:SECRET}\";", PASSWORD);
        assertThat(good.result()).contains("pages version 1").doesNotContain("tidemark-changes version");

        Run refused = watchWithSasl(login + "\"${env:SECRET}\";", "wrong-" + PASSWORD);
        assertThat(refused).matches(run -> run.exit() == 3 && run.err().contains("refused the login"));

        Run malformed = watchWithSasl(login + "two " + PASSWORD + ";", "");
        assertThat(malformed.exit()).isEqualTo(2);

        assertThat(good + " " + refused + " " + malformed).doesNotContain(PASSWORD);
        try (Stream<Path> files = Files.walk(folder.resolve(".tidemark"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                assertThat(Files.readString(file, ISO_8859_1)).doesNotContain(PASSWORD);
            }
        }
    }

    private Run watchWithSasl(String jaas, String secret) throws Exception {
        try (Launched watch = new Launched(
                folder,
                "256m",
                Map.of("SECRET", secret),
                "watch",
                "--once",
                "--debug",
                "--bootstrap-servers",
                broker.saslClientConfig().get("bootstrap.servers"),
                "--topic-pattern",
                "pages|tidemark.*",
                "--set",
                "kafka.security.protocol=SASL_PLAINTEXT",
                "--set",
                "kafka.sasl.mechanism=PLAIN",
                "--set",
                "kafka.sasl.jaas.config=" + jaas,
                "--set",
                "publisher.type=KAFKA,LOG",
                "--set",
                "broker.timeout.sec=30")) {
            return watch.finish();
        }
    }
}
