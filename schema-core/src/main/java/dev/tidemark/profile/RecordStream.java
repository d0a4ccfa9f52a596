package dev.tidemark.profile;

import dev.tidemark.bytes.InputWindow;
import dev.tidemark.bytes.Preamble;
import dev.tidemark.counts.Source;
import dev.tidemark.internal.json.Lexer;
import dev.tidemark.internal.read.Resync;
import dev.tidemark.internal.read.Utf8Check;
import dev.tidemark.internal.scan.TopicScanner;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of a UTF-8 stream: one a line, concatenated, pretty-printed, or in a top-level array. An
 * extractor of lines has its own {@link LineReader}. Memory is bounded by the largest record. Not thread-safe.
 */
public final class RecordStream {
    private static final int LOOKAHEAD = 256;

    /** The window keeps as much ahead as the longest record so far, up to this. */
    private static final int LONGEST_READ_AHEAD = 2 << 20;

    /** How much of a rejected line is searched for JSON after a prefix. */
    private static final int LONGEST_PREFIX = 4096;

    private final RecordRouter router;
    private final String topic;
    private final Source source;
    private final InputWindow window;
    private final @Nullable MessageReader extracting;
    private final @Nullable TopicScanner direct;
    private final @Nullable LineReader lineReader;
    private final NulRun nuls;
    private final boolean checksArrays;
    private final LineCheck lineCheck;

    private long @Nullable [] stops;
    private long indexedFill;
    private long lines;
    private int indent;
    private boolean atLineStart;
    private Bookmark.Layout layout;
    private long bytesCountedTo;
    private int longestRecord;
    private long lineSearchedForPrefix = -1;
    private boolean growing;
    private boolean finished;
    /** Where a last record starts that may yet be completed. */
    private @Nullable Bookmark unfinished;

    /** Reads a stream that has been positioned at a bookmark. The router serves one stream at a time. */
    public RecordStream(RecordRouter router, String topic, Source source, InputStream stream, Bookmark from) {
        this.router = router;
        this.topic = topic;
        this.source = source;
        this.window = new InputWindow(stream, from.offset(), router.streamBuffer());
        this.extracting = router.extracting();
        this.direct = extracting == null && router.takesRecordsAsTheyAre() ? router.scanner(topic) : null;
        LineReader.Factory ofLines = router.options.lines();
        this.lineReader = extracting == null || ofLines == null
                ? null
                : ofLines.open(router, extracting, topic, source, window, from);
        this.nuls = new NulRun(router::warn, source, window, from.offset());
        this.checksArrays = router.checksArrays(topic);
        this.lineCheck = new LineCheck(router, from);
        this.lines = from.lines();
        this.indent = from.indent();
        this.atLineStart = from.offset() == 0;
        this.layout = from.layout();
        this.bytesCountedTo = lineReader == null ? from.offset() : from.countedTo();
    }

    /** Says that more may be written, so an unfinished last record is waited for and not rejected. */
    public void expectGrowth() {
        growing = true;
        if (lineReader != null) {
            lineReader.expectGrowth();
        }
    }

    /** Returns where to go on from: before the next record, or before a last one that is unfinished. */
    public Bookmark bookmark() {
        if (lineReader != null) {
            return lineReader.bookmark();
        }
        return unfinished != null ? unfinished : new Bookmark(nuls.resumeOffset(), lines, indent, layout);
    }

    public boolean isFinished() {
        return lineReader != null ? lineReader.isFinished() : finished;
    }

    public void readToEnd() throws IOException {
        while (!isFinished()) {
            step(Long.MAX_VALUE);
        }
    }

