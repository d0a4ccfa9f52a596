package dev.tidemark.alert;

import static java.util.Objects.requireNonNull;

import dev.tidemark.schema.SchemaPath;
import dev.tidemark.schema.Severity;
import dev.tidemark.schema.Witness;
import dev.tidemark.text.JsonText;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The start or the end of an incident.
 *
 * @param sequence numbers a topic's alerts from 1, with no gaps, independently of its version numbers
 * @param incident the sequence number of the alert that raised the incident
 * @param time when it was found, by the time of the records
 * @param path where it is, unless it concerns the whole stream
 * @param to the new path, for a rename
 * @param message a sentence for people that says what, who, since when and how much, safe to print
 * @param witness an early record that showed it, if one is known
 * @param producer who sent the records, if the settings say how to tell and it was one producer
 * @param since when the incident began, by the time of the records
 * @param owners those that the notes gave for the path, or the nearest above it, when the incident was raised
 * @param link the address of the incident's page, if the settings give the server's
 * @param author who dismissed the incident, if this alert does that
 */
public record Alert(
        String topic,
        int sequence,
        int incident,
        Instant time,
        AlertKind kind,
        @Nullable SchemaPath path,
        @Nullable SchemaPath to,
        String message,
        @Nullable Witness witness,
        @Nullable String producer,
        @Nullable Instant since,
        List<String> owners,
        @Nullable String link,
        @Nullable String author) {
    public Alert {
        if (topic.isEmpty() || incident < 1 || sequence < incident) {
            throw new IllegalArgumentException("an alert needs a topic, and an incident from 1 up to its own number");
        }
        requireNonNull(kind, "kind");
        requireNonNull(message, "message");
        time = time.truncatedTo(ChronoUnit.MILLIS);
        owners = List.copyOf(owners);
    }

    /** Makes an alert that says nothing of who or since when. */
    public Alert(
            String topic,
            int sequence,
            int incident,
            Instant time,
            AlertKind kind,
            @Nullable SchemaPath path,
            @Nullable SchemaPath to,
            String message,
            @Nullable Witness witness) {
        this(topic, sequence, incident, time, kind, path, to, message, witness, null, null, List.of(), null, null);
    }

    /** Returns whether this ends its incident. */
    public boolean isCleared() {
        return sequence != incident;
    }

    /** Returns the severity of the incident, so that whoever gets its start gets its end too. */
    public Severity severity() {
        return kind.severity();
    }

    /** Returns one line for people, safe to print. */
    @Override
    public String toString() {
        return String.format("%-8s %s %s", isCleared() ? "cleared" : severity(), kind, message)
                + (witness == null ? "" : " (" + witness + ")")
                + labelled("owners", owners.isEmpty() ? null : String.join(", ", owners))
                + labelled("dismissed by", author)
                + (link == null ? "" : " " + JsonText.printable(link));
    }

    private static String labelled(String label, @Nullable String text) {
        return text == null ? "" : " [" + label + ": " + JsonText.printable(text) + "]";
    }
}
