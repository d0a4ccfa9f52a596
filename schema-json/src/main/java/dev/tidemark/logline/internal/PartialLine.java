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
    /** Holds the parts, or as much of them as the limit allows. */
    byte[] bytes = {};

    PartialLine(long offset, long linesBefore) {
        this.offset = offset;
        this.linesBefore = linesBefore;
    }

    void add(byte[] part, int from, int to, long lineOffset, int most) {
        long longer = length + to - from;
        if (longer > bytes.length && bytes.length < most) {
            bytes = Arrays.copyOf(bytes, (int) Math.min(2 * longer, most));
        }
        if (length < most) {
            System.arraycopy(part, from, bytes, (int) length, (int) (Math.min(longer, most) - length));
        }
        length = longer;
        lastOffset = lineOffset;
    }

    boolean isTooLarge() {
        return length > bytes.length;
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
