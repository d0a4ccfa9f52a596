package dev.tidemark.cli;

import java.util.Locale;

/** The flag of every command that prints either text for people or JSON for programs. */
final class FormatFlag {
    enum Format {
        TEXT,
        JSON;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private Format format = Format.TEXT;

    void declare(Syntax syntax) {
        syntax.format(format, value -> format = value);
    }

    boolean isJson() {
        return format == Format.JSON;
    }
}
