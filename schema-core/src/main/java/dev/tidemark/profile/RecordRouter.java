package dev.tidemark.profile;

import static java.util.Objects.requireNonNull;

import dev.tidemark.bytes.InputWindow;
import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.bytes.JsonSyntax;
import dev.tidemark.contract.ContractFault;
import dev.tidemark.counts.OffsetRanges;
import dev.tidemark.counts.PathStats;
import dev.tidemark.counts.Position;
import dev.tidemark.counts.RecordObserver;
import dev.tidemark.counts.Source;
import dev.tidemark.internal.json.Lexer;
import dev.tidemark.internal.json.StringIndex;
import dev.tidemark.internal.read.JsonInString;
import dev.tidemark.internal.scan.TopicScanner;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.schema.TypeDetail;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes valid JSON to the scanner of the right topic, by way of {@code records} and {@code split.by}. Every reader of
 * data owns one for each thread. Input is padded as {@link Lexer} requires. Not thread-safe.
 */
public final class RecordRouter {
    /** Bounds the nesting of JSON inside JSON strings, since each level is decoded into a copy. */
    private static final int MOST_OPEN_STRINGS = 8;

    final ReadOptions options;
    final StringIndex streamIndex = new StringIndex();
    final JsonSyntax validator;
    final CurrentRecord current;
    ReadTally tally = new ReadTally();

    RecordTap.@Nullable Lines linesTap;
    private @Nullable RecordTap tap;
    private boolean profiles = true;
    private @Nullable RecordObserver observer;

    private final @Nullable String onlyTopic;
    private final List<SchemaPath> recordSteps;
    private final List<SchemaPath> splitSteps;
    private final Map<String, TopicScanner> scanners = new LinkedHashMap<>();
    private final boolean arrayContracts;
    private SplitTopics splitTopics;
    private byte @Nullable [] streamBuffer;
    private @Nullable MessageReader extracting;
    private String lastTopic = "";
    private @Nullable TopicScanner lastScanner;

    // The offsets read since the last drain. The current source's range is kept in the three fields after spans, until
    // closeSpan() adds it.
    private OffsetRanges spans = new OffsetRanges();
    private @Nullable Source spanned;
    private long spanFirst;
    private long spanLast;

    // The value that is being taken in, and how far its lines have been counted.
    private String topic = "";
    private @Nullable Source source;
    private long offset;
    private long line;
    private int linesCountedTo;
    private int openStrings;

    public RecordRouter(ReadOptions options) {
        this(options, null);
    }

    private RecordRouter(ReadOptions options, @Nullable String onlyTopic) {
        this.options = options;
        this.onlyTopic = onlyTopic;
        this.arrayContracts = options.contracts().hasOneForArrays();
        this.current = new CurrentRecord(options.witness());
        this.validator = new JsonSyntax(options.maxDepth(), options.maxKeyBytes());
        this.splitTopics = new SplitTopics(options.maxSplitTopics());
        this.splitSteps =
                options.splitBy() == null ? List.of() : options.splitBy().steps();
        List<SchemaPath> steps =
                options.records() == null ? List.of() : options.records().steps();
        // A top-level array is always unwrapped, so a leading [*] in the path is dropped.
        boolean fromArray = !steps.isEmpty() && steps.get(0).step() == SchemaPath.Step.ELEMENT;
        this.recordSteps = fromArray ? steps.subList(1, steps.size()) : steps;
    }

    /** Returns a router that puts everything in one topic, whatever an extractor says. */
    public static RecordRouter ofOneTopic(ReadOptions options, String topic) {
        return new RecordRouter(options, topic);
    }

    /** Sets the topics that a split has already made, which this router goes on adding to. */
    public void useSplitTopics(SplitTopics topics) {
        splitTopics = topics;
    }

    /** Sets where the key and headers of the current message are found, if a witness needs them. */
    public void useEnvelope(Envelope envelope) {
        current.useEnvelope(envelope);
    }

    /** Sends the records to a tap. Call it before any stream is opened. */
    public void useTap(RecordTap taker) {
        tap = taker;
        profiles = taker.profiles();
        linesTap = taker.checkedLines();
    }

    /** Shows each record to an observer as well. Call it before any stream is opened. */
    public void useObserver(RecordObserver chosen) {
        observer = chosen;
    }

    public boolean derivesTopics() {
        return onlyTopic == null && options.derivesTopics();
    }

