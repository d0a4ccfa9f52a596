package dev.tidemark.logline.internal;

import dev.tidemark.bytes.InputWindow;
import dev.tidemark.bytes.JsonInText;
import dev.tidemark.counts.Source;
import dev.tidemark.profile.Bookmark;
import dev.tidemark.profile.Extractor;
import dev.tidemark.profile.LineReader;
import dev.tidemark.profile.MessageReader;
import dev.tidemark.profile.RecordRouter;
import dev.tidemark.settings.Settings;
import java.util.List;

/** Takes the JSON out of a log line. A file is cut into lines, and not into JSON values, for this extractor. */
public final class LogLineExtractorFactory implements LineReader.Factory {
    @Override
    public String name() {
        return "LOG_LINE";
    }

    @Override
    public boolean keepsTopics() {
        return true;
    }

    @Override
    public Extractor create(Settings settings) {
        return LogLineExtractorFactory::extract;
    }

    @Override
    public LineReader open(
            RecordRouter router, MessageReader lines, String topic, Source source, InputWindow window, Bookmark from) {
        return new LogLines(router, lines, topic, source, window, from);
    }

    private static void extract(String topic, byte[] bytes, int offset, int length, Extractor.Events events) {
        List<JsonInText.Span> spans = JsonInText.find(bytes, offset, offset + length);
        if (spans.isEmpty()) {
            events.reject("the line holds no JSON object");
        }
        for (JsonInText.Span span : spans) {
            events.emit(topic, bytes, span.from(), span.to() - span.from());
        }
    }
}
