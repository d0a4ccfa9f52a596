package dev.tidemark.store.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.json.VersionChain;
import dev.tidemark.storage.StoreRules;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.StoreDamagedException;
import dev.tidemark.text.JsonText;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * One topic's rows: one for each entry of its {@link VersionChain}, and a head that says how many there are. The head is
 * what writers compare and set, and it keeps a lost last version from passing for a shorter history.
 */
final class TopicRows {
    private record Head(int count, long timeMillis) {
        static final Head NONE = new Head(0, Long.MIN_VALUE);
    }

    private static final String LAST_NUMBER =
            "(SELECT coalesce(max(number), 0) FROM $schema.tidemark_versions WHERE topic_id = sha256(?))";

    private final Tables tables;
    private final String topic;
    private final byte[] key;
    private final VersionChain chain;

    TopicRows(Tables tables, String topic) {
        this.tables = tables;
        this.topic = topic;
        key = Names.encode(topic);
        chain = new VersionChain(topic, this::entry);
    }

    static List<String> topics(Tables tables) {
        return tables.read(
                List.of(),
                session -> session.query(
                        "SELECT name FROM $schema.tidemark_topics ORDER BY name",
                        row -> Names.decode(row.getBytes(1))));
    }

    int count() {
        return head().count();
    }

    Optional<SchemaVersion> current() {
        int count = count();
        return count == 0 ? Optional.empty() : Optional.of(read(count));
    }

    Optional<SchemaVersion> version(int number) {
        return number < 1 || number > count() ? Optional.empty() : Optional.of(read(number));
    }

    Optional<SchemaVersion> copyOf(int number) {
        return chain.copyOf(number);
    }

    void append(SchemaVersion version) {
        Head before = head();
        StoreRules.requireNext(version, before.count());
        StoreRules.requireLater(version, before.timeMillis());
        // Earlier versions do not change, so the delta is made before any lock is taken.
        String entry = chain.encode(version);
        Head after = new Head(version.number(), version.time().toEpochMilli());
        if (!tables.write(
                session -> advance(session, after) && insert(session, after.count(), entry),
                () -> holds(after.count(), entry))) {
            throw StoreRules.notTheNext(version, count());
        }
    }

    private boolean advance(Session session, Head head) throws SQLException {
        return session.update("""
                INSERT INTO $schema.tidemark_topics AS head (id, name, versions, time_millis, checksum)
                VALUES (sha256(?), ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
                SET versions = excluded.versions, time_millis = excluded.time_millis, checksum = excluded.checksum
                WHERE head.versions = excluded.versions - 1""", key, key, head.count(), head.timeMillis(), checksum(head));
    }

    private boolean insert(Session session, int number, String entry) throws SQLException {
        byte[] content = entry.getBytes(UTF_8);
        return session.update("""
                INSERT INTO $schema.tidemark_versions (topic_id, number, content, checksum)
                VALUES (sha256(?), ?, ?, ?)""", key, number, content, RowChecksum.of(key, number, content));
    }

    /** Stores a version in place of whatever has its number, which is set aside. */
    void replace(SchemaVersion version) {
        int number = version.number();
        String entry = chain.encode(version);
        Database.Work<Boolean> replace = session -> {
            session.update("""
                    WITH gone AS (
                        DELETE FROM $schema.tidemark_versions WHERE topic_id = sha256(?) AND number = ? RETURNING *)
                    INSERT INTO $schema.tidemark_damaged (kind, name, number, content)
                    SELECT 'version', ?, number, content FROM gone""", key, number, key);
            return insert(session, number, entry);
        };
        tables.write(replace, () -> holds(number, entry));
    }

    /** Makes the head count up to the highest version that there is, and sets the old one aside. */
    void rebuildHead() {
        Database.Work<Boolean> rebuild = session -> {
            session.update("""
                    INSERT INTO $schema.tidemark_damaged (kind, name, number, content)
                    SELECT 'topic', name, versions, convert_to(head::text, 'UTF8')
                    FROM $schema.tidemark_topics head WHERE id = sha256(?) FOR UPDATE""", key);
            int count = session.query("SELECT " + LAST_NUMBER, row -> row.getInt(1), key)
                    .get(0);
            if (count == 0) {
                return session.update("DELETE FROM $schema.tidemark_topics WHERE id = sha256(?)", key);
            }
            // A time of 0 is safe: a monitor gives each version a later time than the last, whatever the head says.
            return session.update("""
                    UPDATE $schema.tidemark_topics SET versions = ?, time_millis = 0, checksum = ?
                    WHERE id = sha256(?)""", count, checksum(new Head(count, 0)), key);
        };
        tables.write(rebuild, () -> false);
    }

    private Head head() {
        String sql = "SELECT versions, time_millis, checksum, " + LAST_NUMBER
                + " FROM $schema.tidemark_topics WHERE id = sha256(?)";
        return tables.read(
                Head.NONE,
                session -> session.find(sql, this::checkedHead, key, key).orElse(Head.NONE));
    }

    private Head checkedHead(ResultSet row) throws SQLException {
        Head head = new Head(row.getInt(1), row.getLong(2));
        if (row.getInt(3) != checksum(head)) {
            throw new StoreDamagedException(cannotRead("the version count", RowChecksum.MISMATCH));
        }
        if (row.getInt(4) > head.count()) {
            throw new StoreDamagedException(
                    cannotRead("the version count", "it is out of date, for there is a version " + row.getInt(4)));
        }
        return head;
    }

    private int checksum(Head head) {
        return RowChecksum.of(
                key,
                head.count(),
                ByteBuffer.allocate(Long.BYTES).putLong(head.timeMillis()).array());
    }

    private SchemaVersion read(int number) {
        String entry = entry(number)
                .orElseThrow(() -> new StoreDamagedException(cannotRead("version " + number, "its row is missing")));
        try {
            return chain.decode(number, entry);
        } catch (IllegalArgumentException e) {
            throw StoreRules.unreadable(cannotRead("version " + number, String.valueOf(e.getMessage())), e);
        }
    }

    private boolean holds(int number, String entry) {
        return entry(number).filter(entry::equals).isPresent();
    }

    private Optional<String> entry(int number) {
        Session.RowReader<String> reader = row -> {
            byte[] content = row.getBytes(1);
            if (row.getInt(2) != RowChecksum.of(key, number, content)) {
                throw new StoreDamagedException(cannotRead("version " + number, RowChecksum.MISMATCH));
            }
            return new String(content, UTF_8);
        };
        String sql =
                "SELECT content, checksum FROM $schema.tidemark_versions WHERE topic_id = sha256(?) AND number = ?";
        return tables.read(Optional.empty(), session -> session.find(sql, reader, key, number));
    }

    private String cannotRead(String part, String cause) {
        return "Cannot read " + part + " of topic " + JsonText.quote(topic) + " in " + tables + ": " + cause;
    }
}
