package dev.tidemark.storage;

import dev.tidemark.store.NewerFormatException;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.StoreConflictException;
import dev.tidemark.store.StoreDamagedException;
import dev.tidemark.store.StoreException;
import dev.tidemark.text.JsonText;

/** The argument checks that all stores share, so that they fail with the same messages. */
public final class StoreRules {
    private StoreRules() {}

    /** Throws {@link StoreConflictException} unless the version's number is {@code count + 1}. */
    public static void requireNext(SchemaVersion version, int count) {
        if (version.number() != count + 1) {
            throw notTheNext(version, count);
        }
    }

    public static void requireLater(SchemaVersion version, long previousMillis) {
        if (version.time().toEpochMilli() <= previousMillis) {
            throw new IllegalArgumentException(describe(version) + " is not later than the one before it");
        }
    }

    public static void requireName(String document) {
        if (document.isEmpty()) {
            throw new IllegalArgumentException("A document needs a name");
        }
    }

    public static StoreConflictException notTheNext(SchemaVersion version, int count) {
        return new StoreConflictException(describe(version) + " is not the next: the store has " + count);
    }

    public static StoreConflictException otherRevision(String document) {
        return new StoreConflictException(
                "The document " + JsonText.quote(document) + " is not at the expected revision");
    }

    /** Returns the least name that a page of a listing can hold. */
    public static String startOfPage(String prefix, String after) {
        return after.compareTo(prefix) < 0 ? prefix : after + '\0';
    }

    public static String describe(SchemaVersion version) {
        return "Version " + version.number() + " of topic " + JsonText.quote(version.topic());
    }

    /** Returns the failure for stored bytes that a parser has refused. */
    public static StoreException unreadable(String message, IllegalArgumentException refusal) {
        return refusal instanceof NewerFormatException
                ? new StoreException(message, refusal)
                : new StoreDamagedException(message, refusal);
    }
}