    /**
     * Reads from the stream about once, and takes in the records that came. Returns false if it stopped for good: at the
     * end, or at the first record that starts at or after {@code stopOffset}.
     */
    public boolean step(long stopOffset) throws IOException {
        router.reach(source, bytesCountedTo);
        try {
            if (window.offset() == 0) {
                Utf8Check.require(window);
            }
            if (lineReader != null) {
                return lineReader.step(stopOffset);
            }
            if (window.peek(0) == InputWindow.END) {
                finish();
                return false;
            }
            long readSoFar = window.offset() + window.pending();
            if (nuls.isOpen()) {
                nuls.skip(lines + 1);
            }
            while (!finished && window.offset() < readSoFar) {
                byte first = window.bytes[window.position];
                if (skipSeparator()) {
                    lineCheck.separator(first);
                    continue;
                }
                lineCheck.beforeValue();
                if (window.offset() >= stopOffset) {
                    return false;
                }
                long linesBefore = lines;
                readValue();
                lineCheck.afterValue(lines > linesBefore);
            }
            return !finished;
        } finally {
            long reached = bookmark().countedTo();
            router.tally.bytes += reached - bytesCountedTo;
            bytesCountedTo = reached;
        }
    }

    private void finish() {
        finished = true;
        if (!growing) {
            nuls.report(lines + 1);
        }
        lineCheck.end();
        if (layout == Bookmark.Layout.IN_ARRAY && !growing) {
            long last = lines + 1;
            router.tally.gap(() -> source.place(0, last)
                    + ": the input ends inside its array of records, so it may have been cut short");
        }
    }

    /** Consumes one thing that stands between records, if that is what comes next. */
    private boolean skipSeparator() throws IOException {
        int c = window.bytes[window.position] & 0xFF;
        if (c == '{') {
            return false;
        }
        if (c == '\n') {
            lines++;
            indent = 0;
            atLineStart = true;
        } else if (c == ' ' || c == '\t') {
            indent += atLineStart ? 1 : 0;
        } else if (c == 0xEF
                && window.peek(2) != InputWindow.END
                && Preamble.byteOrderMarkAt(window.bytes, window.position) > 0) {
            window.position += 2;
        } else if (c == ']' && layout == Bookmark.Layout.IN_ARRAY) {
            layout = Bookmark.Layout.BETWEEN_ARRAYS;
        } else if (c == '[' && opensArrayOfRecords()) {
            layout = Bookmark.Layout.IN_ARRAY;
            // Later records are often aligned with the first.
            indent += atLineStart && window.peek(1) == '{' ? 1 : 0;
            atLineStart = false;
        } else if (c == ',' && layout != Bookmark.Layout.UNKNOWN) {
            atLineStart = false;
        } else if (c == 0) {
            nuls.skip(lines + 1);
            return true;
        } else if (c != '\r' && c != Utf8Check.RECORD_SEPARATOR) {
            return false;
        }
        window.position++;
        return true;
    }

    /**
     * Returns whether the next bracket opens an array of records, which it can only at the start or after another such
     * array. Among top-level objects, an array is an invalid record.
     */
    private boolean opensArrayOfRecords() throws IOException {
        if (layout == Bookmark.Layout.SEQUENCE || layout == Bookmark.Layout.IN_ARRAY) {
            return false;
        }
        if (checksArrays && router.scanner(topic).checksWholeArrays()) {
            return false;
        }
        int ahead = 1;
        while (ahead < InputWindow.USUAL_SIZE && Lexer.isWhitespace(window.peek(ahead))) {
            ahead++;
        }
        if (window.peek(ahead) == '{' || window.peek(ahead) == ']') {
            return true;
        }
        if (window.peek(ahead) == '"' && window.peek(ahead + 1) == '{') {
            // The records are in strings.
            return true;
        }
        // It starts with something else: a wrong first element, or a line such as "[INFO] started".
        window.peek(ahead + LOOKAHEAD);
        int end = router.validator.skipValue(window.bytes, window.position + ahead, 0);
        return end >= 0 && window.bytes[Lexer.skipWhitespace(window.bytes, end)] == ',' && holdsObject(end);
    }

    private boolean holdsObject(int from) {
        for (int at = from; at < window.limit && window.bytes[at] != ']'; at++) {
            if (window.bytes[at] == '{') {
                return true;
            }
        }
        return false;
    }

