package dev.tidemark.store.postgres;

import dev.tidemark.storage.StoreRules;
import dev.tidemark.store.Document;
import dev.tidemark.store.Documents;
import dev.tidemark.store.StoreDamagedException;
import dev.tidemark.text.JsonText;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/**
 * The documents, a row each. A revision is 63 random bits that the writer picks. So a writer can recognize its own write
 * when the answer was lost, and no revision comes again after a delete, or after the database is restored.
 */
final class DocumentRows {
    private final Tables tables;
    private final RandomGenerator random = new SecureRandom();

    DocumentRows(Tables tables) {
        this.tables = tables;
    }

    Optional<Document> read(String name) {
        byte[] key = Names.encode(name);
        Session.RowReader<Document> reader = row -> {
            long revision = row.getLong(1);
            byte[] content = row.getBytes(2);
            if (row.getInt(3) != RowChecksum.of(key, revision, content)) {
                throw new StoreDamagedException("Cannot read the document " + JsonText.quote(name) + " in " + tables
                        + ": " + RowChecksum.MISMATCH);
            }
            return new Document(content, revision);
        };
        return tables.read(
                Optional.empty(),
                session -> session.find(
                        "SELECT revision, content, checksum FROM $schema.tidemark_documents WHERE id = sha256(?)",
                        reader,
                        key));
    }

    long write(String name, byte[] content, long expected) {
        StoreRules.requireName(name);
        byte[] key = Names.encode(name);
        long revision = random.nextLong(Document.ABSENT + 1, Long.MAX_VALUE);
        int checksum = RowChecksum.of(key, revision, content);
        Database.Work<Boolean> create = session -> session.update("""
                INSERT INTO $schema.tidemark_documents (id, name, revision, content, checksum)
                VALUES (sha256(?), ?, ?, ?, ?) ON CONFLICT DO NOTHING""", key, key, revision, content, checksum);
        Database.Work<Boolean> replace = session -> session.update("""
                UPDATE $schema.tidemark_documents SET revision = ?, content = ?, checksum = ?
                WHERE id = sha256(?) AND revision = ?""", revision, content, checksum, key, expected);
        if (!tables.write(
                expected == Document.ABSENT ? create : replace, () -> Documents.revision(read(name)) == revision)) {
            throw StoreRules.otherRevision(name);
        }
        return revision;
    }

    void delete(String name, long expected) {
        Database.Work<Boolean> delete = session -> session.update(
                "DELETE FROM $schema.tidemark_documents WHERE id = sha256(?) AND revision = ?",
                Names.encode(name),
                expected);
        // A document that is gone does not show whose delete it was.
        if (!tables.write(delete, () -> false)) {
            throw StoreRules.otherRevision(name);
        }
    }

    List<String> list(String prefix, String after, int limit) {
        byte[] from = Names.encode(StoreRules.startOfPage(prefix, after));
        byte[] to = Names.endOf(prefix);
        // The first condition is there for the index.
        String sql = """
                SELECT name FROM $schema.tidemark_documents
                WHERE substr(name, 1, 512) BETWEEN substr(?, 1, 512) AND substr(?, 1, 512) AND name BETWEEN ? AND ?
                ORDER BY substr(name, 1, 512), name LIMIT ?""";
        return tables.read(
                List.of(),
                session -> session.query(sql, row -> Names.decode(row.getBytes(1)), from, to, from, to, limit));
    }

    /** Deletes the copies that a repair has made. A crash leaves nothing, since each write is one transaction. */
    void purge(String prefix) {
        tables.write(
                session -> session.update(
                        "DELETE FROM $schema.tidemark_damaged WHERE kind = 'document' AND name BETWEEN ? AND ?",
                        Names.encode(prefix),
                        Names.endOf(prefix)),
                () -> false);
    }

    void setAside(String name) {
        byte[] key = Names.encode(name);
        tables.write(session -> session.update("""
                WITH gone AS (DELETE FROM $schema.tidemark_documents WHERE id = sha256(?) RETURNING name, content)
                INSERT INTO $schema.tidemark_damaged (kind, name, content)
                SELECT 'document', name, content FROM gone""", key), () -> read(name).isEmpty());
    }
}
