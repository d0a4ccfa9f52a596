package dev.tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidemark.registry.SchemaDefinition;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Signs in with Chromium through a real oauth2-proxy, with the flags that the manual gives. */
class ProxyTest {
    @AutoClose
    private final Issuer issuer = new Issuer();

    @AutoClose
    private final Served served = issuer.serve();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"--pass-authorization-header", "--pass-access-token"})
    void aBrowserSignsInSeesItsPrefixAndWritesUnderItsName(String passing) throws Exception {
        Optional<Path> program = Browser.find("oauth2Proxy", "oauth2-proxy");
        String missing = "oauth2-proxy is not on the PATH, nor at -Dtidemark.oauth2Proxy";
        assertThat(program.isPresent() || !"required".equals(System.getProperty("tidemark.proxy")))
                .withFailMessage(missing)
                .isTrue();
        assumeTrue(program.isPresent(), missing);
        Examples.watch(served.store, "team.a", "a.json", "{\"id\":1}");
        Examples.watch(served.store, "other", "a.json", "{\"id\":1}");
        served.server.registry().as("deploy").register("team.s", SchemaDefinition.avro("\"int\""));
        issuer.roles = List.of("tidemark:write:team.");

        int port = freePort();
        Process proxy = start(program.orElseThrow(), port, passing);
        try {
            Browser browser = Browser.shared();
            awaitPort(proxy, port);
            browser.allow(issuer.url());
            browser.open("http://127.0.0.1:" + port + "/");
            browser.awaitTexts("#user", "ann@example.com");
            browser.awaitText("main", "team.a", "1 topic");
            browser.go("#/catalog");
            browser.awaitText("main", "team.a", "team.s");
            assertThat(browser.texts("main").get(0)).doesNotContain("other");

            browser.run("location.hash = '#/subject/team.s/history'");
            browser.awaitText(".timeline", "by deploy");
            browser.run("location.hash = '#/topic/team.a'");
            browser.click("button", "Add notes");
            browser.press("Mine");
            browser.click("button", "Save");
            browser.awaitText(".note .author", "Edited by ann@example.com");

            browser.click("button", "Edit notes");
            browser.press(" too");
            browser.deleteCookies();
            browser.click("button", "Save");
            browser.awaitText("[role=alert]", "Not saved", "no longer signed in");
            browser.awaitRefusal(401);
            browser.click("button", "Cancel");
            browser.leave();
        } finally {
            proxy.destroyForcibly().waitFor();
        }
    }

    private Process start(Path program, int port, String passing) throws IOException {
        return new ProcessBuilder(
                        program.toString(),
                        "--provider=oidc",
                        "--oidc-issuer-url=" + issuer.url(),
                        "--client-id=" + Issuer.AUDIENCE,
                        "--client-secret=made-up",
                        "--cookie-secret=0123456789abcdef0123456789abcdef",
                        "--cookie-secure=false",
                        "--email-domain=*",
                        "--skip-provider-button",
                        "--http-address=127.0.0.1:" + port,
                        "--redirect-url=http://127.0.0.1:" + port + "/oauth2/callback",
                        "--upstream=" + served.server.uri() + "/",
                        passing)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private void awaitPort(Process proxy, int port) throws IOException, InterruptedException {
        for (int tries = 0; ; tries++) {
            try {
                new Socket(InetAddress.getLoopbackAddress(), port).close();
                return;
            } catch (IOException notYet) {
                assertThat(proxy.isAlive() && tries < 600)
                        .as(Files.readString(folder.resolve("log")))
                        .isTrue();
                Thread.sleep(50);
            }
        }
    }
}
