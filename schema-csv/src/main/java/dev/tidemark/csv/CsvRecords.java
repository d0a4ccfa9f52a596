package dev.tidemark.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.counts.Position;
import dev.tidemark.counts.Source;
import dev.tidemark.format.FileFormat;
import dev.tidemark.format.StorageKeys;
import dev.tidemark.profile.Bookmark;
import dev.tidemark.profile.MessageReader;
import dev.tidemark.profile.Misreading;
import dev.tidemark.profile.RecordRouter;
import dev.tidemark.profile.RejectReason;
import dev.tidemark.text.JsonText;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** One pass over the rows of a file. */
final class CsvRecords implements FileFormat.Reader {
    static final String FORMAT = "csv";

    private static final int ROWS_A_STEP = 256;

    /** Bounds what a quote that is never closed can make the parser hold. */
    private static final int LONGEST_ROW = 16 << 20;

    private final CsvLayout layout;
    private final RecordRouter router;
    private final MessageReader records;
    private final String topic;
    private final Source source;
    private final boolean growing;
    private final int longestRow;
    private final LineFeeder lines;
    private final RowParser parser;
    private final RowEncoder encoder;
    private final byte[] firstName;
    private long offset;
    private long lineBreaks;
    private int usedColumns;
    private boolean quoted;
    private boolean notedNull;
    private boolean warnedOfCommas;
    private boolean finished;

    /** The profile may be taken after any step, so each step names the format once. */
    private boolean notedFormat;

    /** Whether the last row had no line break. If the file then grows, the rest of that line has been counted. */
    private boolean insideLine;

    /** Takes the bytes that have been read from the input's text already. */
    CsvRecords(
            FileFormat.Input input,
            byte[] first,
            CsvLayout layout,
            CsvSettings settings,
            RecordRouter router,
            String topic,
            Source source) {
        this.layout = layout;
        this.router = router;
        this.records = new MessageReader(router);
        this.topic = topic;
        this.source = source;
        growing = input.growing();
        offset = input.from().offset();
        lineBreaks = input.from().lines();
        insideLine = input.from().indent() > 0;
        longestRow = Math.min(LONGEST_ROW, router.options().maxRecordBytes());
        lines = new LineFeeder(first, input.text(), offset, longestRow);
        parser = new RowParser(lines, layout.separator(), layout.columns().size());
        encoder = new RowEncoder(layout, settings, router.options().rules().hints());
        firstName = layout.header().stream()
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse("")
                .getBytes(ISO_8859_1);
        router.describe(StorageKeys.SEPARATOR, String.valueOf(layout.separator()));
        router.describe(StorageKeys.SKIPPED_LINES, Integer.toString(layout.skippedLines()));
        useColumns(layout.usedColumns());
        if (offset == 0) {
            layout.doubts().forEach(this::warn);
        }
    }

    @Override
    public boolean step(long stopOffset) throws IOException {
        notedFormat = false;
        for (int i = 0; i < ROWS_A_STEP; i++) {
            if (finished || offset >= stopOffset) {
                return false;
            }
            if (insideLine || offset < layout.dataStart()) {
                skipLine();
            } else {
                readRow();
            }
        }
        return true;
    }

    private void skipLine() throws IOException {
        finished = !lines.startRow();
        if (!finished) {
            lines.skipLine();
            advance();
        }
    }

    private void readRow() throws IOException {
        RowParser.Result result = parser.next();
        if (result == RowParser.Result.END || (growing && parser.mayGoOn())) {
            finished = true;
            return;
        }
        if (result == RowParser.Result.TOO_LONG) {
            reject(
                    RejectReason.TOO_LARGE,
                    "the row takes more than " + longestRow + " bytes, or a quote in it is never closed");
        } else if (result == RowParser.Result.BAD_QUOTES) {
            reject(
                    lines.metEnd() ? RejectReason.TRUNCATED : RejectReason.MALFORMED,
                    "a quote is never closed, or text follows it; a quote inside a value is written twice");
        } else {
            if (result == RowParser.Result.LOOSE_ROW) {
                router.note(Misreading.LOOSE_QUOTES);
            }
            take(parser.row);
        }
        advance();
    }

