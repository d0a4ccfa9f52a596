package dev.tidemark.table;

import dev.tidemark.column.Column;
import dev.tidemark.column.Dialect;
import dev.tidemark.export.Warning;
import dev.tidemark.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A catalog's limits on names, types and comments. */
public interface TableDialect extends Dialect {
    /**
     * Returns the dialect in which to plan one table. Where a column need not be named for its key, a key's name depends
     * on those that are taken.
     *
     * @param existing the table's columns; none if it is new
     */
    default TableDialect forTable(List<Column> existing, Schema schema, StorageFormat format) {
        return this;
    }

    /** Returns the schema as the engine reads it from files of a format, and warns where that is not as they declare it. */
    default Schema asRead(Schema schema, StorageFormat format, Consumer<Warning> warnings) {
        return schema;
    }

    /** Returns the parameters by which the SerDe finds the keys of columns that were planned in this dialect. */
    default Map<String, String> mappingsOf(List<Column> columns) {
        return Map.of();
    }

    /** Returns the most bytes in the {@linkplain StoredTypes stored spelling} of one column's type. */
    default int maxTypeBytes() {
        return Integer.MAX_VALUE;
    }

    /** Returns the most chars in a column's comment. */
    default int longestComment() {
        return Integer.MAX_VALUE;
    }

    /** Returns the most chars in the table's own comment. */
    default int longestTableComment() {
        return 4_000;
    }

    default boolean commentsOnNestedFields() {
        return true;
    }

    default boolean commentsOnPartitionKeys() {
        return true;
    }

    /** Returns whether a table can hold each record as text, which serves records that are maps and so have no columns. */
    default boolean holdsWholeRecords() {
        return false;
    }

    @Override
    default boolean guessesText() {
        return false;
    }
}
