package dev.tidemark.land;

import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.land.internal.page.Bytes;
import dev.tidemark.land.internal.page.LeafBatch;
import dev.tidemark.land.internal.parquet.RecordClock;
import dev.tidemark.land.internal.shred.Shredder;
import dev.tidemark.land.internal.shred.Target;
import dev.tidemark.schema.Witness;
import dev.tidemark.settings.Settings;
import java.util.Arrays;
import java.util.List;

/** Copies of some records, with the columns that they are taken apart into. One thread at a time works on it. */
final class RecordBatch {
    final Shredder shredder;

    private final RecordClock clock;
    private final Bytes json = new Bytes();
    // For each piece of text, which is a record or some lines of them.
    private int[] starts = new int[16];
    private long[] times = new long[16];
    private Witness[] places = new Witness[16];
    private int count;
    private int rows;

    RecordBatch(Target target, Settings settings) {
        shredder = new Shredder(target);
        clock = new RecordClock(settings);
    }

    void add(byte[] bytes, int from, int to, Witness place, long timeMicros, int records) {
        if (count == starts.length) {
            starts = Arrays.copyOf(starts, 2 * count);
            times = Arrays.copyOf(times, 2 * count);
            places = Arrays.copyOf(places, 2 * count);
        }
        starts[count] = json.size;
        times[count] = timeMicros;
        places[count++] = place;
        rows += records;
        json.reserve(to - from + JsonBytes.PADDING);
        json.add(bytes, from, to - from);
    }

    boolean isEmpty() {
        return count == 0;
    }

    boolean isFull() {
        return bytes() >= shredder.batchBytes();
    }

    long bytes() {
        return json.size + (long) Shredder.ROW_BYTES * rows;
    }

    /** Takes the records apart, and forgets their text. */
    List<LeafBatch> shred() {
        for (int i = 0; i < count; i++) {
            shredPiece(starts[i], i + 1 < count ? starts[i + 1] : json.size, places[i], times[i]);
        }
        if (json.size > 2 * shredder.batchBytes()) {
            json.release();
        }
        json.size = 0;
        count = 0;
        rows = 0;
        return shredder.finish();
    }

    private void shredPiece(int from, int to, Witness first, long timeMicros) {
        byte[] text = json.array;
        int lineBreaks = 0;
        for (int at = from; at < to; ) {
            if (text[at] == '{') {
                Witness place = lineBreaks == 0
                        ? first
                        : Witness.atLine(first.source(), first.line().orElseThrow() + lineBreaks);
                String refusal = shredder.add(text, at, place, clock.micros(text, at, timeMicros));
                if (refusal != null) {
                    throw new IllegalStateException("a folder has no required column, and yet: " + refusal);
                }
                at = shredder.endOfLast();
            } else {
                lineBreaks += text[at++] == '\n' ? 1 : 0;
            }
        }
    }
}