    /** Notes that an offset of a source is being read. */
    @SuppressWarnings("ReferenceEquality") // This runs for each message, and a source is equal only to itself.
    void reach(Source from, long at) {
        if (from != spanned) {
            closeSpan();
            spanned = from;
            spanFirst = at;
            spanLast = at;
            current.readFrom(from);
        }
        spanLast = Math.max(spanLast, at);
    }

    private void closeSpan() {
        OffsetRanges.Origin origin = spanned == null ? null : spanned.identity();
        if (origin != null) {
            spans.add(origin, new OffsetRanges.Span(spanFirst, spanLast));
        }
        spanned = null;
    }

    /** Returns the offsets that have been read since the last call. */
    OffsetRanges takeSpans() {
        closeSpan();
        OffsetRanges taken = spans;
        spans = new OffsetRanges();
        return taken;
    }

    TopicScanner scanner(String name) {
        return scanner(name, name);
    }

    private TopicScanner scanner(String name, String splitFrom) {
        if (lastScanner == null || !name.equals(lastTopic)) {
            lastTopic = name;
            lastScanner = scanners.computeIfAbsent(
                    Objects.requireNonNullElse(onlyTopic, name), key -> newScanner(key, splitFrom));
        }
        return lastScanner;
    }

    private TopicScanner newScanner(String name, String splitFrom) {
        TopicScanner scanner = new TopicScanner(
                options.rules(),
                options.maxDepth(),
                options.maxKeyBytes(),
                options.contracts().checkOf(name, splitFrom),
                options.contracts().keepsOut(),
                options.detectFormats());
        if (observer != null) {
            scanner.showTo(observer, name);
        }
        return scanner;
    }

    /** Returns the profiles of the topics that had records since the last drain. */
    public Map<String, Profile> drain() {
        OffsetRanges read = takeSpans();
        Map<String, Profile> profiles = new LinkedHashMap<>();
        current.release();
        scanners.forEach((name, scanner) -> {
            Profile profile = new CountedProfile(scanner.drain(), read, options.rules());
            if (Profiles.counts(profile).firstObject() != null
                    || !profile.violations().isEmpty()) {
                profiles.put(name, profile);
            }
        });
        return profiles;
    }

    /**
     * Adds records that a format has counted itself, such as from a footer, and leaves the counts unchanged. Settings that
     * pick JSON records apart, such as {@code records} and {@code split.by}, do not apply to them.
     *
     * @param at the offset of the first of these records, by which a replay is recognized
     * @param bytes how much of the source they stand for
     * @throws IOException if each record is needed, by a tap or a contract
     */
    public void addCounted(String to, Source from, long at, long bytes, PathStats counts) throws IOException {
        if (tap != null || options.contracts().checkOf(to, to) != null) {
            throw new IOException("only its types and counts are read, and "
                    + (tap == null ? "a contract" : "this command") + " needs JSON records");
        }
        reach(from, at);
        scanner(to).add(counts);
        tally.records += counts.objects();
        tally.bytes += bytes;
    }

    /** Has the topic's next profile say that its records were made from a format other than JSON. */
    public void noteFormat(String to, Position record, String format) {
        PathStats root = new PathStats();
        root.addDetail(new TypeDetail(false, 0, 0, 0, Kind.NULL, Set.of(), format), record);
        scanner(to).add(root);
    }

    /** Notes why a query engine would misread the file that is being read. */
    public void note(Misreading cause) {
        tally.note(cause);
    }

    /** Notes one fact of how that file is stored, such as its separator, which a catalog must be told. */
    public void describe(String key, String value) {
        tally.storage.put(key, value);
    }

    /** Counts bytes of the file's text that were not given to a {@link MessageReader}, less those that were added. */
    public void countBytes(long difference) {
        tally.bytes += difference;
    }

    public ReadOptions options() {
        return options;
    }

    public void warn(Supplier<String> sentence) {
        tally.warn(sentence);
    }

    /** Returns what was read since the last call. */
    public ReadTally takeTally() {
        ReadTally taken = tally;
        tally = new ReadTally();
        return taken;
    }

    /** Returns the reader that passes this router's messages through the user's extractor, if there is one. */
    @Nullable
    MessageReader extracting() {
        if (extracting == null && options.extractors() != null) {
            extracting = new MessageReader(this);
        }
        return extracting;
    }

    /** Returns the buffer that this router's streams use in turn, so that many small files allocate little. */
    byte[] streamBuffer() {
        if (streamBuffer == null) {
            streamBuffer = new byte[InputWindow.USUAL_SIZE + Lexer.PADDING];
        }
        return streamBuffer;
    }

