package dev.tidemark.store.postgres;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.SQLExceptionOverride;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Properties;
import org.postgresql.Driver;
import org.postgresql.ds.PGSimpleDataSource;

/** Sets up the pool and the driver so that a connection carries no state, as a pooler in transaction mode needs. */
final class ConnectionPool {
    /** The pool tells why it cannot connect only when a wait ends. So waits are short, and the caller repeats them. */
    private static final Duration WAIT = Duration.ofMillis(250);

    private ConnectionPool() {}

    static HikariDataSource open(PostgresUrl url, int size, Duration timeout) {
        HikariConfig config = new HikariConfig();
        config.setDataSource(new DirectSource(url, timeout));
        config.setPoolName("tidemark-postgres");
        config.setMaximumPoolSize(size);
        config.setMinimumIdle(0);
        config.setIdleTimeout(Duration.ofMinutes(1).toMillis());
        config.setConnectionTimeout(WAIT.toMillis());
        config.setValidationTimeout(Math.min(timeout.toMillis() / 2, config.getValidationTimeout()));
        config.setInitializationFailTimeout(-1);
        config.setExceptionOverride(new Eviction());
        return new HikariDataSource(config);
    }

    private static Properties driverProperties(PostgresUrl url, Duration timeout) {
        long seconds = timeout.plusMillis(999).toSeconds();
        Properties properties = url.driverProperties();
        // A server that has vanished must leave time for the next. The driver tries each twice: with TLS, and without.
        long share = url.serverCount() == 1 ? seconds : seconds / (2L * url.serverCount());
        properties.putIfAbsent("connectTimeout", Long.toString(Math.max(1, share)));
        properties.setProperty("socketTimeout", Long.toString(seconds));
        properties.setProperty("loginTimeout", "0");
        properties.setProperty("tcpKeepAlive", "true");
        // No statement stays prepared, and the application's name is sent at login rather than by SET.
        properties.setProperty("prepareThreshold", "0");
        properties.setProperty("assumeMinServerVersion", "13");
        return properties;
    }

    /** A connection can be alive and useless, as when its server has become a standby. */
    private static final class Eviction implements SQLExceptionOverride {
        @java.lang.Override
        public SQLExceptionOverride.Override adjudicate(SQLException failure) {
            return SqlFaults.mayPass(failure)
                    ? SQLExceptionOverride.Override.MUST_EVICT
                    : SQLExceptionOverride.Override.CONTINUE_EVICT;
        }
    }

    /** Bypasses {@code DriverManager}, whose drivers and login time-out belong to the program around the store. */
    private static final class DirectSource extends PGSimpleDataSource {
        private final PostgresUrl address;
        private final Duration timeout;

        DirectSource(PostgresUrl address, Duration timeout) {
            this.address = address;
            this.timeout = timeout;
        }

        @Override
        public Connection getConnection() throws SQLException {
            return Objects.requireNonNull(new Driver().connect(address.jdbcUrl(), driverProperties(address, timeout)));
        }
    }
}
