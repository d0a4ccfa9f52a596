package dev.tidemark.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The Maven projects under examples/, each built outside the checkout. */
class ExampleProjectsTest {
    private static final String CLASS_PATH = "target/classes:target/dependency/*";

    @Test
    void schemaCoreIsOneJarAndRunsTheReadmesExample() throws IOException {
        Path project = compile(copy("embed-core"));
        String shown = Block.allIn(Files.readString(Release.ROOT.resolve("README.md"))).stream()
                .filter(block -> block.language().equals("java"))
                .findFirst()
                .orElseThrow()
                .text();

        assertThat(project.resolve("src/main/java/example/Main.java"))
                .content()
                .as("examples/embed-core must hold the README's first Java example")
                .containsIgnoringWhitespaces(shown.replaceAll("(?m)^import .*|(^|\\s)// .*", ""));
        assertThat(Release.list(project.resolve("target/dependency")))
                .singleElement()
                .satisfies(jar -> assertThat(jar).hasSameBinaryContentAs(Release.jar("schema-core", "")));
        assertThat(new Shell(project)
                        .run(Shell.JAVA, "-cp", CLASS_PATH, "example.Main")
                        .result())
                .contains("|-- id: string", "|-- ok: boolean", "TYPE_CHANGED $.id");
    }

    @Test
    void throughTheBomAMonitorRunsWithAPublisherOfItsOwn() throws IOException {
        Path project = compile(copy("embed-monitor"));
        Shell shell = new Shell(project);
        Object[] monitor = {Shell.JAVA, "-cp", CLASS_PATH, "example.Main", Broker.address(), "embedded"};

        Broker.send("embedded", "none", List.of("{\"id\":1}"));
        assertThat(shell.run(monitor).result()).isEqualTo("[schemas] embedded is at version 1\n");
        Broker.send("embedded", "none", List.of("{\"id\":\"a\"}"));
        assertThat(shell.run(monitor).result())
                .isEqualTo("[schemas] embedded is at version 2\n[schemas]   TYPE_CHANGED $.id\n");

        Path shop = Release.installation().resolve("examples/shop");
        assertThat(shell.with("TIDEMARK_CLASSPATH", "target/classes")
                        .tidemark("watch", "--once", shop, "--set", "publisher.type=console")
                        .result())
                .contains("> shop is at version 3");
    }

    @Test
    void theZooKeeperStoreBringsTheClientThatIsTestedAndNoLogger() throws IOException {
        Path project = copy("embed-core");
        Path pom = project.resolve("pom.xml");
        Files.writeString(pom, Files.readString(pom).replace(">schema-core<", ">schema-store-zk<"));

        List<String> jars = names(compile(project).resolve("target/dependency"));
        assertThat(jars)
                .filteredOn(jar -> jar.matches("(zookeeper|netty|logback)-.*"))
                .isNotEmpty()
                .isSubsetOf(names(Release.installation().resolve("lib/third-party")));
    }

    private static List<String> names(Path folder) throws IOException {
        return Release.list(folder).stream()
                .map(file -> file.getFileName().toString())
                .toList();
    }

    private static Path copy(String example) throws IOException {
        return Release.cloneOf(Release.ROOT.resolve("examples").resolve(example));
    }

    private static Path compile(Path project) throws IOException {
        new LocalRepository()
                .install()
                .shellIn(project)
                .run("sh", "-c", "mvn -B -q compile")
                .succeeded();
        return project;
    }
}
