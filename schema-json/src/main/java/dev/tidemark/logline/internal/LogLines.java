package dev.tidemark.logline.internal;

import dev.tidemark.bytes.InputWindow;
import dev.tidemark.bytes.JsonSyntax;
import dev.tidemark.bytes.Preamble;
import dev.tidemark.counts.Source;
import dev.tidemark.profile.Bookmark;
import dev.tidemark.profile.LineReader;
import dev.tidemark.profile.MessageReader;
import dev.tidemark.profile.NulRun;
import dev.tidemark.profile.RecordRouter;
import dev.tidemark.profile.RejectReason;
import java.io.IOException;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a stream into the lines that the {@code LOG_LINE} extractor takes, and joins those that a container runtime has split.
 *
 * <p>Whole lines of stderr may lie between the parts of a line of stdout, and the other way round. Each line counts as
 * soon as its last part has come. So while a line lacks parts, the bookmark stays at its first part, and says how far
 * beyond that the input has been counted. Reading on from there collects the parts again, and counts nothing twice.
 */
final class LogLines implements LineReader {
    /** A split line stops waiting for its next part after this many bytes, since every resumed read rereads them. */
    private static final long LONGEST_WAIT = 16 << 20;

    private enum Channel {
        STDOUT,
        STDERR,
        /** The line has no prefix of a container runtime. */
        PLAIN;

        static Channel of(boolean stderr) {
            return stderr ? STDERR : STDOUT;
        }
    }

    private final RecordRouter router;
    private final MessageReader extracting;
    private final String topic;
    private final Source source;
    private final InputWindow window;
    private final NulRun nuls;
    private final JsonSyntax validator;
    private final int maxBytes;
    private final long countedTo;
    private final Map<Channel, PartialLine> partial = new EnumMap<>(Channel.class);

    private long lines;
    private boolean growing;
    private boolean finished;
    /** Where to go on from, if the window has moved into a line that may yet be completed. */
    private @Nullable Bookmark unfinished;

    LogLines(
            RecordRouter router,
            MessageReader extracting,
            String topic,
            Source source,
            InputWindow window,
            Bookmark from) {
        this.router = router;
        this.extracting = extracting;
        this.topic = topic;
        this.source = source;
        this.window = window;
        this.validator =
                new JsonSyntax(router.options().maxDepth(), router.options().maxKeyBytes());
        this.maxBytes = router.options().maxRecordBytes();
        this.countedTo = from.countedTo();
        this.nuls = new NulRun(router::warn, source, window, countedTo);
        this.lines = from.lines();
    }