    private void readValue() throws IOException {
        window.topUp(longestRecord);
        atLineStart = false;
        boolean object = window.bytes[window.position] == '{';
        if (object && layout == Bookmark.Layout.UNKNOWN) {
            layout = Bookmark.Layout.SEQUENCE;
        }
        if (object && router.linesTap != null && takeLines(router.linesTap)) {
            return;
        }
        if (!object || direct == null || router.options.sampleRatio() < 1 || !readKnownShape(direct)) {
            readWithCare(object);
        }
    }

    /** Hands over the whole lines that are at hand, if there are any, up to the last line break. */
    private boolean takeLines(RecordTap.Lines tap) {
        int end = Math.min(window.limit, window.position + InputWindow.USUAL_SIZE);
        while (end > window.position && window.bytes[end] != '\n' && window.bytes[end] != '\r') {
            end--;
        }
        if (end == window.position) {
            return false;
        }
        int breaks = Lexer.countNewlines(window.bytes, window.position, end);
        tap.lines(window.bytes, window.position, end, source.place(window.offset(), lines + 1), breaks + 1);
        router.tally.records += breaks + 1;
        lines += breaks;
        window.position = end;
        return true;
    }

    private boolean readKnownShape(TopicScanner scanner) throws IOException {
        scanner.moveTo(source, window.offset(), lines + 1);
        if (indexedFill != window.fills) {
            stops = router.streamIndex.of(window.bytes, window.position, window.limit);
            indexedFill = window.fills;
        }
        int end = scanner.scan(window.bytes, window.position, stops);
        int length = end - window.position;
        if (end < 0 || length > router.options.maxRecordBytes()) {
            return false;
        }
        // Nothing is read between the scan and the commit, so the stream's owner may drain the router during a read.
        if (window.bytes[end] != '\n' && (window.limit - end < 3 * LOOKAHEAD || closedEarly(length))) {
            return false;
        }
        router.current.moveTo(window.bytes, window.position);
        long line = lines + 1;
        lines += scanner.commit(window.bytes, window.position, window.position + length);
        router.taken(scanner, window.bytes, window.position, window.position + length, source, window.offset(), line);
        noteLength(length);
        window.position += length;
        return true;
    }

    private void noteLength(int length) {
        longestRecord = Math.min(Math.max(longestRecord, length + 1), LONGEST_READ_AHEAD);
    }

    /** Returns whether what follows an object shows it to be only the first part of a broken record. */
    private boolean closedEarly(int length) throws IOException {
        int ahead = skipBlanks(length);
        int next = window.peek(ahead);
        if (layout == Bookmark.Layout.IN_ARRAY) {
            return next == '}';
        }
        return next == '}' || next == ']' || (next == ',' && window.peek(skipBlanks(ahead + 1)) == '"');
    }

    private int skipBlanks(int from) throws IOException {
        int ahead = from;
        while (ahead < from + LOOKAHEAD && (window.peek(ahead) == ' ' || window.peek(ahead) == '\t')) {
            ahead++;
        }
        return ahead;
    }

    /**
     * The slow path: reads a value that has a new shape, is broken, is not yet fully buffered, or needs an extractor.
     */
    private void readWithCare(boolean object) throws IOException {
        int maxBytes = router.options.maxRecordBytes();
        int end = router.validator.skipValue(window.bytes, window.position, 0);
        // A number that touches the end of the window may go on.
        while ((end < 0 ? ~end >= window.limit : !object && end == window.limit)
                && !window.ended
                && window.pending() <= maxBytes) {
            window.extendRecord(maxBytes);
            end = router.validator.skipValue(window.bytes, window.position, 0);
        }
        int length = (end < 0 ? ~end : end) - window.position;
        if (length > maxBytes) {
            skipBroken(RejectionText.tooLarge(router.options), length, "");
        } else if (end < 0) {
            RejectionText.Verdict verdict = explain(object, length);
            skipBroken(verdict, length, verdict.reason() == RejectReason.MALFORMED ? adviceOnPrefix() : "");
        } else if (object ? closedEarly(length) : !standsAlone(length)) {
            String detail = object ? "the record closes too early, at its byte " + length : "this line is not JSON";
            skipBroken(new RejectionText.Verdict(RejectReason.MALFORMED, detail), length, adviceOnPrefix());
        } else {
            take(object, length);
        }
    }

