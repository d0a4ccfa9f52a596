package dev.tidemark.table;

import dev.tidemark.column.Column;
import dev.tidemark.column.ColumnType;
import dev.tidemark.column.ColumnType.ArrayOf;
import dev.tidemark.column.ColumnType.MapOf;
import dev.tidemark.column.ColumnType.Struct;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The full names in a table, which must be unique. Iceberg joins the steps with dots and no quotes, so a key {@code a.b}
 * and the field {@code b} of a struct {@code a} cannot both have their own spelling.
 */
final class ColumnNames {
    static final String ELEMENT = "element.";
    static final String VALUE = "value.";

    private final TableDialect dialect;
    private final Set<String> taken = new HashSet<>();

    ColumnNames(List<Column> columns, Collection<String> reserved, TableDialect dialect) {
        this.dialect = dialect;
        reserved.forEach(this::add);
        addBelow("", new Struct(columns));
    }

    int size() {
        return taken.size();
    }

    void add(String fullName) {
        taken.add(dialect.identityOf(fullName));
    }

    /** Adds the names within a type. A prefix is empty, or ends in a dot. */
    void addBelow(String prefix, ColumnType type) {
        walk(prefix, type, this::add);
    }

    void removeBelow(String prefix, ColumnType type) {
        walk(prefix, type, name -> taken.remove(dialect.identityOf(name)));
    }

    private static void walk(String prefix, ColumnType type, Consumer<String> action) {
        if (type instanceof Struct struct) {
            for (Column field : struct.fields()) {
                action.accept(prefix + field.name());
                walk(prefix + field.name() + ".", field.type(), action);
            }
        } else if (type instanceof ArrayOf array) {
            action.accept(prefix + "element");
            walk(prefix + ELEMENT, array.element(), action);
        } else if (type instanceof MapOf map) {
            action.accept(prefix + "key");
            action.accept(prefix + "value");
            walk(prefix + VALUE, map.value(), action);
        }
    }

    /** Returns the wanted name if it is free, and otherwise that name with a number. */
    String free(String prefix, String wanted) {
        String name = wanted;
        for (int number = 2; !isFree(dialect.identityOf(prefix + name)); number++) {
            name = wanted + "_" + number;
        }
        return name;
    }

    private boolean isFree(String fullName) {
        return Stream.of("", ".element", ".key", ".value").noneMatch(inner -> taken.contains(fullName + inner));
    }
}
