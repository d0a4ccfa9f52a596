package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.config.Environment;
import dev.tidemark.settings.Setting;
import dev.tidemark.settings.Settings;
import dev.tidemark.testkit.internal.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EnvironmentSettingsTest {
    private static final Path SHOP = Run.ROOT.resolve("examples/shop");

    @TempDir
    Path folder;

    private static List<String> keysOf(Map<String, String> variables) {
        return Environment.apply(Settings.defaults(), variables).keys();
    }

    @Test
    void everySettingHasAVariable() {
        assertThat(KnownSettings.bySection().values().stream()
                        .flatMap(List::stream)
                        .map(Setting::key))
                .hasSizeGreaterThan(100)
                .allSatisfy(declared -> {
                    String key = declared.replace("*", "any");
                    String name = "TIDEMARK_" + key.toUpperCase(Locale.ROOT).replace('.', '_');
                    assertThat(keysOf(Map.of(name, "1"))).containsExactly(key);
                });
    }

    @Test
    void anyKeyOfAFamilyCanBeSet() throws IOException {
        assertThat(keysOf(Map.of("TIDEMARK_CONTRACT_PAGE__VIEWS___V2", "x"))).containsExactly("contract.page_views-v2");

        Path input = Files.writeString(folder.resolve("a.json"), "{\"orderId\":1}");
        assertThat(Run.with(Map.of("TIDEMARK_SET_1", "hint.$.orderId=long"), "infer", input)
                        .result())
                .containsPattern("orderId.*long");
        assertThat(Run.with(Map.of("TIDEMARK_SET_1", "long"), "infer", input).err())
                .contains("TIDEMARK_SET_1 takes KEY=VALUE");
    }

    @Test
    void aVariableBeatsTheFileAndLosesToTheCommandLine() throws IOException {
        Path config = Files.writeString(folder.resolve("c.properties"), "files.topic=file");
        Map<String, String> variables = Map.of("TIDEMARK_FILES_TOPIC", "variable", "TIDEMARK_STORE_TYPE", "HASH");

        assertThat(Run.with(variables, "watch", "--once", SHOP, "--config", config)
                        .result())
                .startsWith("variable version 1");
        assertThat(Run.with(variables, "watch", "--once", SHOP, "--set=files.topic=set")
                        .result())
                .startsWith("set version 1");
    }

    @Test
    void aWrongValueIsAnErrorAndAnUnknownNameAWarning() {
        Run wrong = Run.with(Map.of("TIDEMARK_THREADS", "many"), "infer", SHOP);
        assertThat(wrong.exit()).isEqualTo(2);
        assertThat(wrong.err()).contains("threads in the environment variable TIDEMARK_THREADS");

        Run unknown = Run.with(Map.of("TIDEMARK_STORE_TYP", "HASH"), "infer", SHOP);
        assertThat(unknown.exit()).isZero();
        assertThat(unknown.err()).contains("TIDEMARK_STORE_TYP has no effect", "the nearest is store.type");
    }

    @Test
    void theVariablesOfTheLauncherAndOfKubernetesServicesAreNoSettings() {
        assertThat(keysOf(Map.of(
                        "TIDEMARK_CACHE", "off",
                        "TIDEMARK_CLASSPATH", "plugins/*",
                        "TIDEMARK_PORT", "tcp://10.0.0.1:8081",
                        "TIDEMARK_SERVER_PORT", "tcp://10.0.0.2:8081",
                        "TIDEMARK_SERVICE_HOST", "10.0.0.1",
                        "TIDEMARK_KAFKA_SERVICE_PORT_CLIENT", "9092",
                        "TIDEMARK_KAFKA_PORT_9092_TCP_ADDR", "10.0.0.3",
                        "STORE_TYPE", "HASH")))
                .isEmpty();
    }

    @Test
    void aPasswordInAUrlIsNeverShown() {
        for (String url : List.of("postgresql://u:sesame@127.0.0.1:0/d", "postgres://127.0.0.1:0/d?password=sesame")) {
            assertThat(List.of(Run.of("topics", url), Run.of("topics", "--store", url, "--debug")))
                    .allSatisfy(run -> {
                        assertThat(run.exit()).isEqualTo(2);
                        assertThat(run.err()).doesNotContain("sesame");
                    });
        }
    }

    @Test
    void historyThatIsMeantForADatabaseNeverGoesToAFolder() {
        Map<String, String> variables = Map.of(
                "TIDEMARK_STORE_POSTGRES_URL",
                "postgresql://u:sesame@127.0.0.1:0/d",
                "TIDEMARK_STORE_FILE_DIR",
                folder.toString());
        Run untyped = Run.with(variables, "watch", "--once", SHOP);
        assertThat(untyped.exit()).isEqualTo(2);
        assertThat(untyped.err()).contains("TIDEMARK_STORE_POSTGRES_URL needs store.type");
        assertThat(folder).isEmptyDirectory();
        assertThat(Run.with(variables, "topics", "--store", folder).exit()).isZero();

        for (String address : List.of("host=127.0.0.1 password=sesame", "u:sesame@127.0.0.1:5432/d")) {
            Run run = Run.of("topics", "--store", address);
            assertThat(run.exit()).isEqualTo(2);
            assertThat(run.err()).contains("postgresql://USER@HOST").doesNotContain("sesame");
        }
    }

    @Test
    void aProcessTakesItsStoreFromTheEnvironment() throws Exception {
        try (PostgresServer server = PostgresServer.start()) {
            server.sql("CREATE ROLE ann LOGIN SUPERUSER PASSWORD 'open sesame'");
            Map<String, String> variables = Map.of(
                    "TIDEMARK_STORE_TYPE", "POSTGRES",
                    "TIDEMARK_STORE_POSTGRES_URL", server.url("ann"),
                    "PGPASSWORD", "open sesame");
            try (Launched watch = new Launched(folder, "256m", variables, "watch", "--once", SHOP)) {
                assertThat(watch.finish().result()).contains("shop version 3");
            }

            assertThat(Run.of("history", "shop", "--format=json", "--store", server.url())
                            .versions())
                    .hasSize(3);
        }
    }
}
