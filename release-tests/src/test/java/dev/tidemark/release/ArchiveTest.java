package dev.tidemark.release;

import static dev.tidemark.release.Release.installation;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.internal.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveTest {
    @TempDir
    Path folder;

    @Test
    void itRunsTheMainJobAndWritesNothingIntoItself() throws IOException {
        List<Path> before = Release.tree(installation());
        Shell shell = new Shell(folder);

        assertThat(shell.tidemark("--version").result()).isEqualTo("tidemark " + Release.VERSION + "\n");
        assertThat(shell.tidemark("watch", "--once", installation().resolve("examples/shop"))
                        .result())
                .contains("shop version 3", "TYPE_CHANGED $.customer.id: integer -> string");
        for (String format : List.of("json-schema", "avro", "hive")) {
            assertThat(shell.tidemark("show", "shop", "--format", format).result())
                    .contains("coupon");
        }
        assertThat(Release.tree(installation())).isEqualTo(before);
    }

    @Test
    void itLandsATable() throws IOException {
        Outcome landed = new Shell(folder)
                .tidemark("land", "--once", installation().resolve("examples/shop"), "--table", "shop.orders")
                .succeeded();

        assertThat(landed.err()).contains("Added 9 rows to shop.orders");
        assertThat(folder.resolve("warehouse/shop/orders/data")).isDirectoryContaining("glob:**.parquet");
    }

    @Test
    void itPlaysTheDemoAndRemovesItsStore() throws IOException {
        int port = Ports.free();
        Shell shell = new Shell(folder).with("JAVA_OPTS", "-Djava.io.tmpdir=" + folder);
        try (Started demo = shell.start(Release.launcher(), "demo", "--port", port)) {
            demo.awaitOutput("VALUE_SHIFT");
            URLConnection browser = URI.create("http://" + Ports.LOOPBACK + ":" + port + "/")
                    .toURL()
                    .openConnection();
            browser.setRequestProperty("Accept", "text/html,application/xhtml+xml");
            try (InputStream page = browser.getInputStream()) {
                assertThat(page).asString(UTF_8).contains("<title>Tidemark");
            }
            assertThat(folder).isDirectoryContaining("glob:**/tidemark-demo-*");
            demo.stop().succeeded();
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void itHasTheLibrariesOfAnOauthLogin() throws IOException {
        Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
        String token = base64.encodeToString("{\"alg\":\"HS256\"}".getBytes(UTF_8)) + "."
                + base64.encodeToString("{\"sub\":\"a\",\"iat\":1,\"exp\":99999999999}".getBytes(UTF_8)) + ".c2ln";
        URI url = Files.writeString(folder.resolve("token"), token).toUri();

        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Path config = Files.writeString(folder.resolve("oauth.properties"), """
                    broker.timeout.sec=0.5
                    kafka.bootstrap.servers=127.0.0.1:%d
                    kafka.security.protocol=SASL_PLAINTEXT
                    kafka.sasl.mechanism=OAUTHBEARER
                    kafka.sasl.oauthbearer.token.endpoint.url=%s
                    kafka.sasl.jaas.config=%s.OAuthBearerLoginModule required;
                    kafka.sasl.login.callback.handler.class=%3$s.OAuthBearerLoginCallbackHandler
                    """.formatted(
                            silent.getLocalPort(), url, "org.apache.kafka.common.security.oauthbearer"));

            // The token is fetched and checked before any broker is asked.
            assertThat(new Shell(folder)
                            .with("JAVA_OPTS", "-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls=" + url)
                            .tidemark("infer", "--config", config, "--topic", "t")
                            .err())
                    .contains("no answer in 0.5 s");
        }
    }

    @Test
    void bashCompletesCommandsAndFlags() throws IOException {
        assertThat(complete("tidemark wat")).isEqualTo("watch\n");
        assertThat(complete("tidemark watch --onc")).isEqualTo("--once\n");
    }

    @Test
    void bashCompletesFileNames() throws IOException {
        // Bash offers them when the function offers nothing, unless the function has switched that off.
        String script = "compopt() { echo \"compopt $*\"; }; source \"$0\"; COMP_LINE='tidemark infer ex';"
                + " COMP_WORDS=($COMP_LINE); COMP_CWORD=2; _complete_tidemark; complete -p tidemark";

        assertThat(new Shell(folder)
                        .run("bash", "-c", script, installation().resolve("completion/tidemark"))
                        .result())
                .isEqualTo("complete -o default -F _complete_tidemark tidemark\n");
    }

    @Test
    void completionSetsNoOptionOfZsh() throws IOException {
        assertThat(installation().resolve("completion/tidemark")).content().doesNotContain("setopt");
    }

    private String complete(String typed) throws IOException {
        String script = "source \"$0\"; COMP_LINE=$1; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
                + " _complete_tidemark; echo ${COMPREPLY[@]}";
        return new Shell(folder)
                .run("bash", "-c", script, installation().resolve("completion/tidemark"), typed)
                .result();
    }

    @Test
    void everyLibraryIsListedWithItsLicence() throws IOException {
        List<String> listed = Pattern.compile("(?m)^\\S+:(\\S+):(\\S+)\n(  .+\n)+")
                .matcher(Files.readString(installation().resolve("THIRD-PARTY.txt")))
                .results()
                .map(library -> library.group(1) + "-" + library.group(2))
                .toList();

        for (String libraries : List.of("lib/picocli", "lib/third-party", "lib/hadoop", "lib/aws")) {
            assertThat(Release.list(installation().resolve(libraries)))
                    .isNotEmpty()
                    .allMatch(jar -> listed.stream().anyMatch(jar.getFileName().toString()::startsWith));
        }
        assertThat(installation().resolve("LICENSE")).hasSameBinaryContentAs(Release.ROOT.resolve("LICENSE"));
    }

    @Test
    void theTextOfEveryLicenceIsInTheArchive() throws IOException {
        List<Path> jars = Release.tree(installation().resolve("lib"));
        List<String> supplied = Release.list(installation().resolve("licenses")).stream()
                .map(text -> text.getFileName().toString().replace(".txt", "-"))
                .toList();
        List<String> notApache = Pattern.compile("(?m)^\\S+:(\\S+):(\\S+)\n((?:  .+\n)+)")
                .matcher(Files.readString(installation().resolve("THIRD-PARTY.txt")))
                .results()
                // MIT-0 asks for nothing.
                .filter(library -> !library.group(3).contains("Apache")
                        && !library.group(3).contains("MIT-0"))
                .map(library -> library.group(1) + "-" + library.group(2))
                .toList();

        assertThat(jars)
                .filteredOn(jar -> startsWithAny(jar, notApache) && !startsWithAny(jar, supplied))
                .isNotEmpty()
                .allSatisfy(jar -> assertThat(Release.entries(jar))
                        .as("the licence of %s", jar.getFileName())
                        .anyMatch(name -> name.startsWith("META-INF/LICENSE")));
        assertThat(supplied).allMatch(name -> jars.stream().anyMatch(jar -> startsWithAny(jar, List.of(name))));
    }

    private static boolean startsWithAny(Path file, List<String> starts) {
        return starts.stream().anyMatch(file.getFileName().toString()::startsWith);
    }

    @Test
    void metricsAreServedWithoutTheProtobufFormat() throws IOException {
        assertThat(Release.tree(installation()))
                .noneMatch(file -> file.toString().contains("exposition-formats"));
        int port = Ports.free();
        try (Started server = new Shell(folder).start(Release.launcher(), "serve", "--port", port)) {
            server.awaitPort(port);
            URLConnection scrape = URI.create("http://" + Ports.LOOPBACK + ":" + port + "/metrics")
                    .toURL()
                    .openConnection();
            scrape.setRequestProperty(
                    "Accept",
                    "application/vnd.google.protobuf;proto=io.prometheus.client.MetricFamily,text/plain;q=0.5");

            try (InputStream metrics = scrape.getInputStream()) {
                assertThat(metrics).asString(UTF_8).contains("tidemark_store_up 1", "jvm_memory_used_bytes");
            }
        }
    }

    @Test
    void theWindowsLauncherHasItsLineEnds() throws IOException {
        assertThat(Files.readString(installation().resolve("bin/tidemark.cmd")))
                .startsWith("@echo off\r\n")
                .doesNotContainPattern("[^\r]\n");
    }
}
