package dev.tidemark.land.internal.page;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/**
 * One column's pages in one row group. They use only the first version of pages, with plain values or a dictionary,
 * which every engine reads. A page ends with a row, as a column index needs.
 */
final class ColumnChunk {
    private static final int MOST_PAGE_ENTRIES = 1 << 17;

    /** The objects of a chunk, and of a page, apart from their arrays. */
    private static final int OVERHEAD = 400;

    private record Page(
            BytesInput bytes, int plainSize, int entries, int rows, Statistics<?> statistics, Encoding encoding) {}

    private final ColumnDescriptor column;
    private final EncodedLevels repetition = new EncodedLevels();
    private final EncodedLevels definition = new EncodedLevels();
    private final PageValues values;
    private final List<Page> pages = new ArrayList<>();
    private @Nullable DictionaryPage dictionary;
    private long compressedBytes;
    private long chunkEntries;
    private long chunkNulls;
    private int entries;
    private int nulls;
    private int rows;

    ColumnChunk(ColumnDescriptor column) {
        this.column = column;
        PrimitiveType type = column.getPrimitiveType();
        this.values = switch (type.getPrimitiveTypeName()) {
            case BINARY, FIXED_LEN_BYTE_ARRAY -> new BinaryValues(type);
            default -> new NumberValues(type.getPrimitiveTypeName());
        };
    }

    void add(LeafBatch batch, int batchRows) {
        repetition.addAll(batch.repetition);
        definition.addAll(batch.definition);
        entries += batch.entries;
        nulls += batch.entries - batch.values;
        rows += batchRows;
        if (batch.values > 0) {
            values.add(batch);
        }
        if (entries >= MOST_PAGE_ENTRIES || fillingBytes() >= PageValues.FULL_BYTES) {
            endPage();
        }
    }

    private long fillingBytes() {
        return values.usesDictionary ? values.dictionaryBytes() : values.plainBytes();
    }

    private void endPage() {
        try (Compressor compressor = Compressor.borrow()) {
            if (values.usesDictionary && values.ids.size > 0 && isDictionaryUnused() && !dictionarySaves()) {
                values.lookUpIds();
                values.drainDictionaryTo(compressor.emptyPage());
                values.usesDictionary = false;
            }
            Statistics<?> statistics = Statistics.createStats(column.getPrimitiveType());
            statistics.incrementNumNulls(nulls);
            values.bound(statistics);
            Bytes page = compressor.emptyPage();
            if (column.getMaxRepetitionLevel() > 0) {
                repetition.drainTo(page);
            }
            if (column.getMaxDefinitionLevel() > 0) {
                definition.drainTo(page);
            }
            Encoding encoding = values.ids.size > 0 ? dictionaryEncoding() : Encoding.PLAIN;
            if (values.ids.size > 0) {
                values.ids.drainTo(page, values.dictionaryEntries());
            } else {
                values.drainPlainTo(page);
            }
            values.startPage();
            byte[] compressed = compressor.compress(page);
            pages.add(new Page(BytesInput.from(compressed), page.size, entries, rows, statistics, encoding));
            compressedBytes += compressed.length;
        }
        chunkEntries += entries;
        chunkNulls += nulls;
        entries = 0;
        nulls = 0;
        rows = 0;
        if (values.dictionaryBytes() >= PageValues.FULL_BYTES) {
            endDictionary();
        }
    }

    private boolean isDictionaryUnused() {
        return chunkEntries == chunkNulls;
    }

    private boolean dictionarySaves() {
        long idBytes = (long) values.ids.size * DictionaryIds.width(values.dictionaryEntries()) / 8;
        return values.dictionaryBytes() + idBytes < values.plainBytes();
    }

    @SuppressWarnings(
            "deprecation") // The name that goes with the first version of pages, as Parquet's own writer has it.
    private static Encoding dictionaryEncoding() {
        return Encoding.PLAIN_DICTIONARY;
    }

    private void endDictionary() {
        int size = values.dictionaryEntries();
        if (size > 0) {
            try (Compressor compressor = Compressor.borrow()) {
                Bytes page = compressor.emptyPage();
                values.drainDictionaryTo(page);
                byte[] compressed = compressor.compress(page);
                dictionary = new DictionaryPage(BytesInput.from(compressed), page.size, size, dictionaryEncoding());
                compressedBytes += compressed.length;
            }
        }
        values.usesDictionary = false;
    }

    /** Compresses what is left. Nothing may be added afterwards. */
    void finish() {
        if (entries > 0) {
            endPage();
        }
        endDictionary();
    }

    void writeTo(ParquetFileWriter file) throws IOException {
        file.startColumn(column, chunkEntries, CompressionCodecName.ZSTD);
        if (dictionary != null) {
            file.writeDictionaryPage(dictionary);
        }
        for (Page page : pages) {
            file.writeDataPage(
                    page.entries,
                    page.plainSize,
                    page.bytes,
                    page.statistics,
                    page.rows,
                    Encoding.RLE,
                    Encoding.RLE,
                    page.encoding);
        }
        FloatRange floats = floats();
        if (floats != null && floats.nans() > 0) {
            // Engines disagree on where NaN sorts, so any bounds would make one of them skip rows that match.
            Statistics<?> unbounded = Statistics.createStats(column.getPrimitiveType());
            unbounded.incrementNumNulls(chunkNulls);
            file.invalidateStatistics(unbounded);
        }
        file.endColumn();
    }

    @Nullable
    FloatRange floats() {
        return values.floats();
    }

    /** Returns about how much it will take in the file, guessing that what is not yet compressed shrinks to a third. */
    long length() {
        long ids = (long) values.ids.size * DictionaryIds.width(values.dictionaryEntries()) / 8;
        return compressedBytes + (fillingBytes() + ids) / 3;
    }

    long memory() {
        return compressedBytes
                + values.memory()
                + repetition.memory()
                + definition.memory()
                + OVERHEAD * (pages.size() + 1L);
    }
}
