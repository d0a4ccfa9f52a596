package dev.tidemark.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    private static final Setting<Integer> SIZE =
            Setting.integer("size", 1, 9, "A size.").withDefault("3").withAlias("old.size");

    @Test
    void theKeySetLastWinsAndAnEmptyValueIsTheDefault() {
        assertThat(Settings.defaults().get(SIZE)).isEqualTo(3);
        assertThat(Settings.defaults().with("size", "4").with("old.size", "5").get(SIZE))
                .isEqualTo(5);
        assertThat(Settings.defaults()
                        .with("size", "4")
                        .with("old.size", "5")
                        .with("size", "")
                        .get(SIZE))
                .isEqualTo(3);
    }

    @Test
    void aWrongValueIsNamedWithItsFileAndLine(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("w.properties"), "\uFEFFlist = a, \\\r\n  b \r\n# note \\\r\nsize: 12\r\nsise=1\r\n");
        Settings settings = Settings.load(file);
        assertThat(settings.get(Setting.list("list", ""))).containsExactly("a", "b");
        assertThat(settings.with("size", "1").check(List.of(SIZE, Setting.list("list", ""))))
                .containsExactly("sise");
        assertThatThrownBy(() -> settings.get(SIZE))
                .hasMessage(
                        "Wrong value \"12\" for size in " + file + ", line 4: it must be a whole number from 1 to 9");
    }

    @Test
    void theEnvironmentIsReadAndNeverShown() {
        Settings settings = Settings.of(Map.of("size", "${env:PATH}", "other", "${env:TIDEMARK_NO_SUCH_VARIABLE}"));
        assertThat(settings.get(Setting.text("size", ""))).isEqualTo(System.getenv("PATH"));
        assertThatThrownBy(() -> settings.get(SIZE))
                .hasMessage("Wrong value for size: it must be a whole number from 1 to 9");
        assertThat(settings.redact("at " + System.getenv("PATH"))).isEqualTo("at [hidden]");
        assertThatThrownBy(() -> settings.get(Setting.text("other", "")))
                .hasMessageContaining("TIDEMARK_NO_SUCH_VARIABLE is not set");
    }

    @ParameterizedTest
    @ValueSource(strings = {"password=\"open sesame\";", "password=open sesame;", "password='open sesame'"})
    void aPasswordInsideAJaasLineIsHidden(String part) {
        Settings settings = Settings.of(Map.of("kafka.sasl.jaas.config", "Module required username=\"ops\" " + part));
        assertThat(settings.redact("Value not specified for key 'sesame'")).doesNotContain("sesame");
    }

    @Test
    void aFlagThatIsNamedLikeASecretHidesNothing() {
        Settings settings = Settings.of(Map.of("witness.key", "true", "kafka.ssl.keystore.key", "sesame"));

        assertThat(settings.redact("{\"nullable\":true} sesame")).isEqualTo("{\"nullable\":true} [hidden]");
    }
}