    private void take(Row row) {
        int used = row.usedSize();
        int columns = layout.columns().size();
        if (used == 0 || isHeader(row)) {
            router.note(used == 0 ? Misreading.BLANK_LINE : Misreading.EXTRA_ROW);
            return;
        }
        // Some writers leave off the empty cells at a row's end. A single cell is rather a footer or a comment.
        boolean isShort = row.size() < layout.usedColumns();
        if (used > columns || (isShort && (row.size() == 1 || !lines.atLineStart()))) {
            reject(
                    isShort && row.size() > 1 ? RejectReason.TRUNCATED : RejectReason.MALFORMED,
                    "the row has " + row.size() + (row.size() == 1 ? " value" : " values") + ", and the file has "
                            + layout.usedColumns() + (layout.usedColumns() == 1 ? " column" : " columns")
                            + (isShort
                                    ? ""
                                    : "; quote a value that holds the separator, or set "
                                            + CsvSettings.SEPARATOR.key()));
            return;
        }
        encoder.encode(row, used);
        records.read(topic, source, offset, lineBreaks + 1, encoder.json, 0, encoder.length);
        router.countBytes(-encoder.length);
        if (!notedFormat) {
            notedFormat = true;
            router.noteFormat(topic, new Position(source, offset, lineBreaks + 1, 0), FORMAT);
        }
        if (used > usedColumns) {
            useColumns(used);
        }
        if (!quoted && (row.quoted || encoder.sawDressedValue)) {
            quoted = true;
            router.describe(StorageKeys.QUOTED, "true");
        }
        if (!notedNull && encoder.nullText != null) {
            notedNull = true;
            router.describe(StorageKeys.NULL_TEXT, new String(encoder.nullText, UTF_8));
        }
        if (spansLines()) {
            router.note(Misreading.SPREAD_RECORD);
        }
        if (!warnedOfCommas && encoder.ambiguousColumn >= 0) {
            warnedOfCommas = true;
            warn("the column " + JsonText.quote(layout.columns().get(encoder.ambiguousColumn))
                    + " is text, since a comma between digits can mean several things; if it holds numbers, set "
                    + CsvSettings.DECIMAL.key() + "=comma for 1,5 or point for 1,500");
        }
    }

    /** Files that were joined repeat their header. */
    private boolean isHeader(Row row) {
        List<String> header = layout.header();
        // The first name turns nearly every row away, before any string is made.
        return row.size() == header.size()
                && Arrays.equals(
                        row.bytes,
                        0,
                        Math.min(firstName.length, row.end(row.size() - 1)),
                        firstName,
                        0,
                        firstName.length)
                && row.cells().equals(header);
    }

    private boolean spansLines() {
        return lines.lineBreaks() > (lines.atLineStart() ? 1 : 0);
    }

    private void useColumns(int count) {
        usedColumns = count;
        router.describe(StorageKeys.COLUMNS, String.join("\n", layout.columns().subList(0, count)));
    }

    private void reject(RejectReason reason, String detail) {
        byte[] text = lines.row();
        router.skipped(text, 0, text.length);
        String extent =
                spansLines() ? "; it spans " + lines.lineBreaks() + " lines, which may have held good rows" : "";
        router.reject(reason, source, offset, lineBreaks + 1, detail + extent, lines.offset() - offset);
    }

    private void warn(String sentence) {
        router.warn(() -> JsonText.printable(source.location() + ": " + sentence));
    }

    private void advance() {
        router.countBytes(lines.offset() - offset);
        offset = lines.offset();
        lineBreaks += lines.lineBreaks();
        insideLine = !lines.atLineStart();
    }

    @Override
    public Bookmark bookmark() {
        return offset == 0
                ? Bookmark.START
                : new Bookmark(offset, lineBreaks, insideLine ? 1 : 0, Bookmark.Layout.SEQUENCE);
    }

    @Override
    public boolean isFinished() {
        return finished;
    }
}
