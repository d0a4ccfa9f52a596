package dev.tidemark.profile;

import dev.tidemark.schema.Witness;
import java.nio.ByteBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Receives the raw records instead of a scanner, or after it, in input order and on the reading thread. It must not change or keep
 * the bytes. An unchecked exception ends the read.
 */
public interface RecordTap {
    /** A source that can be read into a tap. */
    interface Feed {
        /** Reads from the start to the end. Returns each topic's profile if the tap {@link #profiles}, else none. */
        Map<String, Profile> readInto(RecordTap tap);

        /** Returns whether inferring found every line to be one record to take as it is, and no input has changed since. */
        default boolean hasCheckedLines() {
            return false;
        }
    }

    interface Lines {
        /** Takes whole lines, the first of them at a place. No record spans two, and no brace stands between records. */
        void lines(byte[] bytes, int from, int to, Witness place, int count);
    }

    /** Takes a valid JSON object. */
    void record(byte[] bytes, int from, int to, Witness place);

    /** Returns whether the records are also profiled and checked against their contracts, as they are without a tap. */
    default boolean profiles() {
        return false;
    }

    /** Returns what takes most lines unchecked, in place of {@link #record}, since an earlier read {@link Feed#hasCheckedLines}. */
    default @Nullable Lines checkedLines() {
        return null;
    }

    /** Takes a valid value that a contract keeps out. Only a tap that {@link #profiles} is told of one. */
    default void keptOut(byte[] bytes, int from, int to, Witness place, String detail) {}

    /** Takes the next part of some text that is being rejected. The rejection follows the last part. */
    void skipped(byte[] bytes, int from, int to);

    /** Takes every rejection, where a summary has only the first few. */
    void rejected(Rejection rejection);

    /**
     * Sees a Kafka message before its records. Returns false if the tap has handled the message, which is then not
     * parsed as JSON.
     */
    boolean message(ByteBuffer value, Envelope envelope, Witness place);
}
