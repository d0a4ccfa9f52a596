package dev.tidemark.land.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.table.GlueLimits;
import dev.tidemark.table.TableDialect;
import java.util.Locale;
import java.util.Optional;

/** Iceberg keeps a name's spelling, but most engines that read it ignore case. */
enum IcebergDialect implements TableDialect {
    USUAL,
    /** Glue keeps a copy of the columns, and refuses every commit whose copy breaks one of its limits. */
    GLUE {
        @Override
        public Optional<String> objection(String name, boolean nested) {
            if (name.chars().anyMatch(next -> (next < ' ' && next != '\t') || next > 0xFFFD)) {
                return Optional.of("Glue takes no control character in a name");
            }
            return !nested && name.getBytes(UTF_8).length > GlueLimits.COLUMN_NAME_BYTES
                    ? Optional.of("its name is too long for Glue")
                    : super.objection(name, nested);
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
        public int longestTableComment() {
            return GlueLimits.DESCRIPTION_CHARS;
        }
    },

    /** Amazon S3 Tables take any name, but then hide a table with a capital in one from Glue and Athena. */
    S3_TABLES {
        @Override
        public String nameOf(String key) {
            return identityOf(key);
        }
    };

    @Override
    public String nameOf(String key) {
        return key;
    }

    @Override
    public String identityOf(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    @Override
    public Optional<String> objection(String name, boolean nested) {
        if (name.isEmpty()) {
            return Optional.of("a column needs a name");
        }
        return UTF_8.newEncoder().canEncode(name) && name.indexOf(0) < 0
                ? Optional.empty()
                : Optional.of("its name is not valid text");
    }

    @Override
    public boolean hasTimestampNtz() {
        return true;
    }
}
