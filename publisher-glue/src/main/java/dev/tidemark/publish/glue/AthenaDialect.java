package dev.tidemark.publish.glue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.column.Column;
import dev.tidemark.export.Warning;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.TimeSpelling;
import dev.tidemark.table.GlueLimits;
import dev.tidemark.table.StorageFormat;
import dev.tidemark.table.TableDialect;
import dev.tidemark.text.JsonText;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The tables that Glue stores and Athena can query.
 *
 * @param openX how the table's keys get their names, if it has the OpenX SerDe; any other finds a column by its own name
 */
record AthenaDialect(@Nullable OpenXMappings openX) implements TableDialect {
    static final AthenaDialect BY_NAME = new AthenaDialect(null);

    /** That of a table which is yet to be created. */
    static final AthenaDialect NEW = new AthenaDialect(OpenXMappings.of(OpenXMappings.OF_NEW_TABLES));

    private static final Set<String> HIDDEN_COLUMNS =
            Set.of("$bucket", "$file_modified_time", "$file_size", "$partition", "$path");

    @Override
    public TableDialect forTable(List<Column> existing, Schema schema, StorageFormat format) {
        return openX == null || !format.equals(StorageFormat.JSON)
                ? BY_NAME
                : new AthenaDialect(openX.with(existing, schema));
    }

    @Override
    public Schema asRead(Schema schema, StorageFormat format, Consumer<Warning> warnings) {
        return format instanceof StorageFormat.Avro avro ? AthenaAvro.asRead(schema, avro.schema(), warnings) : schema;
    }

    @Override
    public Map<String, String> mappingsOf(List<Column> columns) {
        return openX == null ? Map.of() : openX.parametersOf(columns);
    }

    @Override
    public String nameOf(String key) {
        return openX == null ? identityOf(key) : openX.nameOf(key);
    }

    @Override
    public String nameOfColumn(String declared) {
        return identityOf(declared);
    }

    @Override
    public String identityOf(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    @Override
    public Optional<String> objection(String name, boolean nested) {
        if (name.isBlank() || !JsonText.printable(name).equals(name)) {
            return Optional.of("Glue needs a name that can be printed");
        }
        if (nested) {
            return name.chars().allMatch(next -> Character.isLetterOrDigit(next) || next == '_' || next == '.')
                    ? Optional.empty()
                    : Optional.of("in Athena a nested name can hold only letters, digits, _ and .");
        }
        if (name.getBytes(UTF_8).length > GlueLimits.COLUMN_NAME_BYTES) {
            return Optional.of("a column's name can take at most " + GlueLimits.COLUMN_NAME_BYTES + " bytes");
        }
        if (!name.equals(name.strip()) || name.chars().anyMatch(next -> ".:,".indexOf(next) >= 0)) {
            return Optional.of(
                    "Athena cannot query a column whose name holds . : or a comma, or has a space at an end");
        }
        return HIDDEN_COLUMNS.contains(name) ? Optional.of("Athena keeps this name for itself") : Optional.empty();
    }

    @Override
    public Optional<String> caution(String name) {
        return openX == null ? Optional.empty() : openX.remarkOn(name);
    }

    /** Hive's own JSON SerDe, which an adopted table may have, parses only SQL's spellings. */
    @Override
    public boolean parses(Kind type, TimeSpelling spelling) {
        if (type == Kind.DATE) {
            return spelling == TimeSpelling.DATE;
        }
        return spelling == TimeSpelling.SQL
                || (openX != null && (spelling == TimeSpelling.ISO_UTC || spelling == TimeSpelling.ISO_OFFSET));
    }

    @Override
    public int maxTypeBytes() {
        return GlueLimits.COLUMN_TYPE_BYTES;
    }

    @Override
    public int longestComment() {
        return GlueLimits.COLUMN_COMMENT_CHARS;
    }

    @Override
    public boolean commentsOnNestedFields() {
        return false;
    }

    @Override
    public boolean holdsWholeRecords() {
        return true;
    }
}
