package dev.tidemark.store.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresUrlTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgresql://                                    | me@localhost:5432/me
            postgres://ann@db                                | ann@db:5432/ann
            postgresql://:6432/d                             | me@localhost:6432/d
            postgresql://ann:x@db_1:1/a%2Fb+c                | ann@db_1:1/a/b+c
            postgresql://ann%40corp@[::1]:2/d                | ann@corp@[::1]:2/d
            postgresql://a/d?keepalives=1&keepalives_idle=30&client_encoding=UTF8 | me@a:5432/d
            postgresql://a:1,b/d                             | me@a:1,b:5432/d
            postgresql://a/d?host=b,c&port=7&user=u@v&dbname=e | u@v@b:7,c:7/e
            """)
    void readsWhatPsqlReads(String url, String meaning) {
        assertThat(PostgresUrl.parse(url, Map.of("user", "me"))).hasToString(meaning);
    }

    @Test
    void theEnvironmentFillsInWhatTheUrlLeavesOut() {
        Map<String, String> defaults = PostgresUrl.parametersIn(
                Map.of("PGHOST", "db", "PGUSER", "other", "PGPASSWORD", "sesame", "PGSSLMODE", "verify-ca"));
        PostgresUrl url = PostgresUrl.parse("postgresql://ann@/a%20b%3F?schema=s", defaults);

        assertThat(url.jdbcUrl()).isEqualTo("jdbc:postgresql://db:5432/a+b%3F");
        assertThat(url.schema()).isEqualTo("s");
        assertThat(url.driverProperties())
                .containsEntry("user", "ann")
                .containsEntry("password", "sesame")
                .containsEntry("sslmode", "verify-ca");
    }

    @Test
    void amongSeveralServersThePrimaryIsChosen() {
        assertThat(PostgresUrl.parse("postgresql://a,b/d", Map.of()).driverProperties())
                .containsEntry("targetServerType", "primary");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://h/d?password=sesame          | it must be postgresql://
            postgresql://u:sesame/x@h/d                    | percent-encoded
            postgresql://u:12/sesame@h/d                   | percent-encoded
            postgresql://u:%sesame@h/d                     | percent-encoded
            postgresql://u:sesame                          | percent-encoded
            postgresql://h/d?password=a&sesame=b           | a parameter other than
            postgresql://h/d?sslmode=sesame                | verify-full
            postgresql://h/d?service=sesame                | service (or PGSERVICE) is not supported
            postgresql://h:65536/d                         | a port is from
            postgresql:///d?host=/var/run/postgresql       | Unix socket
            postgresql://a,b,c/d?port=1,2                  | one for each host
            postgresql://h/d?schema=a%00b                  | NUL
            postgresql://h?sslrootcert=system&sslmode=require | only with sslmode=verify-full
            """)
    void refusesAWrongUrlWithoutQuotingIt(String url, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PostgresUrl.parse(url, Map.of()))
                .withMessageContaining(reason)
                .withMessageNotContaining("sesame");
    }

    @Test
    void refusesASchemaWhoseNameWouldBeCutShort() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PostgresUrl.parse("postgresql://", Map.of("schema", "\u00e9".repeat(32))))
                .withMessageContaining("63 bytes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"PGSERVICE", "PGHOSTADDR", "PGSSLCRL", "PGSSLCRLDIR", "PGSSLMINPROTOCOLVERSION"})
    void aVariableThatPsqlWouldObeyIsNotPassedOver(String variable) {
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> PostgresUrl.parse("postgresql://", PostgresUrl.parametersIn(Map.of(variable, "TLSv1.3"))))
                .withMessageContaining(variable);
    }

    @Test
    void theRootCertificateInHomeIsChecked(@TempDir Path home) throws IOException {
        Path root = Files.createFile(
                Files.createDirectory(home.resolve(".postgresql")).resolve("root.crt"));
        Map<String, String> defaults = PostgresUrl.parametersIn(Map.of("HOME", home.toString(), "PGREQUIRESSL", "1"));

        assertThat(PostgresUrl.parse("postgresql://", defaults).driverProperties())
                .containsEntry("sslmode", "verify-ca")
                .containsEntry("sslrootcert", root.toString());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgresql://ann@a/d       | first
            postgresql://ann@x,a/d     | first
            postgresql://ann@a:1/d     | any port
            postgresql://ann@[::1]/d   | co:lon\\
            postgresql://ann:own@a/d   | own
            postgresql://bob@a/d       |
            postgresql://ann@a/other   |
            """)
    void thePasswordFileInHomeIsReadForEachHost(String url, String password, @TempDir Path home) throws IOException {
        Files.writeString(
                home.resolve(".pgpass"),
                "#:*:*:*:comment\na:5432:d:ann:first\r\na:*:d:ann:any port\n\\:\\:1:*:*:*:co\\:lon\\\\:rest\n");
        Map<String, String> defaults = PostgresUrl.parametersIn(Map.of("HOME", home.toString()));

        assertThat(PostgresUrl.parse(url, defaults).driverProperties().getProperty("password"))
                .isEqualTo(password);
    }
}
