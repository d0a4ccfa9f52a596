package dev.tidemark.history;

import dev.tidemark.alert.Alert;
import dev.tidemark.json.AlertJson;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.Timestamps;
import dev.tidemark.schema.Change;
import dev.tidemark.schema.ChangeKind;
import dev.tidemark.schema.Severity;
import dev.tidemark.status.Mute;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One incident, with what people have done about it.
 *
 * @param cleared null while it is open
 * @param mutes those that the store remembers, oldest first
 * @param backSince when its cause came back, if it has and a mute is holding back the new alert
 */
public record Incident(
        Alert raised,
        @Nullable Alert cleared,
        List<Mute> mutes,
        @Nullable Instant backSince) {
    /** Orders incidents for whoever is on call: the muted last, and otherwise the most severe and then the latest first. */
    public static Comparator<Incident> worstFirst(Instant now) {
        return Comparator.comparing((Incident incident) -> incident.mute(now).isEmpty())
                .thenComparing(incident -> incident.raised.severity())
                .thenComparing(incident -> incident.raised.time())
                .reversed();
    }

    public int number() {
        return raised.incident();
    }

    /** Returns when it began, or else when it was found. */
    public Instant since() {
        return Objects.requireNonNullElse(raised.since(), raised.time());
    }

    /** Returns the mute that is in force at a time. */
    public Optional<Mute> mute(Instant now) {
        return Mute.inForce(mutes, number(), now);
    }

    /** Returns whether another has the same kind, path and producer. */
    public boolean isLike(Incident other) {
        return raised.kind() == other.raised.kind()
                && Objects.equals(raised.path(), other.raised.path())
                && Objects.equals(raised.producer(), other.raised.producer());
    }

    /** Returns whether the record that first showed this incident made a change at its path. */
    boolean beganWith(Change change) {
        return change.path().equals(raised.path())
                && change.witness() != null
                && change.witness().equals(raised.witness());
    }

    /**
     * Returns whether a change is of the sort that this incident makes, or a revert at its path. The time of a version
     * cannot tell that alone: when a backlog is read, every version is later than every incident's start.
     */
    boolean accountsFor(Change change) {
        if (change.path().equals(raised.to())) {
            return change.kind() == ChangeKind.FIELD_ADDED || change.kind() == ChangeKind.REVERTED;
        }
        if (!change.path().equals(raised.path())) {
            return false;
        }
        if (change.kind() == ChangeKind.REVERTED || beganWith(change)) {
            return true;
        }
        return switch (raised.kind()) {
            case FIELD_ABSENT, LIKELY_RENAME -> change.kind() == ChangeKind.BECAME_OPTIONAL;
            case NULL_JUMP -> change.kind() == ChangeKind.BECAME_NULLABLE;
            case LIMIT_REACHED -> change.kind() == ChangeKind.BECAME_MAP;
            case CONFLICT -> change.severity() == Severity.BREAKING;
            case CONTRACT_VIOLATED -> change.severity() != Severity.INFO;
            default -> false;
        };
    }

    /**
     * Returns whether a change may stem from an earlier record: a field turns optional or nullable only once, at its
     * first lapse.
     */
    boolean mayHaveEarlierCause(Change change) {
        return (change.kind() == ChangeKind.BECAME_OPTIONAL || change.kind() == ChangeKind.BECAME_NULLABLE)
                && !beganWith(change);
    }

    public JsonObject toJson(Instant now) {
        return new JsonObject()
                .text("topic", raised.topic())
                .number("incident", number())
                .text("state", cleared == null ? "open" : cleared.author() == null ? "cleared" : "dismissed")
                .text(
                        "mutedUntil",
                        mute(now).map(mute -> Timestamps.format(mute.until())).orElse(null))
                .text("backSince", backSince == null ? null : Timestamps.format(backSince))
                .put("raised", AlertJson.write(raised))
                .put("cleared", cleared == null ? null : AlertJson.write(cleared))
                .array("mutes", mutes, Mute::toJson);
    }
}
