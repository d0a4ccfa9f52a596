package dev.tidemark.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ArtifactsTest {
    @ParameterizedTest
    @MethodSource("dev.tidemark.release.Release#modules")
    void aModuleHasItsNameLicenceSourcesAndJavadoc(String module) throws IOException {
        assertThat(descriptor(module).name()).isEqualTo("dev.tidemark." + module.replace('-', '.'));
        assertThat(entries(module, "")).contains("META-INF/LICENSE");
        assertThat(entries(module, "-sources")).anyMatch(name -> name.endsWith(".java"));
        assertThat(entries(module, "-javadoc")).contains("index.html").noneMatch(name -> name.contains("/internal/"));
    }

    @Test
    void noTwoModulesShareAPackage() throws IOException {
        assertThat(Release.modules().stream().flatMap(module -> descriptor(module).packages().stream()))
                .contains("dev.tidemark.schema")
                .doesNotHaveDuplicates();
    }

    @Test
    void pluginsAreFoundOnTheModulePath(@TempDir Path folder) throws IOException {
        Path home = Release.installation();
        Outcome watched = new Shell(folder)
                .with("CLASSPATH", home.resolve("lib/picocli/*") + ":" + home.resolve("lib/third-party/*"))
                .run(
                        Shell.JAVA,
                        "--module-path=" + home.resolve("lib"),
                        "--add-modules=ALL-DEFAULT",
                        "--module=dev.tidemark.cli/dev.tidemark.cli.Main",
                        "watch",
                        "--once",
                        home.resolve("examples/shop"),
                        "--set=publisher.type=FILE",
                        "--set=publisher.file.path=changes");

        assertThat(watched.result()).contains("shop version 3");
        assertThat(Files.readAllLines(folder.resolve("changes"))).hasSize(3);
    }

    @Test
    void theBomNamesEveryModuleAndNothingElse() throws IOException {
        String bom = Files.readString(Release.BOM);
        List<String> managed = Pattern.compile("(?s)<dependency>(.*?)</dependency>")
                .matcher(bom)
                .results()
                .map(dependency ->
                        dependency.group(1).replaceAll("(<[^>]*>|\\s)+", " ").strip())
                .toList();

        assertThat(managed)
                .containsExactlyInAnyOrderElementsOf(Release.modules().stream()
                        .map(module -> "dev.tidemark " + module + " ${project.version}")
                        .toList());
        assertThat(bom).doesNotContain("<parent>");
    }

    private static ModuleDescriptor descriptor(String module) {
        return ModuleFinder.of(Release.jar(module, ""))
                .findAll()
                .iterator()
                .next()
                .descriptor();
    }

    private static List<String> entries(String module, String classifier) throws IOException {
        return Release.entries(Release.jar(module, classifier));
    }
}