    @Override
    public void expectGrowth() {
        growing = true;
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    @Override
    public Bookmark bookmark() {
        if (unfinished != null) {
            return unfinished;
        }
        long offset = nuls.resumeOffset();
        long reached = Math.max(countedTo, offset);
        long linesBefore = lines;
        for (PartialLine line : partial.values()) {
            offset = Math.min(offset, line.offset);
            linesBefore = Math.min(linesBefore, line.linesBefore);
        }
        return new Bookmark(offset, linesBefore, 0, Bookmark.Layout.SEQUENCE, reached - offset);
    }

    /** As {@code RecordStream.step}. It does not stop between the parts of a line. */
    @Override
    public boolean step(long stopOffset) throws IOException {
        if (!finished && window.peek(0) == InputWindow.END) {
            if (!growing) {
                nuls.report(lines + 1);
            }
            finish(bookmark());
        }
        long readSoFar = window.offset() + window.pending();
        while (!finished && window.offset() < readSoFar) {
            if (window.bytes[window.position] == 0 || nuls.isOpen()) {
                nuls.skip(lines + 1);
            } else if (window.offset() >= Math.max(stopOffset, countedTo) && partial.isEmpty()) {
                return false;
            } else {
                readLine();
            }
        }
        return !finished;
    }

    private void readLine() throws IOException {
        if (!partial.isEmpty()) {
            giveUpStaleLines();
        }
        int length = lengthOfLine(0);
        while (length == window.pending() && length <= maxBytes && window.fill(maxBytes + 1)) {
            length = lengthOfLine(length);
        }
        if (length > maxBytes) {
            skipLongLine();
        } else if (length < window.pending()) {
            take(length, true);
            endLine();
        } else {
            Bookmark before = bookmark();
            take(length, false);
            finish(before);
        }
    }

    /** A line ends at a line break, at a NUL, or at the zero that pads the window. */
    private int lengthOfLine(int atLeast) {
        byte[] bytes = window.bytes;
        int at = window.position + atLeast;
        while (bytes[at] != '\n' && bytes[at] != 0) {
            at++;
        }
        return at - window.position;
    }

    private void endLine() {
        if (window.bytes[window.position] == '\n') {
            window.position++;
            lines++;
        }
    }

    private void take(int length, boolean ended) {
        byte[] bytes = window.bytes;
        int from = window.position + Preamble.byteOrderMarkAt(bytes, window.position);
        int to = window.position + length;
        to -= to > from && bytes[to - 1] == '\r' ? 1 : 0;
        CriPrefix prefix = CriPrefix.parse(bytes, from, to);
        DockerLine docker = DockerLine.parse(validator, bytes, from, to);
        if (docker != null) {
            byte[] text = docker.bytes();
            takePart(Channel.of(docker.stderr()), ended && !docker.partial(), text, 0, text.length);
        } else if (prefix != null) {
            takePart(Channel.of(prefix.stderr()), ended && !prefix.partial(), bytes, prefix.end(), to);
        } else {
            takePart(Channel.PLAIN, ended, bytes, from, to);
        }
        window.position += length;
    }

    private void takePart(Channel channel, boolean lastPart, byte[] bytes, int from, int to) {
        if (lastPart && !partial.containsKey(channel)) {
            count(bytes, from, to, window.offset(), lines + 1);
        } else {
            PartialLine line = partial.computeIfAbsent(channel, unused -> new PartialLine(window.offset(), lines));
            if (to - from > maxBytes - line.held) {
                // It is rejected in pieces, since to hold it is too dear and to drop the rest would lose it.
                rejectHeld(line, bytes, from, to);
                line.drop(to - from, window.offset());
            } else {
                line.add(bytes, from, to, window.offset(), maxBytes);
            }
            if (lastPart) {
                partial.remove(channel);
                count(line);
            }
        }
    }

    private void giveUpStaleLines() {
        for (Channel channel : Channel.values()) {
            PartialLine line = partial.get(channel);
            if (line != null && window.offset() - line.lastOffset > LONGEST_WAIT + line.length) {
                partial.remove(channel);
                count(line);
            }
        }
    }

    private void skipLongLine() throws IOException {
        long start = window.offset();
        Bookmark before = bookmark();
        unfinished = before;
        window.showConsumed(router::skipped);
        try {
            do {
                window.position += lengthOfLine(0);
            } while (window.pending() == 0 && window.fill(maxBytes + 1));
        } finally {
            window.showConsumed(null);
        }
        boolean ended = window.pending() > 0;
        if (start >= countedTo && (ended || !growing)) {
            router.rejectTooLarge(source, start, lines + 1, window.offset() - start);
        }
        if (ended) {
            unfinished = null;
            endLine();
        } else {
            finish(before);
        }
    }

    /**
     * Handles the lines that are still open at the end of the input. A writer may never end its last line, so a line
     * that holds a whole record is counted. Any other line is read again when more input arrives.
     */
    private void finish(Bookmark beforeLastLine) {
        finished = true;
        List<PartialLine> open = partial.values().stream()
                .sorted(Comparator.comparingLong(line -> line.offset))
                .toList();
        long whole = open.stream().filter(line -> line.holdsRecord(growing)).count();
        boolean waiting = growing && whole < open.size();
        if (!waiting) {
            open.forEach(this::count);
        }
        partial.clear();
        unfinished = waiting || whole == 0 ? beforeLastLine : null;
    }

    private void count(PartialLine line) {
        if (!line.isTooLarge()) {
            count(line.bytes, 0, (int) line.length, line.lastOffset, line.linesBefore + 1);
        } else if (line.held > 0) {
            rejectHeld(line, line.bytes, 0, 0);
        }
    }

    private void rejectHeld(PartialLine line, byte[] nextPart, int from, int to) {
        if (window.offset() >= countedTo) {
            router.skipped(line.bytes, 0, line.held);
            router.skipped(nextPart, from, to);
            router.rejectTooLarge(source, line.lastOffset, line.linesBefore + 1, (long) line.held + to - from);
        }
    }

    private void count(byte[] bytes, int from, int to, long offset, long line) {
        int start = from;
        while (start < to && " \t\r\n".indexOf(bytes[start]) >= 0) {
            start++;
        }
        if (start == to || window.offset() < countedTo || !router.isSampled(source, offset)) {
            return;
        }
        if (start > from && (start > from + 1 || bytes[from] == '\t') && (bytes[start] == '{' || bytes[start] == '"')) {
            // The nested objects of pretty-printed JSON would otherwise be mistaken for records.
            String detail = "an indented line is part of JSON that spans lines, which LOG_LINE does not join";
            router.skipped(bytes, from, to);
            router.reject(RejectReason.NOT_EXTRACTED, source, offset, line, detail, to - from);
        } else {
            extracting.extract(topic, source, offset, line, bytes, start, to - start);
        }
    }
}
