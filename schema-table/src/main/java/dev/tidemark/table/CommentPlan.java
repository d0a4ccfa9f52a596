package dev.tidemark.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.column.Column;
import dev.tidemark.column.ColumnComments;
import dev.tidemark.column.Comment;
import dev.tidemark.export.Warning;
import dev.tidemark.note.Note;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.schema.SchemaPath.Step;
import dev.tidemark.text.JsonText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * The smallest change that brings a table's comments in line with the notes, given that people edit comments too.
 *
 * <p>The table property {@link #MARKS_PROPERTY} holds a digest (a "mark") of each comment that came from a note. So a
 * comment is removed only if a note put it there, and is overwritten only when its note has changed. The later edit
 * wins, wherever it was made, and a comment that the metastore mangles is not rewritten on every run. The marks are
 * kept in the table, so they change together with its comments and do not depend on the schema store.
 *
 * @param changes the new comment of each place that gets one, or the empty string for one that is removed
 * @param marks the property's new value, if it changes; the empty string removes it
 */
public record CommentPlan(Map<SchemaPath, String> changes, Optional<String> marks, List<Warning> warnings) {
    public static final String MARKS_PROPERTY = "tidemark.notes";
    /** Where both Hive and Spark keep the comment of the table itself. */
    private static final String COMMENT_PROPERTY = "comment";
    /** A Hive metastore refuses the whole table if any column's comment is longer than this. */
    public static final int LONGEST_IN_A_METASTORE = 256;

    private static final String CUT = "...";
    private static final int MARK_LENGTH = 8;
    /** What Hive shows for a column with no comment. A table made from {@code SHOW CREATE TABLE} output stores it. */
    private static final String PLACEHOLDER = "from deserializer";

    public static CommentPlan of(Map<SchemaPath, Note> notes, TableState table) {
        TableDialect dialect = table.dialect();
        List<Column> columns = new ArrayList<>(table.columns());
        if (dialect.commentsOnPartitionKeys()) {
            table.keys().forEach(key -> columns.add(key.column()));
        }
        Map<SchemaPath, Comment> wanted = ColumnComments.of(columns, dialect, dialect.commentsOnNestedFields(), notes);
        Map<String, String> properties = table.properties();
        Map<SchemaPath, String> stored = new LinkedHashMap<>(table.comments());
        stored.put(SchemaPath.root(), properties.getOrDefault(COMMENT_PROPERTY, ""));
        stored.values().removeIf(text -> text.isEmpty() || text.equals(PLACEHOLDER));
        String marksBefore = properties.getOrDefault(MARKS_PROPERTY, "");
        Set<String> given = new TreeSet<>(List.of(marksBefore.split(",", -1)));

        Map<SchemaPath, String> changes = new LinkedHashMap<>();
        Set<String> marks = new TreeSet<>();
        List<Warning> warnings = new ArrayList<>();
        wanted.forEach((place, comment) -> {
            int limit = place.step() == Step.ROOT ? dialect.longestTableComment() : dialect.longestComment();
            if (oneLine(comment.text()).length() > limit) {
                warnings.add(new Warning(place, "its comment is cut to " + limit + " characters"));
            }
            String text = line(comment, limit);
            String old = stored.getOrDefault(place, "");
            marks.add(mark(place, text));
            if (!old.equals(text) && (old.isEmpty() || !given.contains(mark(place, text)))) {
                changes.put(place, text);
                if (!old.isEmpty() && !given.contains(mark(place, old))) {
                    warnings.add(new Warning(place, "its note replaces the comment " + JsonText.quote(old)));
                }
            }
        });
        stored.forEach((place, old) -> {
            if (!wanted.containsKey(place) && given.contains(mark(place, old))) {
                changes.put(place, "");
            }
        });
        return new CommentPlan(
                changes, Optional.of(String.join(",", marks)).filter(now -> !now.equals(marksBefore)), warnings);
    }

    private static String mark(SchemaPath place, String comment) {
        return UUID.nameUUIDFromBytes((place + " " + comment).getBytes(UTF_8))
                .toString()
                .substring(0, MARK_LENGTH);
    }

    /** Returns one printable line. The end is cut off, but the first note's description is shortened before its owners and tags are. */
    static String line(Comment comment, int longest) {
        String line = oneLine(comment.text());
        Comment.Part first = comment.parts().get(0);
        String start = oneLine(first.lead() + first.note().description());
        int others = comment.parts().size() > 1 ? CUT.length() : 0;
        int room = longest - others - (oneLine(first.text()).length() - start.length());
        boolean shortens = line.length() > longest && start.length() > room && room > CUT.length();
        return cut(shortens ? cut(start, room) + line.substring(start.length()) : line, longest);
    }

    /** Hive shows a line break as an escape, PostgreSQL takes no NUL, and Thrift's UTF-8 no lone surrogate. */
    private static String oneLine(String text) {
        return text.codePoints()
                .mapToObj(Character::toString)
                .map(character -> JsonText.printable(character).equals(character) ? character : " ")
                .collect(Collectors.joining())
                .replaceAll(" {2,}", " ")
                .strip();
    }

    private static String cut(String text, int longest) {
        if (text.length() <= longest) {
            return text;
        }
        int end = longest - CUT.length();
        return text.substring(0, Character.isLowSurrogate(text.charAt(end)) ? end - 1 : end) + CUT;
    }

    public boolean isEmpty() {
        return changes.isEmpty() && marks.isEmpty();
    }

    /** Returns the changes other than that of the table's own comment. */
    public Map<SchemaPath, String> ofColumns() {
        Map<SchemaPath, String> columns = new LinkedHashMap<>(changes);
        columns.remove(SchemaPath.root());
        return columns;
    }

    /** Returns the new value of each property that changes, or the empty string for one that is removed. */
    public Map<String, String> ofProperties() {
        Map<String, String> properties = new LinkedHashMap<>();
        Optional.ofNullable(changes.get(SchemaPath.root())).ifPresent(text -> properties.put(COMMENT_PROPERTY, text));
        marks.ifPresent(text -> properties.put(MARKS_PROPERTY, text));
        return properties;
    }
}
