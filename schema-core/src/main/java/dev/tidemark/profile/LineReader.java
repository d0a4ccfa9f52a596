package dev.tidemark.profile;

import dev.tidemark.bytes.InputWindow;
import dev.tidemark.counts.Source;
import java.io.IOException;

/** Cuts a stream into lines for an extractor. Its methods take the place of those of a {@link RecordStream}. */
public interface LineReader {
    /** An extractor whose messages in a file are lines, and not JSON values. */
    interface Factory extends ExtractorFactory {
        LineReader open(
                RecordRouter router,
                MessageReader lines,
                String topic,
                Source source,
                InputWindow window,
                Bookmark from);
    }

    void expectGrowth();

    Bookmark bookmark();

    boolean isFinished();

    boolean step(long stopOffset) throws IOException;
}
