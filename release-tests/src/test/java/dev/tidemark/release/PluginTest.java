package dev.tidemark.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The mistakes that a user makes with a plug-in of their own. */
class PluginTest {
    @TempDir
    Path folder;

    @Test
    void aClassThatIsNotThereIsNamed() throws IOException {
        Outcome refused = watchWith("Misspelt");

        assertThat(refused.err())
                .startsWith("error: A plug-in cannot be loaded")
                .contains("Misspelt")
                .hasLineCount(1);
        assertThat(refused.exit()).isEqualTo(3);
    }

    @Test
    void aNameThatIsTakenIsRefused() throws IOException {
        Path source = Files.writeString(folder.resolve("Mine.java"), """
                import dev.tidemark.publish.*;

                public class Mine implements PublisherFactory {
                    public String name() { return "log"; }
                    public Publisher create(dev.tidemark.settings.Settings settings) { return version -> {}; }
                }
                """);
        String core = Release.jar("schema-core", "").toString();
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-cp", core, source.toString()))
                .isZero();

        Outcome refused = watchWith("Mine");
        assertThat(refused.err()).contains("Several plug-ins have the name", "LogPublisherFactory, Mine");
        assertThat(refused.exit()).isEqualTo(2);
    }

    private Outcome watchWith(String factory) throws IOException {
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(services.resolve("dev.tidemark.publish.PublisherFactory"), factory);
        Path shop = Release.installation().resolve("examples/shop");
        return new Shell(folder)
                .with("TIDEMARK_CLASSPATH", folder)
                .tidemark("watch", "--once", shop, "--set=publisher.type=LOG");
    }
}