    /** Returns whether an object is a record as it stands, so that it can be scanned without validating it first. */
    boolean takesRecordsAsTheyAre() {
        return profiles && recordSteps.isEmpty() && splitSteps.isEmpty() && !arrayContracts;
    }

    /** Returns whether a topic's outermost arrays are what its contract describes. */
    boolean checksArrays(String name) {
        return arrayContracts
                && profiles
                && recordSteps.isEmpty()
                && options.extractors() == null
                && scanner(name).checksArrays();
    }

    /**
     * Returns whether a record is in the sample. Only its position decides, so any split of the input gives one sample.
     */
    public boolean isSampled(Source from, long at) {
        if (options.sampleRatio() == 1) {
            return true;
        }
        boolean sampled = new SplittableRandom(from.salt() ^ at).nextDouble() < options.sampleRatio();
        tally.unsampled += sampled ? 0 : 1;
        return sampled;
    }

    /** Takes in a valid value: a record, an envelope, or an array of them. */
    void accept(String from, Source at, long atOffset, long atLine, byte[] bytes, int start) {
        accept(from, at, atOffset, atLine, bytes, start, false);
    }

    /** Takes in a valid value, which with {@code element} is one element of an array that the caller has opened. */
    void accept(String from, Source at, long atOffset, long atLine, byte[] bytes, int start, boolean element) {
        topic = from;
        source = at;
        offset = atOffset;
        line = atLine;
        linesCountedTo = start;
        if (recordSteps.isEmpty() && (element || bytes[start] != '[')) {
            recordOrString(bytes, start, element);
            return;
        }
        if (recordSteps.isEmpty()) {
            records(bytes, start);
            return;
        }
        if (bytes[start] != '[') {
            envelope(bytes, start);
            return;
        }
        for (int next = JsonBytes.first(bytes, start); next != JsonBytes.NONE; next = JsonBytes.next(bytes, next)) {
            envelope(bytes, next);
        }
    }

    private void envelope(byte[] bytes, int at) {
        if (!follow(bytes, at, 0)) {
            reject(RejectReason.NOT_EXTRACTED, "there is nothing at " + options.records(), bytes, at);
        }
    }

    /** Follows the {@code records} path from one step on, and returns whether it led anywhere. */
    private boolean follow(byte[] bytes, int at, int stepIndex) {
        if (stepIndex == recordSteps.size()) {
            if (bytes[at] == '[') {
                records(bytes, at);
            } else {
                recordOrString(bytes, at, false);
            }
            return true;
        }
        if (bytes[at] == '"') {
            return followString(bytes, at, stepIndex);
        }
        SchemaPath.Step step = recordSteps.get(stepIndex).step();
        if (bytes[at] != (step == SchemaPath.Step.ELEMENT ? '[' : '{')) {
            return false;
        }
        if (step == SchemaPath.Step.FIELD) {
            int value = JsonBytes.member(bytes, at, recordSteps.get(stepIndex).name());
            return value != JsonBytes.NONE && follow(bytes, value, stepIndex + 1);
        }
        int next = JsonBytes.first(bytes, at);
        boolean found = next == JsonBytes.NONE;
        while (next != JsonBytes.NONE) {
            int value = step == SchemaPath.Step.ELEMENT ? next : JsonBytes.valueOf(bytes, next);
            found |= follow(bytes, value, stepIndex + 1);
            next = JsonBytes.next(bytes, value);
        }
        return found;
    }

    /** Follows the path into the JSON that a string holds, and returns whether there was any and it led anywhere. */
    private boolean followString(byte[] bytes, int at, int stepIndex) {
        JsonInString json = openStrings < MOST_OPEN_STRINGS ? JsonInString.decode(bytes, at) : null;
        if (json == null) {
            return false;
        }
        RejectionText.Verdict verdict = RejectionText.of(this, json);
        if (verdict != null) {
            reject(verdict.reason(), verdict.detail(), bytes, at);
            return true;
        }
        // Records decoded from the string are all reported at the string's own line.
        lineOf(bytes, at);
        openStrings++;
        try {
            boolean found = false;
            for (int value = json.start(); value < json.limit(); value = json.next(value)) {
                found |= follow(json.bytes(), value, stepIndex);
            }
            return found;
        } finally {
            openStrings--;
        }
    }

