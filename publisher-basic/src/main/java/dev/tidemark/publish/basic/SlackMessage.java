package dev.tidemark.publish.basic;

import dev.tidemark.alert.Alert;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.Timestamps;
import dev.tidemark.schema.Change;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.text.JsonText;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** A version or an alert as the body for a Slack incoming webhook. Users' text can neither format, link nor mention anyone. */
final class SlackMessage {
    /** With {@link #LONGEST_LINE}, keeps what is shown under the 4,000 characters that Slack advises. */
    private static final int MOST_CHANGES = 20;

    private static final int LONGEST_LINE = 180;
    private static final int LONGEST_ALERT = 1_500;

    private SlackMessage() {}

    static String of(SchemaVersion version) {
        return body(text(version));
    }

    static String of(Alert alert) {
        String title = (alert.isCleared() ? "Cleared: incident " : "Incident ") + alert.incident() + " on "
                + quoted(alert.topic()) + ", "
                + alert.kind().name()
                + (alert.isCleared() ? "" : ", *" + alert.severity() + "*");
        String witness = alert.witness() == null ? "" : asCode(alert.witness().toString()) + "\n";
        return body(
                title + "\n```\n" + asCode(alert.message(), LONGEST_ALERT) + "\n" + witness + "```" + details(alert));
    }

    private static String details(Alert alert) {
        StringJoiner details = new StringJoiner(" · ", "\n", "").setEmptyValue("");
        if (alert.producer() != null) {
            details.add("Producer " + quoted(alert.producer()));
        }
        if (alert.since() != null) {
            details.add("Since " + Timestamps.format(alert.since()));
        }
        if (!alert.owners().isEmpty()) {
            details.add("Owners " + quoted(String.join(", ", alert.owners())));
        }
        if (alert.author() != null) {
            details.add("Dismissed by " + quoted(alert.author()));
        }
        if (alert.link() != null) {
            // A bar would end the address, and start the link's text.
            details.add("<" + escape(alert.link()).replace("|", "%7C") + "|Open in Tidemark>");
        }
        return details.toString();
    }

    private static String quoted(String text) {
        return "`" + asCode(JsonText.printable(text)) + "`";
    }

    private static String body(String text) {
        return new JsonObject()
                .text("text", text)
                .put("unfurl_links", false)
                .put("unfurl_media", false)
                .toString();
    }

    private static String text(SchemaVersion version) {
        String title = "Schema of " + quoted(version.topic()) + ", version " + version.number();
        List<Change> changes = version.changes();
        if (changes.isEmpty()) {
            return title + ": " + count(version.schema().fields().size(), "top-level field");
        }
        String lines = changes.stream()
                .sorted(Change.WORST_FIRST)
                .limit(MOST_CHANGES)
                .map(change -> asCode(change.toString()) + "\n")
                .collect(Collectors.joining());
        String rest = changes.size() > MOST_CHANGES ? "\nand " + (changes.size() - MOST_CHANGES) + " more" : "";
        return title + ": " + count(changes.size(), "change") + ", *" + version.severity() + "*\n```\n" + lines + "```"
                + rest;
    }

    /**
     * Escapes text for a Slack code span. A backtick would end the span and has no escape in Slack, so it is written as
     * a JSON Unicode escape.
     */
    private static String asCode(String text) {
        return asCode(text, LONGEST_LINE);
    }

    private static String asCode(String text, int longest) {
        return escape(shorten(text.replace("`", "\\u0060"), longest));
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }

    /** Cuts out the middle, since a change ends with its types and its witness. */
    private static String shorten(String line, int longest) {
        if (line.codePointCount(0, line.length()) <= longest) {
            return line;
        }
        int half = (longest - 1) / 2;
        return line.substring(0, line.offsetByCodePoints(0, half)) + "…"
                + line.substring(line.offsetByCodePoints(line.length(), -half));
    }

    private static String count(int count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
