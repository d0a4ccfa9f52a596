package dev.tidemark.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import dev.tidemark.testkit.ZooKeeperServer;
import dev.tidemark.testkit.internal.HdfsCluster;
import dev.tidemark.testkit.internal.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The archive on a second JDK, with the libraries that use native code, Unsafe or the security manager's methods. */
@EnabledIfSystemProperty(
        named = "tidemark.newerJdk",
        matches = ".+",
        disabledReason = "-Dtidemark.newerJdk does not name a second JDK")
class NewerJavaTest {
    @TempDir
    Path folder;

    private Shell shell;

    @BeforeEach
    void useTheNewerJdk() {
        shell = new Shell(folder)
                .with("JAVA_HOME", System.getProperty("tidemark.newerJdk"))
                .with("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    }

    @Test
    void zstd() throws IOException {
        Files.write(folder.resolve("a.json.zst"), Zstd.compress("{\"a\":1}".getBytes(UTF_8)));

        assertThat(quiet(shell.tidemark("infer", "a.json.zst"))).contains("a: integer");
    }

    @Test
    void inferStartsFromItsCacheAndIndexesALargeFileWithoutAWarning() throws IOException {
        Files.writeString(folder.resolve("large.ndjson"), "{\"text\":\"日本語 \\n\",\"n\":1}\n".repeat(8_000_000));
        shell.with("TIDEMARK_CACHE", folder.resolve("cache"));
        new Shell(folder)
                .with("JAVA_HOME", System.getProperty("tidemark.newerJdk"))
                .with("TIDEMARK_CACHE", folder.resolve("cache"))
                .with("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC")
                .tidemark("--prepare")
                .succeeded();
        Files.writeString(folder.resolve("options"), "-XX:+UseG1GC");
        for (String clash : List.of("-XX:AOTMode=off", "@options", "-XX:VMOptionsFile=options")) {
            assertThat(quiet(shell.with("JAVA_OPTS", clash).tidemark("--version")))
                    .startsWith("tidemark");
        }

        shell.with("JAVA_OPTS", "-Xlog:class+load:file=loaded.log");
        Outcome inferred = shell.tidemark("infer", "--threads=1", "large.ndjson");

        assertThat(quiet(inferred)).contains("text: string");
        assertThat(inferred.err()).startsWith("8,000,000 records, 0 rejected");
        assertThat(folder.resolve("loaded.log"))
                .content()
                .contains("picocli.CommandLine source: shared objects file", "jdk.incubator.vector.ByteVector ");
    }

    @Test
    void kafkaAndZooKeeper() throws IOException {
        for (String codec : List.of("lz4", "snappy", "zstd")) {
            Broker.send("newer", codec, List.of("{\"" + codec + "\":1}"));
        }
        try (ZooKeeperServer zooKeeper = ZooKeeperServer.start()) {
            Outcome watched = shell.tidemark(
                    "watch",
                    "--once",
                    "--bootstrap-servers=" + Broker.address(),
                    "--topic=newer",
                    "--store=zk://" + zooKeeper.connectString() + "/tidemark");

            assertThat(quiet(watched)).contains("lz4: integer", "snappy: integer", "zstd: integer");
        }
    }

    @Test
    void hdfs() throws IOException {
        try (HdfsCluster cluster = HdfsCluster.start()) {
            String changes = cluster.uri() + "/changes.ndjson";
            Path shop = Release.installation().resolve("examples/shop");
            quiet(shell.tidemark(
                    "watch", "--once", shop, "--set=publisher.type=FILE", "--set=publisher.file.path=" + changes));

            assertThat(quiet(shell.tidemark("infer", changes))).contains("topic: string");
        }
    }

    @Test
    void serve() throws IOException {
        int port = Ports.free();
        try (Started server = shell.start(Release.launcher(), "serve", "--port", port)) {
            server.awaitPort(port);
            try (InputStream subjects = URI.create("http://" + Ports.LOOPBACK + ":" + port + "/subjects")
                    .toURL()
                    .openStream()) {
                assertThat(subjects).hasContent("[]");
            }

            assertThat(server.stop().err()).doesNotContainIgnoringCase("warn");
        }
    }

    private static String quiet(Outcome outcome) {
        assertThat(outcome.succeeded().err()).doesNotContainIgnoringCase("warn");
        return outcome.out();
    }
}
