package dev.tidemark.store.postgres;

import dev.tidemark.store.StoreDamagedException;
import dev.tidemark.store.StoreException;
import dev.tidemark.store.StoreUnavailableException;
import dev.tidemark.text.Failures;
import dev.tidemark.text.JsonText;
import java.io.FileNotFoundException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Sorts the failures of PostgreSQL, by their SQLSTATE, into those of a store. */
final class SqlFaults {
    /**
     * A lost connection, a rollback, a lack of resources, a shutdown or cancellation, an I/O error, a lock or a
     * transaction that timed out, and a server that is read-only, as the old primary is after a failover.
     */
    private static final String PASSING = "(08|40|53|57|58)...|55P03|25P0[34]|25006";

    /** PgBouncer gives every error of its own the state of a broken connection, so only the words tell a refused login. */
    private static final Pattern REFUSED_BY_POOLER = Pattern.compile(
            "(?i)authentication failed|no such (database|user)|login rejected|SSL required|unsupported startup parameter");

    private SqlFaults() {}

    /** Returns whether the same call may succeed later, with nothing set up differently. */
    static boolean mayPass(SQLException failure) {
        return !isRefusedHandshake(failure)
                && (failure.getSQLState() == null || state(failure).matches(PASSING));
    }

    static StoreException translate(PostgresUrl url, SQLException failure) {
        String where = "PostgreSQL at " + url;
        String cause = describe(failure);
        String state = state(failure);
        if (mayPass(failure)) {
            return new StoreUnavailableException(where + " is unavailable: " + cause, failure);
        }
        if (state.matches("XX00[12]")) {
            return new StoreDamagedException(where + " has corrupt data: " + cause, failure);
        }
        String advice = switch (state) {
            case "28P01" -> "Give the right password in store.postgres.password or PGPASSWORD";
            case "28000" -> "Check the user, sslmode and the server's pg_hba.conf";
            case "08004" -> "Check sslmode, and the password in store.postgres.password or PGPASSWORD";
            case "08001", "08006" -> "Check sslmode, sslrootcert, and the host name in the server's certificate";
            case "08P01" -> "Check the URL and the password against the pooler's users and databases";
            case "3D000" -> "Create the database, or name another";
            case "42501" ->
                "Grant the role what it needs on the schema " + JsonText.quote(url.schema())
                        + " (docs/stores.md), or use another";
            case "3F000", "42P01" -> "The store's tables were there before; restore them from a backup";
            default -> "Its SQLSTATE is " + state;
        };
        return new StoreException("Cannot use " + where + ": " + cause + ". " + advice, failure);
    }

    /** The driver reports a login or a certificate that it will not accept as a failure of the connection. */
    private static boolean isRefusedHandshake(SQLException failure) {
        return state(failure).equals("08004")
                || (state(failure).equals("08P01")
                        && REFUSED_BY_POOLER.matcher(describe(failure)).find())
                || has(failure, GeneralSecurityException.class)
                || has(failure, FileNotFoundException.class)
                // A host name that is not in the certificate is the one failure of this state that has no I/O error.
                || (state(failure).equals("08006")
                        && failure instanceof SQLTransientConnectionException
                        && ofDriver(failure).getCause() == null);
    }

    static String describe(SQLException failure) {
        if (has(failure, SocketTimeoutException.class)) {
            return "it did not answer within store.postgres.timeout.sec";
        }
        if (has(failure, UnknownHostException.class)) {
            return "its host name is unknown";
        }
        if (failure instanceof SQLTransientConnectionException && failure.getCause() == null) {
            return "no connection was ready within store.postgres.timeout.sec";
        }
        // Later lines give details, which can quote a row.
        String line = Failures.describe(ofDriver(failure)).lines().findFirst().orElse("");
        return JsonText.printable(line.replaceAll("^(ERROR|FATAL): |\\.$", ""));
    }

    /** The pool wraps the last failure to connect in its own time-out. */
    private static Throwable ofDriver(SQLException failure) {
        return failure instanceof SQLTransientConnectionException
                ? Objects.requireNonNullElse(failure.getCause(), failure)
                : failure;
    }

    private static boolean has(Throwable failure, Class<? extends Throwable> kind) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).anyMatch(kind::isInstance);
    }

    private static String state(SQLException failure) {
        return Objects.requireNonNullElse(failure.getSQLState(), "");
    }
}
