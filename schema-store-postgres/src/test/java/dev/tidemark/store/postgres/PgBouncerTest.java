package dev.tidemark.store.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.StoreException;
import dev.tidemark.testkit.SchemaStoreContract;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The contract, through a PgBouncer in transaction mode that has fewer connections than the store. */
class PgBouncerTest extends SchemaStoreContract {
    private static String url;
    private final String schema = SharedServer.newSchema();

    @BeforeAll
    static void start() {
        url = SharedServer.get().startPgBouncer();
    }

    @Override
    protected SchemaStore open() {
        return SharedServer.open(url, schema);
    }

    @Test
    void leavesNothingOnAConnection() throws SQLException {
        SchemaStore store = store();
        for (int number = 1; number <= 10; number++) {
            store.append(version("t", number));
        }

        try (Connection other = DriverManager.getConnection(
                        PostgresUrl.parse(url, Map.of()).jdbcUrl() + "?user=postgres&prepareThreshold=0");
                Statement statement = other.createStatement()) {
            for (int connection = 0; connection < 3; connection++) {
                // PgBouncer sets the first three for each client, and the server the last for each transaction.
                try (ResultSet left = statement.executeQuery("""
                        SELECT name FROM pg_settings WHERE source = 'session'
                            AND name NOT IN ('application_name', 'DateStyle', 'TimeZone', 'transaction_isolation')
                        UNION ALL SELECT statement FROM pg_prepared_statements
                        UNION ALL SELECT locktype FROM pg_locks WHERE locktype = 'advisory'""")) {
                    assertThat(left.next() ? left.getString(1) : null).isNull();
                }
            }
        }
    }

    @Test
    void aLoginThatThePoolerRefusesIsNoOutage() {
        for (String wrong : List.of(url + "?user=nobody", url + "?dbname=absent", url + "?options=-cwork_mem=1MB")) {
            try (SchemaStore store = SharedServer.open(wrong, schema)) {
                assertThatThrownBy(store::topics)
                        .isExactlyInstanceOf(StoreException.class)
                        .hasMessageContaining("the pooler's users and databases");
            }
        }
    }
}
