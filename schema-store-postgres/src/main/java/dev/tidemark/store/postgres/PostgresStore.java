package dev.tidemark.store.postgres;

import dev.tidemark.store.Document;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.StoreRepairs;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A store in a few tables of one PostgreSQL schema, which any number of machines can share.
 *
 * <p>Each write is one short transaction that compares and sets one row, so writers of different topics or documents
 * never wait for each other. Nothing is cached: every read asks the server. Nothing is left on a connection either, so
 * any call can run on any connection, behind a pooler or after a restart.
 */
final class PostgresStore implements SchemaStore {
    private final Database database;
    private final Tables tables;
    private final DocumentRows documents;

    private PostgresStore(Database database, Tables tables) {
        this.database = database;
        this.tables = tables;
        documents = new DocumentRows(tables);
    }

    static SchemaStore open(PostgresUrl url, int poolSize, Duration timeout) {
        Database database = new Database(url, poolSize, timeout);
        return new PostgresStore(database, new Tables(database, url, timeout));
    }

    @Override
    public List<String> topics() {
        return TopicRows.topics(tables);
    }

    @Override
    public Optional<SchemaVersion> current(String topic) {
        return new TopicRows(tables, topic).current();
    }

    @Override
    public Optional<SchemaVersion> version(String topic, int number) {
        return new TopicRows(tables, topic).version(number);
    }

    @Override
    public void append(SchemaVersion version) {
        new TopicRows(tables, version.topic()).append(version);
    }

    @Override
    public Optional<Document> read(String name) {
        return documents.read(name);
    }

    @Override
    public long write(String name, byte[] content, long expectedRevision) {
        return documents.write(name, content, expectedRevision);
    }

    @Override
    public void delete(String name, long expectedRevision) {
        documents.delete(name, expectedRevision);
    }

    @Override
    public List<String> list(String prefix, String after, int limit) {
        return documents.list(prefix, after, limit);
    }

    @Override
    public void purge(String prefix) {
        documents.purge(prefix);
    }

    @Override
    public Optional<StoreRepairs> repairs() {
        return Optional.of(new RowRepairs(tables, documents));
    }

    @Override
    public void close() {
        database.close();
    }
}
