package dev.tidemark.logline.internal;

import dev.tidemark.bytes.JsonInText;
import java.util.Arrays;
import java.util.List;

/** The parts that have come so far of one log line. */
final class PartialLine {
    /** The offset of the first part's line, and how many line breaks came before it. */
    final long offset;

    final long linesBefore;
    /** The offset of the latest part's line. */
    long lastOffset;
    /** The length of all the parts. */
    long length;
    /** Holds the parts that have not been rejected yet. */
    byte[] bytes = {};

    int held;

    PartialLine(long offset, long linesBefore) {
        this.offset = offset;
        this.linesBefore = linesBefore;
    }

    void add(byte[] part, int from, int to, long lineOffset, int most) {
        int longer = held + to - from;
        if (longer > bytes.length) {
            bytes = Arrays.copyOf(bytes, (int) Math.min(2L * longer, most));
        }
        System.arraycopy(part, from, bytes, held, to - from);
        held = longer;
        length += to - from;
        lastOffset = lineOffset;
    }

    /** Notes a part that has been rejected, with all that was held. */
    void drop(int partLength, long lineOffset) {
        held = 0;
        length += partLength;
        lastOffset = lineOffset;
    }

    boolean isTooLarge() {
        return length > held;
    }

    /**
     * Returns whether the line holds JSON with all brackets closed. With {@code atItsEnd}, nothing may follow the JSON.
     */
    boolean holdsRecord(boolean atItsEnd) {
        List<JsonInText.Span> spans = isTooLarge() ? List.of() : JsonInText.find(bytes, 0, (int) length);
        JsonInText.Span last = spans.isEmpty() ? null : spans.get(spans.size() - 1);
        return last != null && last.closed() && (!atItsEnd || last.to() == length);
    }
}