    /**
     * Explains a parse error. Text is told from binary by the value's own line, so that the verdict does not depend on
     * how much input is buffered.
     */
    private RejectionText.Verdict explain(boolean object, int bytesToFault) throws IOException {
        int judged = 0;
        while (!object && judged < Utf8Check.BYTES_TO_JUDGE && window.peek(judged) != '\n') {
            judged++;
        }
        int limit = window.position + Math.min(window.pending(), Math.max(judged, bytesToFault + 1));
        return RejectionText.of(router, window.bytes, window.position, window.position + bytesToFault, limit);
    }

    /**
     * Returns advice to use {@code LOG_LINE} if the line has text before its JSON, else the empty string. Each line is
     * searched at most once, since it may hold any number of broken records.
     */
    private String adviceOnPrefix() throws IOException {
        if (extracting != null || layout == Bookmark.Layout.IN_ARRAY || lineSearchedForPrefix == lines) {
            return "";
        }
        lineSearchedForPrefix = lines;
        int length = 0;
        while (length < LONGEST_PREFIX && window.peek(length) > 0 && window.peek(length) != '\n') {
            length++;
        }
        return RejectionText.adviceOnPrefix(window.bytes, window.position, window.position + length);
    }

    /** Tells a whole value such as {@code 42} from text that only starts like one. */
    private boolean standsAlone(int length) throws IOException {
        int next = window.peek(skipBlanks(length));
        return next == InputWindow.END
                || "\r\n{\0".indexOf(next) >= 0
                || (checksArrays && next == '[')
                || (layout == Bookmark.Layout.IN_ARRAY && (next == ',' || next == ']'));
    }

    private void take(boolean object, int length) throws IOException {
        noteLength(length);
        boolean element = layout == Bookmark.Layout.IN_ARRAY;
        boolean mayHoldRecords = object
                || (checksArrays && (element || window.bytes[window.position] == '['))
                || (window.bytes[window.position] == '"' && router.options.records() != null && extracting == null);
        String advice = mayHoldRecords ? "" : adviceOnPrefix();
        byte[] bytes = window.bytes;
        int start = window.position;
        if (!mayHoldRecords) {
            router.skipped(bytes, start, start + length);
            router.reject(
                    RejectReason.NOT_AN_OBJECT,
                    source,
                    window.offset(),
                    lines + 1,
                    RejectionText.notAnObject(router.options, bytes, start) + advice,
                    length);
        } else if (router.isSampled(source, window.offset())) {
            if (extracting != null) {
                extracting.extract(topic, source, window.offset(), lines + 1, bytes, start, length);
            } else {
                router.accept(topic, source, window.offset(), lines + 1, bytes, start, element);
            }
        }
        lines += Lexer.countNewlines(bytes, start, start + length);
        window.position += length;
    }

    private void skipBroken(RejectionText.Verdict verdict, int bytesToFault, String advice) throws IOException {
        Bookmark start = bookmark();
        if (growing && verdict.reason() == RejectReason.TRUNCATED) {
            unfinished = start;
            finished = true;
            return;
        }
        Resync resync = new Resync(
                window,
                indent,
                layout == Bookmark.Layout.IN_ARRAY,
                start.offset() + bytesToFault,
                verdict.reason() == RejectReason.MALFORMED);
        window.showConsumed(router::skipped);
        try {
            resync.skip();
        } finally {
            window.showConsumed(null);
        }
        if (resync.unfinished) {
            unfinished = start;
            if (growing) {
                finished = true;
                return;
            }
        }
        long skipped = window.offset() - start.offset();
        long line = start.lines() + 1;
        router.reject(verdict.reason(), source, start.offset(), line, verdict.detail() + advice, skipped);
        if (resync.nuls > 0) {
            nuls.warn(line + resync.newlinesBeforeNuls, resync.nuls);
        }
        if (resync.mayHaveSwallowed) {
            router.tally.gap(() -> source.place(0, line) + ": the " + skipped
                    + " bytes skipped here may have held good records" + advice);
        }
        lines += resync.newlines;
        indent = resync.indent;
        atLineStart = resync.atLineStart;
    }
}