    private void recordOrString(byte[] bytes, int at, boolean element) {
        if (bytes[at] != '"' || options.records() == null || !followString(bytes, at, recordSteps.size())) {
            record(bytes, at, element);
        }
    }

    private void records(byte[] bytes, int array) {
        boolean admitted = !arrayContracts
                || !profiles
                || !scanner(topic).checksWholeArrays()
                || moveTo(topic, bytes, array).admits(bytes, array, false);
        for (int next = JsonBytes.first(bytes, array); next != JsonBytes.NONE; next = JsonBytes.next(bytes, next)) {
            if (admitted) {
                recordOrString(bytes, next, true);
            } else {
                taken(scanner(topic), bytes, next);
            }
        }
    }

    private void record(byte[] bytes, int at, boolean element) {
        if (bytes[at] != '{'
                && element
                && arrayContracts
                && profiles
                && scanner(topic).checksArrays()) {
            // An element that is not an object cannot be profiled, but the contract decides whether it is allowed.
            if (moveTo(topic, bytes, at).admits(bytes, at, true) && tap != null) {
                reject(RejectReason.NOT_AN_OBJECT, RejectionText.notAnObject(options, bytes, at), bytes, at);
            } else {
                taken(scanner(topic), bytes, at);
            }
            return;
        }
        if (bytes[at] != '{') {
            reject(RejectReason.NOT_AN_OBJECT, RejectionText.notAnObject(options, bytes, at), bytes, at);
            return;
        }
        if (!profiles) {
            taken(null, bytes, at);
            return;
        }
        TopicScanner scanner =
                moveTo(splitSteps.isEmpty() ? topic : splitTopics.topicOf(topic, splitSteps, bytes, at), bytes, at);
        if (scanner.admits(bytes, at, element)) {
            scanner.learn(bytes, at);
        }
        taken(scanner, bytes, at);
    }

    private void taken(@Nullable TopicScanner scanner, byte[] bytes, int at) {
        int end = tap == null ? at : JsonBytes.end(bytes, at);
        taken(scanner, bytes, at, end, requireNonNull(source), offset, lineOf(bytes, at));
    }

    /** Counts a record that the scanner, if there is one, has just dealt with, and hands it to the tap. */
    void taken(@Nullable TopicScanner scanner, byte[] bytes, int from, int to, Source in, long atOffset, long atLine) {
        tally.records++;
        if (tap != null) {
            ContractFault fault = scanner == null ? null : scanner.keptOutFor();
            if (fault == null) {
                tap.record(bytes, from, to, in.place(atOffset, atLine));
            } else {
                tap.keptOut(bytes, from, to, in.place(atOffset, atLine), fault.path() + ": " + fault.detail());
            }
        }
    }

    private TopicScanner moveTo(String name, byte[] bytes, int at) {
        TopicScanner scanner = scanner(name, topic);
        current.moveTo(bytes, at);
        scanner.moveTo(requireNonNull(source), offset, lineOf(bytes, at));
        return scanner;
    }

    private void reject(RejectReason reason, String detail, byte[] bytes, int at) {
        int end = JsonBytes.end(bytes, at);
        skipped(bytes, at, end);
        reject(reason, requireNonNull(source), offset, lineOf(bytes, at), detail, end - at);
    }

    /** Shows a tap the text that is about to be rejected. */
    public void skipped(byte[] bytes, int from, int to) {
        if (tap != null) {
            tap.skipped(bytes, from, to);
        }
    }

    public void reject(RejectReason reason, Source from, long atOffset, long atLine, String detail, long length) {
        tally.reject(reason, from, atOffset, atLine, detail, length);
        showSkipped(from);
        if (tap != null) {
            tap.rejected(new Rejection(reason, from.place(atOffset, atLine), detail, length));
        }
    }

    public void rejectTooLarge(Source from, long atOffset, long atLine, long length) {
        reject(
                RejectReason.TOO_LARGE,
                from,
                atOffset,
                atLine,
                RejectionText.tooLarge(options).detail(),
                length);
    }

    void showSkipped(Source from) {
        if (observer != null) {
            observer.skip(from);
        }
    }

    /** Returns the line number at an index, so that in a file a record inside an envelope reports its own line. */
    private long lineOf(byte[] bytes, int at) {
        if (at > linesCountedTo && openStrings == 0 && requireNonNull(source).hasLines()) {
            line += Lexer.countNewlines(bytes, linesCountedTo, at);
            linesCountedTo = at;
        }
        return line;
    }
}
