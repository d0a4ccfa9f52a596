package dev.tidemark.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.csv.HeaderFinder.Verdict;
import dev.tidemark.csv.Sample.Line;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How one file is laid out, as its first rows and the settings say.
 *
 * @param dataStart the offset of the first row that is a record
 * @param skippedLines how many lines come before that
 * @param columns a distinct name for each cell of a row
 * @param usedColumns how many of those every record has; the rest have no name in the file, and are mostly padding
 * @param header its cells, with a char for each byte; empty if there is none
 * @param doubts a sentence for each guess that the rows do not bear out, which names the setting that settles it
 */
record CsvLayout(
        char separator,
        long dataStart,
        int skippedLines,
        List<String> columns,
        int usedColumns,
        List<String> header,
        List<String> doubts) {
    private static final Pattern EXCEL_SEPARATOR = Pattern.compile("(?i)(\u00ef\u00bb\u00bf)?\"?sep=(.)\"?\\2*[\r\n]");
    private static final Pattern BREAKS = Pattern.compile("\\p{Cntrl}+");

    /**
     * Finds the layout, unless there is no row yet.
     *
     * @param whole whether nothing will ever follow the head
     * @param usual the separator that the file's name suggests
     */
    static Optional<CsvLayout> of(byte[] head, boolean whole, char usual, CsvSettings settings) throws IOException {
        List<String> doubts = new ArrayList<>();
        Sample sample = sample(head, whole, usual, settings, doubts);
        if (sample.rows().isEmpty()) {
            return Optional.empty();
        }
        HeaderFinder finder = new HeaderFinder(sample, settings.nulls());
        int title = settings.skippedLines() == null ? finder.titleRows() : 0;
        Line first = sample.rows().get(title);
        Verdict verdict = finder.judge(title);
        boolean named = !settings.columns().isEmpty();
        boolean hasHeader = settings.header() != null
                ? settings.header()
                : verdict == Verdict.HEADER
                        || (verdict == Verdict.LIKELY_HEADER
                                && (!named || first.cells().equals(settings.columns())));
        if (title > 0 && verdict != Verdict.HEADER) {
            doubts.add("what comes before line " + (first.linesBefore() + 1)
                    + " is taken for a title; if it is not, set " + CsvSettings.SKIP.key());
        }
        if (settings.header() == null && !named && verdict == Verdict.DATA) {
            doubts.add(
                    "line " + (first.linesBefore() + 1) + " looks like a record, so the columns are col0, col1 and so"
                            + " on; name them with " + CsvSettings.COLUMNS.key() + ", or if it is the header set "
                            + CsvSettings.HEADER.key() + "=true");
        } else if (settings.header() == null
                && hasHeader
                && verdict == Verdict.LIKELY_HEADER
                && sample.rows().size() > title + 1) {
            doubts.add("line " + (first.linesBefore() + 1) + " is taken for the header, though it is text like the rows"
                    + " below; settle it with " + CsvSettings.HEADER.key() + "=true or false");
        }
        int width = Math.max(sample.width(), first.cells().size());
        List<Line> table = sample.rows().subList(title, sample.rows().size());
        List<String> names = hasHeader ? decode(first.cells().subList(0, first.usedSize())) : settings.columns();
        if (!hasHeader && named && sample.width() > 1 && first.usedSize() > names.size()) {
            throw new IOException("its rows have " + first.usedSize() + " values, and " + CsvSettings.COLUMNS.key()
                    + " has " + names.size() + " names");
        }
        if (hasHeader
                && table.stream()
                        .skip(1)
                        .anyMatch(row -> row.usedSize() > first.cells().size())
                && sample.width() > first.cells().size()) {
            throw new IOException("its rows have " + sample.width() + " values, and the header on line "
                    + (first.linesBefore() + 1) + " has " + first.cells().size()
                    + " names; add the missing ones, or set "
                    + CsvSettings.SEPARATOR.key() + ", " + CsvSettings.SKIP.key() + " or " + CsvSettings.HEADER.key());
        }
        return Optional.of(new CsvLayout(
                sample.separator(),
                hasHeader ? first.end() : first.start(),
                hasHeader ? first.linesAfter() : first.linesBefore(),
                distinct(names, Math.max(width, names.size())),
                names.isEmpty() ? width : names.size(),
                hasHeader ? first.cells() : List.of(),
                doubts));
    }

    private static Sample sample(byte[] head, boolean whole, char usual, CsvSettings settings, List<String> doubts)
            throws IOException {
        String text = new String(head, ISO_8859_1);
        Matcher excel = EXCEL_SEPARATOR.matcher(text);
        boolean declared = excel.lookingAt() && CsvSettings.isSeparator(excel.group(2));
        int skipped = settings.skippedLines() != null ? settings.skippedLines() : declared ? 1 : 0;
        if (settings.separator() != null || declared) {
            return Sample.of(
                    head,
                    whole,
                    skipped,
                    settings.separator() != null
                            ? settings.separator()
                            : excel.group(2).charAt(0));
        }
        Sample best = Sample.of(head, whole, skipped, usual);
        Sample rival = null;
        for (char separator : "\t;,|\u0001".toCharArray()) {
            if (separator != usual && text.indexOf(separator) >= 0) {
                Sample other = Sample.of(head, whole, skipped, separator);
                int order = other.width() == 1 ? -1 : Sample.byFit().compare(other, best);
                rival = order > 0 ? null : order == 0 ? other : rival;
                best = order > 0 ? other : best;
            }
        }
        if (rival != null) {
            doubts.add("both " + shown(best.separator()) + " and " + shown(rival.separator())
                    + " fit as the separator, and the first is taken; settle it with " + CsvSettings.SEPARATOR.key());
        }
        return best;
    }

    private static String shown(char separator) {
        return separator == '\t' ? "tab" : "'" + separator + "'";
    }

    @SuppressWarnings("UnusedException") // Its message is only a length.
    private static List<String> decode(List<String> cells) throws IOException {
        List<String> names = new ArrayList<>();
        try {
            for (String cell : cells) {
                CharSequence name = UTF_8.newDecoder().decode(ByteBuffer.wrap(cell.getBytes(ISO_8859_1)));
                names.add(BREAKS.matcher(name).replaceAll(" "));
            }
        } catch (CharacterCodingException e) {
            throw new IOException("its header is not UTF-8; name its charset, as in --encoding windows-1252");
        }
        return names;
    }

    /** Names the columns that have no name, and numbers those that repeat one in any case, since engines ignore that. */
    private static List<String> distinct(List<String> names, int width) {
        Set<String> given = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        given.addAll(names);
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Map<String, Integer> copies = new HashMap<>();
        List<String> columns = new ArrayList<>();
        for (int column = 0; column < width; column++) {
            boolean named = column < names.size() && !names.get(column).isEmpty();
            String base = named ? names.get(column) : "col" + column;
            String name = base;
            for (boolean own = named; (!own && given.contains(name)) || !taken.add(name); own = false) {
                name = base + "_" + (copies.merge(base, 1, Integer::sum) + 1);
            }
            columns.add(name);
        }
        return columns;
    }
}
