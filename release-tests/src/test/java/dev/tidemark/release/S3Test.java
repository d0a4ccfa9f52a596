package dev.tidemark.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.SeaweedFs;
import dev.tidemark.testkit.internal.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive on S3, with nothing added to it. */
class S3Test {
    private static final String SHOP = "s3://" + SeaweedFs.BUCKET + "/shop";

    private static SeaweedFs server;
    private static Path examples;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() throws IOException, InterruptedException {
        server = SeaweedFs.start();
        examples = Release.installation().resolve("examples");
        for (Path file : Release.tree(examples)) {
            if (file.toString().endsWith("json")) {
                server.upload(file, examples.relativize(file).toString());
            }
        }
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
        }
    }

    private Shell shell() {
        Shell shell = new Shell(folder).with("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        server.environment().forEach(shell::with);
        return shell;
    }

    @Test
    void commandsPrintWhatTheyDoOnAFolder() throws IOException {
        Path contract = Files.writeString(folder.resolve("contract.json"), "{\"required\":[\"gift\"]}");
        for (List<String> command : List.of(
                List.of("diff", "@/shop/1-launch.ndjson", "@/shop/3-mobile-app.ndjson"),
                List.of("check", "--contract", contract.toString(), "@/shop"),
                List.of("upcast", "--chain", examples + "/orders/chain.json", "--to", "3", "@/orders/mixed.ndjson"))) {
            Outcome local = runAt(examples.toString(), command);
            Outcome remote = runAt("s3a://" + SeaweedFs.BUCKET, command);
            assertThat(remote.out().replace("s3a://" + SeaweedFs.BUCKET, examples.toString()))
                    .as("%s", remote)
                    .isNotEmpty()
                    .isEqualTo(local.out());
            assertThat(remote.exit()).isEqualTo(local.exit());
        }
    }

    private Outcome runAt(String root, List<String> command) throws IOException {
        return shell().tidemark(
                        command.stream().map(word -> word.replace("@", root)).toArray());
    }

    @Test
    void aWatchKeepsItsChangelogThereAndBlameFetchesARecord() throws IOException {
        String changelog = "s3://" + SeaweedFs.BUCKET + "/changes.ndjson";
        assertThat(shell().tidemark(
                                "watch",
                                "--once",
                                SHOP,
                                "--set=publisher.type=FILE",
                                "--set=publisher.file.path=" + changelog)
                        .result())
                .contains("shop version 3");
        assertThat(shell().tidemark("infer", changelog).succeeded().err()).contains("3 records");
        assertThat(shell().tidemark("blame", "shop", "$.gift", "--fetch").result())
                .contains("\"gift\":");
    }

    @Test
    void aFolderIsLandedThereOnce() throws IOException {
        String landed = "s3://" + SeaweedFs.BUCKET + "/landed";
        shell().tidemark("land", SHOP, "--to", landed).succeeded();

        Outcome read = shell().tidemark("infer", landed);
        assertThat(read.result()).contains("order: long", "_rescued: string");
        assertThat(read.err()).contains("9 records");
        Outcome again = shell().tidemark("land", SHOP, "--to", landed);
        assertThat(again.exit()).isNotZero();
        assertThat(again.err()).contains(landed);
    }

    @Test
    void missingCredentialsAreNamed() throws IOException {
        Outcome run = shell().with("AWS_ACCESS_KEY_ID", "").tidemark("infer", SHOP);
        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.err()).contains(SHOP, "no AWS credentials were found").hasLineCount(1);
    }

    /** Returns a shell whose own variables name a closed port and a wrong key. */
    private Shell withCoreSite(Map<String, String> properties) throws IOException {
        Files.writeString(
                folder.resolve("core-site.xml"),
                properties.entrySet().stream()
                        .map(each -> "<property><name>%s</name><value>%s</value></property>"
                                .formatted(each.getKey(), each.getValue()))
                        .collect(Collectors.joining("", "<configuration>", "</configuration>")));
        return shell().with("HADOOP_CONF_DIR", folder)
                .with("AWS_ENDPOINT_URL", "http://" + Ports.LOOPBACK + ":" + Ports.free())
                .with("AWS_SECRET_ACCESS_KEY", "wrong");
    }

    @Test
    void hadoopsSettingsApplyWithoutItsConnector() throws IOException {
        Shell shell = withCoreSite(Map.of(
                "fs.s3a.endpoint",
                server.endpoint().replace("http://", ""),
                "fs.s3a.connection.ssl.enabled",
                "false",
                "fs.s3a.access.key",
                "nobody",
                "fs.s3a.bucket.lake.access.key",
                SeaweedFs.ADMIN,
                "fs.s3a.secret.key",
                SeaweedFs.SECRET));
        assertThat(shell.tidemark("infer", SHOP).result()).contains("coupon");
    }

    @Test
    void aConnectorThatIsInstalledKeepsItsScheme() throws IOException {
        // A local file system refuses the URI in Hadoop's words, which shows who was asked.
        Shell shell = withCoreSite(Map.of("fs.s3a.impl", "org.apache.hadoop.fs.RawLocalFileSystem"));
        assertThat(shell.tidemark("infer", "s3a://lake/shop").err()).contains("Wrong FS");
    }

    @Test
    void aLocalRunLoadsNothingOfTheSdk() throws IOException {
        Path classes = folder.resolve("classes.log");
        shell().with("JAVA_OPTS", "-Xlog:class+load:file=" + classes)
                .tidemark("watch", "--once", examples.resolve("shop"))
                .succeeded();
        assertThat(classes).content().contains("FileWatch").doesNotContain("software.amazon", "fs.s3");
    }
}
