package dev.tidemark.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.json.JsonObject;
import dev.tidemark.store.Authorship;
import dev.tidemark.store.Document;
import dev.tidemark.store.StoreException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One document of the log, as it was last seen, with a {@linkplain LogLines line} for each commit. It gains lines until
 * it is full. A line never moves, and changes only when a schema's text is erased from it. Immutable.
 */
final class Segment {
    static final String PREFIX = "registry/log/";

    /** Part of the format: every writer must agree on when the next segment starts. */
    static final int FULL_BYTES = 32 * 1024;

    /** How a commit of {@link Entry.SegmentEnded} ends. No user's text can, since its quotes are escaped. */
    private static final byte[] ENDED = "\"entries\":[{\"kind\":\"end\"}]}\n".getBytes(UTF_8);

    /**
     * Entries that are committed atomically. The token lets a writer recognize its own commit when the store's response
     * was lost.
     *
     * @param by null if the commit was stored without an author
     */
    record Commit(String token, @Nullable Authorship by, List<Entry> entries) {
        static Commit of(@Nullable Authorship by, List<Entry> entries) {
            return new Commit(UUID.randomUUID().toString(), by, entries);
        }
    }

    private final long number;
    private final byte[] content;
    private final long revision;
    private final int commits;
    private final String lastToken;

    private Segment(long number, byte[] content, long revision, int commits, String lastToken) {
        this.number = number;
        this.content = content;
        this.revision = revision;
        this.commits = commits;
        this.lastToken = lastToken;
    }

    /** Returns a segment that has not been read yet. */
    static Segment at(long number) {
        return new Segment(number, new byte[0], Document.ABSENT, 0, "");
    }

    static String name(long number) {
        String digits = Long.toString(number);
        return PREFIX + "0".repeat(Math.max(0, 10 - digits.length())) + digits;
    }

    static boolean isFull(byte[] content) {
        int end = content.length;
        return end >= FULL_BYTES
                || (end >= ENDED.length && Arrays.equals(content, end - ENDED.length, end, ENDED, 0, ENDED.length));
    }

    /** Returns a segment's content without the schemas at some of its positions. If it was full, it stays so. */
    static byte[] erase(long number, byte[] content, Map<LogPosition, Optional<Entry.SchemaErased>> erasures) {
        String name = name(number);
        List<byte[]> lines = LogLines.split(name, content, 0);
        erasures.forEach((position, standIn) -> {
            if (position.line() > lines.size()) {
                throw lostEntries(name);
            }
            lines.set(position.line() - 1, LogLines.erase(name, lines.get(position.line() - 1), standIn));
        });
        byte[] erased = LogLines.join(lines);
        return isFull(content) && !isFull(erased)
                ? LogLines.append(name, erased, line(Commit.of(null, List.of(new Entry.SegmentEnded()))))
                : erased;
    }

    long number() {
        return number;
    }

    String name() {
        return name(number);
    }

    long revision() {
        return revision;
    }

    int commits() {
        return commits;
    }

    boolean isFull() {
        return isFull(content);
    }

    Segment grownTo(byte[] newContent, long newRevision, List<Commit> added) {
        String token = added.isEmpty() ? lastToken : added.get(added.size() - 1).token();
        return new Segment(number, newContent, newRevision, commits + added.size(), token);
    }

    byte[] contentWith(Commit commit) {
        return LogLines.append(name(), content, line(commit));
    }

    /** Returns the commits that a later state of this document has gained, or empty if it lacks any of these. */
    Optional<List<Commit>> commitsAddedIn(byte[] later) {
        String name = name();
        List<byte[]> added;
        if (LogLines.startsWith(later, content)) {
            added = LogLines.split(name, later, content.length);
        } else {
            List<byte[]> lines = LogLines.split(name, later, 0);
            if (lines.size() < commits
                    || (commits > 0
                            && !commit(name, lines.get(commits - 1)).token().equals(lastToken))) {
                return Optional.empty();
            }
            added = lines.subList(commits, lines.size());
        }
        return Optional.of(added.stream().map(line -> commit(name, line)).toList());
    }

    static StoreException lostEntries(String name) {
        return LogLines.fault(
                name, "it has lost entries that this process has seen. If the store was restored, restart the process");
    }

    private static byte[] line(Commit commit) {
        JsonObject json = new JsonObject().text("commit", commit.token());
        return LogLines.line(EntryJson.withAuthor(json, commit.by()), commit.entries());
    }

    private static Commit commit(String name, byte[] line) {
        return LogLines.parse(
                name,
                line,
                (json, entries) -> new Commit(json.get("commit").text(), EntryJson.readAuthor(json), entries));
    }
}
