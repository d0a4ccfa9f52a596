package dev.tidemark.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.crawler.Crawler;
import dev.tidemark.json.VersionEvent;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.monitor.internal.state.StoreId;
import dev.tidemark.schema.Change;
import dev.tidemark.schema.ChangeKind;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.schema.Witness;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.testkit.KafkaBroker;
import dev.tidemark.testkit.ZooKeeperServer;
import dev.tidemark.testkit.internal.ChildJvm;
import dev.tidemark.testkit.internal.HiveServer;
import dev.tidemark.testkit.internal.Lake;
import dev.tidemark.testkit.internal.PostgresServer;
import dev.tidemark.testkit.internal.TestFiles;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.spark.sql.SparkSession;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the bundle through Spark's own SparkSubmit, beside Spark's own Jackson, Guava, Curator and Kafka client. */
class BundleIT {
    private static final Path BUNDLE =
            Path.of("target/tidemark-spark-bundle.jar").toAbsolutePath();
    private static final List<String> JVM =
            List.of("@" + Path.of("src/test/jvm.options").toAbsolutePath());

    private static final String PATIENCE_SECONDS = "120";

    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>();

    private record Ended(int code, String out, String err) {}

    private static List<String> submit(String master, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                "org.apache.spark.deploy.SparkSubmit",
                "--master",
                master,
                "--conf",
                "spark.ui.enabled=false",
                BUNDLE.toString()));
        command.addAll(List.of(arguments));
        return command;
    }

    private Ended runToEnd(List<String> arguments) throws Exception {
        // Relocating classes can break their bytecode.
        List<String> command = ChildJvm.quickJava("-XX:+BytecodeVerificationRemote");
        command.addAll(JVM);
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile());
        builder.environment()
                .put(
                        "CLASSPATH",
                        Cluster.sparkJars().stream()
                                .map(Path::toString)
                                .collect(Collectors.joining(File.pathSeparator)));
        builder.environment().putAll(environment);
        Process process = builder.start();
        try {
            assertThat(process.waitFor(3, TimeUnit.MINUTES)).isTrue();
            return new Ended(
                    process.exitValue(),
                    Files.readString(folder.resolve("out")),
                    Files.readString(folder.resolve("err")));
        } finally {
            process.destroyForcibly();
        }
    }

    @Test
    void everyClassAndServiceIsTidemarksOrRelocated() throws IOException {
        try (ZipFile jar = new ZipFile(BUNDLE.toFile())) {
            List<String> names = jar.stream()
                    .filter(entry -> !entry.isDirectory())
                    .map(ZipEntry::getName)
                    .toList();

            assertThat(names)
                    .filteredOn(name -> name.endsWith(".class"))
                    .isNotEmpty()
                    .allMatch(name -> name.startsWith("dev/tidemark/"));
            assertThat(names)
                    .filteredOn(name -> name.startsWith("META-INF/services/"))
                    .isNotEmpty()
                    .allMatch(name -> name.startsWith("META-INF/services/dev.tidemark."));
            assertThat(names)
                    .contains("META-INF/licenses/org.postgresql/LICENSE", "META-INF/licenses/de.siegmar/LICENSE");
        }
    }

    @Test
    void infersFilesAndExplainsAWrongSetting() throws Exception {
        Path example =
                Path.of(System.getProperty("tidemark.root"), "schema-core/src/test/resources/cases/job-output-folder");

        Ended inferred = runToEnd(
                submit("local[2]", "--format", "paths", example.resolve("input").toString()));
        Ended wrong = runToEnd(submit("local[1]", "--set", "topcs=a"));
        Ended mixed = runToEnd(submit("local[1]", "--once", "events"));

        assertThat(inferred.code()).as(inferred.err()).isZero();
        assertThat(inferred.out()).isEqualTo(Files.readString(example.resolve("expected.paths")));
        assertThat(wrong.code()).isEqualTo(2);
        assertThat(wrong.err()).contains("Unknown setting topcs in --set; the nearest is topics");
        assertThat(mixed.code()).isEqualTo(2);
        assertThat(mixed.err()).contains("--once is for watching Kafka");
    }

    @Test
    void crawlsALakeAndGoesOnFromItsStore() throws Exception {
        Lake lake = Lake.sample(folder.resolve("lake")).write("towns/all.csv", "zip,people", "00501,12");
        Ended crawled = runToEnd(submit(
                "local[2]",
                "crawl",
                "lake",
                "--format",
                "json",
                "--exclude",
                "clicks",
                "--set",
                "publisher.type=SPARK",
                "--set",
                "store.file.dir=lake/store"));

        assertThat(crawled.code()).as(crawled.err()).isZero();
        assertThat(crawled.out().lines()).hasSize(5).allMatch(line -> line.contains("\"action\":\"CREATED\""));
        try (SchemaStore store = SchemaStore.open(Settings.of(Map.of("store.file.dir", lake.root() + "/store")))) {
            assertThat(Crawler.of(List.of(lake.root().toRealPath().toString()), Settings.defaults())
                            .excluding(lake.root() + "/store")
                            .crawl(store)
                            .filesRead())
                    .as("the files of clicks")
                    .isEqualTo(2);
        }
    }

    @Test
    void keepsItsStoreInThePostgresThatTheEnvironmentNames() throws Exception {
        Lake.sample(folder.resolve("lake"));
        try (PostgresServer postgres = PostgresServer.start()) {
            postgres.sql("CREATE ROLE job LOGIN SUPERUSER PASSWORD 'open-sesame'");
            Path certificate = postgres.certificate("server");
            postgres.restartWith(
                    "ssl=on",
                    "ssl_cert_file=" + certificate,
                    "ssl_key_file=" + certificate.resolveSibling("server.key"));
            environment.put("TIDEMARK_STORE_TYPE", "POSTGRES");
            environment.put(
                    "TIDEMARK_STORE_POSTGRES_URL",
                    postgres.url("job") + "?sslmode=verify-full&sslrootcert=" + certificate);
            environment.put("TIDEMARK_STORE_POSTGRES_TIMEOUT_SEC", PATIENCE_SECONDS);
            environment.put("PGPASSWORD", "open-sesame");

            Ended crawled = runToEnd(submit("local[1]", "crawl", "lake"));

            assertThat(crawled.code()).as(crawled.err()).isZero();
            assertThat(postgres.sql("SELECT encode(name, 'escape') FROM tidemark.tidemark_topics"))
                    .contains("clicks");
        }
    }

    @Test
    void theStreamingJobIsKilledTwiceAndLosesNothing() throws Exception {
        try (KafkaBroker broker =
                        KafkaBroker.builder().saslPlain("job", "open-sesame").start();
                ZooKeeperServer zooKeeper = ZooKeeperServer.start();
                HiveServer hive = HiveServer.start();
                Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()));
                KafkaProducer<String, String> producer = new KafkaProducer<>(
                        Map.of("bootstrap.servers", broker.bootstrapServers()),
                        new StringSerializer(),
                        new StringSerializer())) {
            admin.createTopics(List.of(
                            new NewTopic("pages", 2, (short) 1),
                            new NewTopic("changes", 1, (short) 1),
                            new NewTopic("old-pages-2", 1, (short) 1)))
                    .all()
                    .get();
            producer.send(new ProducerRecord<>("old-pages-2", "{\"other\":1}")).get();
            Map<String, String> values = new HashMap<>(Map.of(
                    "topic.pattern", "pages|ch.*",
                    "topic.warmup.policy", "COUNT",
                    "topic.warmup.records", "3",
                    "store.type", "ZOOKEEPER",
                    "store.zk.connect", zooKeeper.connectString(),
                    "store.zk.root", "/schemas",
                    "publisher.type", "KAFKA,HIVE,SPARK",
                    "publisher.kafka.topic", "changes",
                    "publisher.hive.url", hive.metastoreUri(),
                    "publisher.lease.sec", "1"));
            // A JVM that has just started, on a busy machine, can outlast any of the usual time-outs.
            List.of("broker", "store.zk", "store.zk.session", "publisher.once", "publisher.kafka", "publisher.hive")
                    .forEach(party -> values.put(party + ".timeout.sec", PATIENCE_SECONDS));
            values.put("spark.checkpoint.dir", folder.resolve("checkpoints").toString());
            broker.saslClientConfig().forEach((key, value) -> values.put("kafka." + key, value));
            Path config = TestFiles.writeProperties(folder.resolve("watch.properties"), values);
            Path home = Files.createDirectory(folder.resolve("job"));

            try (SchemaStore store = SchemaStore.open(Settings.load(config));
                    ChildJvm job = new ChildJvm(
                            "Spark",
                            home,
                            Cluster.sparkJars(),
                            JVM,
                            submit("local[2]", "--config", config.toString()),
                            ChildJvm.logs("Starting new streaming query").or(ChildJvm.logs("Resuming at batch")))) {
                Path commits = folder.resolve("checkpoints/" + StoreId.of(store) + "/commits");
                send(producer, 0, "{\"id\":1,\"early\":true}");
                job.start();
                Await.until(() -> Files.exists(commits.resolve("0")), job::logTail);
                job.kill();
                assertThat(store.topics()).as("the topic is still warming up").isEmpty();

                send(producer, 1, "{\"id\":2}");
                send(producer, 1, "{\"id\":3}");
                job.start();
                Await.until(() -> Files.exists(commits.resolve("1")), job::logTail);
                assertThat(store.current("pages").orElseThrow().schema().field("early"))
                        .isPresent();
                send(producer, 1, "{\"id\":\"p-4\"}");
                Await.until(() -> store.versions("pages").size() == 2, job::logTail);
                job.kill();

                send(producer, 0, "not JSON");
                send(producer, 0, "{\"id\":5,\"late\":1}");
                Ended last = runToEnd(submit("local[2]", "--config", config.toString(), "--once"));

                assertThat(last.code()).as(last.err()).isZero();
                assertThat(last.err())
                        .contains("pages, partition 0, offset 1: malformed")
                        .doesNotContain("open-sesame");
                assertThat(VersionEvent.read(last.out().strip()))
                        .isEqualTo(store.current("pages").orElseThrow());
                assertThat(store.topics())
                        .as("neither the changelog nor a topic that matches in part is read")
                        .containsExactly("pages");
                assertThat(store.versions("pages").stream().flatMap(version -> version.changes().stream()))
                        .containsExactly(
                                new Change(
                                        ChangeKind.TYPE_CHANGED,
                                        SchemaPath.parse("$.id"),
                                        Kind.INTEGER,
                                        Kind.STRING,
                                        Witness.atOffset("pages", 1, 2)),
                                new Change(
                                        ChangeKind.FIELD_ADDED,
                                        SchemaPath.parse("$.late"),
                                        null,
                                        Kind.INTEGER,
                                        Witness.atOffset("pages", 0, 2)));
            }
            Settings changelog = Settings.of(Map.of(
                    "kafka.bootstrap.servers",
                    broker.bootstrapServers(),
                    "topics",
                    "changes",
                    "broker.timeout.sec",
                    PATIENCE_SECONDS));
            SparkWatch reader = SparkWatch.ofKafka(
                    Local.session(),
                    changelog.with(
                            "spark.checkpoint.dir", folder.resolve("reader").toString()));
            try (SchemaStore store = SchemaStore.open(Settings.of(Map.of("store.type", "HASH")));
                    SchemaMonitor monitor = SchemaMonitor.builder(store).build()) {
                reader.run(monitor, RecordSource.Until.END);
                assertThat(reader.summary().records())
                        .as("events in the changelog")
                        .isGreaterThanOrEqualTo(3);
                assertThatThrownBy(() -> SparkWatch.ofKafka(Local.session(), changelog.with("topics", "chnges"))
                                .run(monitor, RecordSource.Until.END))
                        .hasMessageContaining("has no topic \"chnges\"; this client can see changes");
            }
            assertThat(columnsOf("pages", URI.create(hive.metastoreUri())))
                    .containsExactly("id string", "early boolean", "late bigint");
        }
    }

    @Test
    void aTopicThatIsCreatedAgainIsReadFromItsStart() throws Exception {
        try (KafkaBroker broker = KafkaBroker.start();
                Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()));
                SchemaStore store = SchemaStore.open(Settings.of(Map.of("store.type", "HASH")))) {
            Settings settings = Settings.of(Map.of(
                    "kafka.bootstrap.servers",
                    broker.bootstrapServers(),
                    "topics",
                    "pages",
                    "broker.timeout.sec",
                    PATIENCE_SECONDS,
                    "spark.checkpoint.dir",
                    folder.resolve("again").toString()));
            // Each time the topic ends before, at or after Spark's old offset, and then grows.
            for (int length : List.of(4, 1, 2, 6)) {
                admin.createTopics(List.of(new NewTopic("pages", 1, (short) 1)))
                        .all()
                        .get();
                for (int added : List.of(length, 1)) {
                    try (KafkaProducer<String, String> producer = new KafkaProducer<>(
                                    Map.of("bootstrap.servers", broker.bootstrapServers()),
                                    new StringSerializer(),
                                    new StringSerializer());
                            SchemaMonitor monitor = SchemaMonitor.builder(store).build()) {
                        for (int i = 0; i < added; i++) {
                            send(producer, 0, "{\"id\":1}");
                        }
                        SparkWatch watch = SparkWatch.ofKafka(Local.session(), settings);
                        watch.run(monitor, RecordSource.Until.END);
                        assertThat(watch.summary().records())
                                .as("of %d", length)
                                .isEqualTo(added);
                    }
                }
                admin.deleteTopics(List.of("pages")).all().get();
            }
        }
    }

    private static List<String> columnsOf(String table, URI metastore) throws TException {
        try (TSocket socket = new TSocket(metastore.getHost(), metastore.getPort())) {
            socket.open();
            return new ThriftHiveMetastore.Client(new TBinaryProtocol(socket))
                    .get_table_req(new GetTableRequest("default", table)).getTable().getSd().getCols().stream()
                            .map(column -> column.getName() + " " + column.getType())
                            .toList();
        }
    }

    private static void send(KafkaProducer<String, String> producer, int partition, String value) throws Exception {
        producer.send(new ProducerRecord<>("pages", partition, null, value)).get();
    }

    /** The library in this JVM, with Spark's connector as it comes. */
    private static final class Local {
        static SparkSession session() {
            return SparkSession.builder()
                    .master("local[1]")
                    .config("spark.ui.enabled", "false")
                    .getOrCreate();
        }
    }
}
