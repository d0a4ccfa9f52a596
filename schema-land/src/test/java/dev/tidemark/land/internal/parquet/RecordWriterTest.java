package dev.tidemark.land.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.iceberg.Files.localOutput;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.land.testing.DriftingRecords;
import dev.tidemark.land.testing.Rebuilder;
import dev.tidemark.schema.Witness;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordWriterTest {
    private static final Type LONG = Types.LongType.get();
    private static final Type DOUBLE = Types.DoubleType.get();
    private static final Type STRING = Types.StringType.get();

    @TempDir
    Path folder;

    private final AtomicInteger ids = new AtomicInteger();
    private final List<String> refusals = new ArrayList<>();
    private Map<Integer, String> keys = Map.of();
    private long rowGroupBytes = 64 << 20;
    private RecordWriter writer;
    private Schema schema;
    private Path file;

    private NestedField optional(String name, Type type) {
        return NestedField.optional(ids.incrementAndGet(), name, type);
    }

    private NestedField required(String name, Type type) {
        return NestedField.required(ids.incrementAndGet(), name, type);
    }

    private Type listOf(Type element) {
        return Types.ListType.ofOptional(ids.incrementAndGet(), element);
    }

    private Type mapOf(Type value) {
        return Types.MapType.ofOptional(ids.incrementAndGet(), ids.incrementAndGet(), STRING, value);
    }

    /** Writes records, in which a single quote stands for a double one, and reads them with Iceberg. */
    private List<Record> land(List<String> records, NestedField... fields) throws IOException {
        schema = new Schema(Stream.concat(Stream.of(fields), LandedColumns.fields(ids::incrementAndGet).stream())
                .toList());
        file = folder.resolve(ids.incrementAndGet() + ".parquet");
        writer = new RecordWriter(schema, keys, localOutput(file.toFile()), rowGroupBytes);
        refusals.clear();
        for (int i = 0; i < records.size(); i++) {
            byte[] json = records.get(i).replace('\'', '"').getBytes(UTF_8);
            String refusal = writer.write(
                    JsonBytes.padded(json), 0, json.length, Witness.atOffset("orders", 3, i), 1_000_000L * i);
            if (refusal != null) {
                refusals.add(refusal);
            }
        }
        writer.close();
        assertThat(writer.length()).isEqualTo(Files.size(file));
        return Rebuilder.read(file, schema);
    }

    private void assertRebuilt(List<String> records, List<Record> rows) {
        assertThat(rows).hasSize(records.size() - refusals.size());
        for (Record row : rows) {
            String record = records.get(((Long) ((Record) row.getField("_source")).getField("offset")).intValue());
            Object rebuilt = Rebuilder.rebuild(row, keys);
            Object expected = Rebuilder.expected(record.replace('\'', '"'));
            if (!rebuilt.equals(expected)) {
                assertThat(rebuilt).as(record).isEqualTo(expected);
            }
        }
    }

    /** Returns, for each value in a column of one type, what the column shows and whether it was rescued. */
    private List<String> cells(Type type, String... values) throws IOException {
        return land(Stream.of(values).map(value -> "{'v':" + value + "}").toList(), optional("v", type)).stream()
                .map(row -> row.getField("v") + (row.getField("_rescued") == null ? "" : " rescued"))
                .toList();
    }

    @Test
    void rescuesByPathWithIndexesAndCountsByKind() throws IOException {
        List<String> records = List.of(
                "{'id':1,'items':[{'qty':2},{'qty':'two','x y':[1]},7],'m':{'a':1,'b-c':true},'ID':5,'_source':0}",
                "{'id':'x'}",
                "{'id':3}");
        List<Record> rows = land(
                records,
                optional("id", LONG),
                optional("items", listOf(StructType.of(optional("qty", LONG)))),
                optional("m", mapOf(LONG)));

        assertThat(rows.get(0).getField("_rescued"))
                .isEqualTo(
                        "{'$.items[1].qty':'two','$.items[1][\\'x y\\']':[1],'$.items[2]':7,'$.m[\\'b-c\\']':true,'$.ID':5,'$._source':0}"
                                .replace('\'', '"'));
        assertThat(rows.get(2).getField("_rescued")).isNull();
        assertThat(rows.get(2).getField("_source")).hasToString("Record(orders, 3, 2, null)");
        assertThat(rows.get(2).getField("_time")).hasToString("1970-01-01T00:00:02Z");
        assertThat(writer.rescued())
                .map(count -> count.path() + " " + count.kind() + " " + count.values())
                .contains("$.id string 1", "$.items[*] integer 1", "$.m.* boolean 1", "$.items[*][\"x y\"] array 1")
                .hasSize(7);
        assertRebuilt(records, rows);
    }

    @Test
    void anObjectThatRepeatsAKeyShowsTheLastValueAndIsRescuedWhole() throws IOException {
        List<Record> rows = land(
                List.of("{'a':1,'a':2}", "{'a':1,'m':{'k':'x','\\u006b':4}}", "{'z':1,'z':2}"),
                optional("a", LONG),
                optional("m", mapOf(LONG)));

        assertThat(rows)
                .map(row -> row.getField("a") + " " + row.getField("m") + " " + row.getField("_rescued"))
                .containsExactly(
                        "2 null {\"$\":{\"a\":1,\"a\":2}}",
                        "1 {k=4} {\"$.m\":{\"k\":\"x\",\"\\u006b\":4}}",
                        "null null {\"$\":{\"z\":1,\"z\":2}}");
    }

    @Test
    void aNumberIsNeverRounded() throws IOException {
        assertThat(cells(
                        LONG,
                        "-9223372036854775808",
                        "9223372036854775807",
                        "9223372036854775808",
                        "3.0",
                        "1e3",
                        "1.5",
                        "1e999999999",
                        "'1'"))
                .containsExactly(
                        "-9223372036854775808",
                        "9223372036854775807",
                        "null rescued",
                        "3",
                        "1000",
                        "null rescued",
                        "null rescued",
                        "null rescued");
        assertThat(cells(Types.IntegerType.get(), "-2147483648", "2147483648"))
                .containsExactly("-2147483648", "null rescued");
        assertThat(cells(
                        DOUBLE,
                        "0.1",
                        "-0.0",
                        "9007199254740992",
                        "9007199254740993",
                        "0.10000000000000001",
                        "0.10000000000000000001",
                        "1e400",
                        "1e-400",
                        "NaN",
                        "-Infinity"))
                .containsExactly(
                        "0.1",
                        "-0.0",
                        "9.007199254740992E15",
                        "null rescued",
                        "0.1 rescued",
                        "null rescued",
                        "null rescued",
                        "null rescued",
                        "NaN",
                        "-Infinity");
        assertThat(cells(Types.FloatType.get(), "0.1", "16777217", "0.123456789012"))
                .containsExactly("0.1", "null rescued", "null rescued");
        assertThat(cells(Types.DecimalType.of(5, 2), "-999.99", "1000", "0.125", "1.500"))
                .containsExactly("-999.99", "null rescued", "null rescued", "1.50");
        assertThat(cells(Types.DecimalType.of(38, 1), "-7", "0", "-123456789012345678901234567890.5", "1e37"))
                .containsExactly("-7.0", "0.0", "-123456789012345678901234567890.5", "null rescued");
    }

    @Test
    void everyDoubleAndFloatIsHeldInItsShortestFormAndNoNeighbourIsLost() throws IOException {
        Random random = new Random(1);
        List<String> shortest = new ArrayList<>();
        List<String> others = new ArrayList<>();
        for (int i = 0; i < 15_000; i++) {
            double wide = i % 50 == 0
                    ? Math.scalb(1.0, random.nextInt(120) - 60)
                    : random.nextGaussian() * Math.pow(10, random.nextInt(30) - 10);
            shortest.add("{'d':" + NumberOutput.toString(wide, true) + ",'f':"
                    + NumberOutput.toString((float) wide, true) + "}");
            others.add("{'d':" + near(wide, 15 + random.nextInt(5), random) + ",'f':"
                    + near((float) wide, 6 + random.nextInt(5), random) + "}");
        }

        List<Record> rows = land(shortest, optional("d", DOUBLE), optional("f", Types.FloatType.get()));
        assertThat(rows).allMatch(row -> row.getField("_rescued") == null);
        assertRebuilt(shortest, rows);
        assertRebuilt(others, land(others, optional("d", DOUBLE), optional("f", Types.FloatType.get())));
    }

    private static BigDecimal near(double value, int digits, Random random) {
        BigDecimal rounded = new BigDecimal(value).round(new MathContext(digits));
        return rounded.add(rounded.ulp().multiply(BigDecimal.valueOf(random.nextInt(3) - 1L)));
    }

    @Test
    void textBecomesTimesAndUuidsOnlyWhereItIsOne() throws IOException {
        assertThat(cells(
                        Types.TimestampType.withZone(),
                        "'2026-01-05T10:00:00.123456Z'",
                        "'1969-12-31 23:59:59.5+00:00'",
                        "'2026-01-05T10:00:00+0130'",
                        "'2026-01-05T10:00'",
                        "'2026-01-05T10:00:00.1234567Z'",
                        "'2026-02-30T10:00:00Z'",
                        "'2026-01-05T10:00:60Z'",
                        "'2026'",
                        "''",
                        "17"))
                .containsExactly(
                        "2026-01-05T10:00:00.123456Z",
                        "1969-12-31T23:59:59.500Z",
                        "2026-01-05T08:30Z rescued",
                        "2026-01-05T10:00Z rescued",
                        "null rescued",
                        "null rescued",
                        "null rescued",
                        "null rescued",
                        "null rescued",
                        "null rescued");
        assertThat(cells(Types.TimestampType.withoutZone(), "'2026-01-05 10:00:01'", "'2026-01-05T10:00:01-01'"))
                .containsExactly("2026-01-05T10:00:01", "2026-01-05T11:00:01 rescued");
        assertThat(cells(
                        Types.TimestampNanoType.withZone(),
                        "'2026-01-05T10:00:00.123456789Z'",
                        "'9999-01-05T10:00:00Z'"))
                .containsExactly("2026-01-05T10:00:00.123456789Z", "null rescued");
        assertThat(cells(Types.DateType.get(), "'2024-02-29'", "'2026-02-29'", "'2026-01-05T10:00:00Z'"))
                .containsExactly("2024-02-29", "null rescued", "null rescued");
        assertThat(cells(Types.TimeType.get(), "'23:59:01.25'", "'24:00:00'"))
                .containsExactly("23:59:01.250", "null rescued");
        String uuid = "123e4567-e89b-12d3-a456-426614174000";
        assertThat(cells(
                        Types.UUIDType.get(),
                        "'" + uuid + "'",
                        "'" + uuid.toUpperCase(Locale.ROOT) + "'",
                        "'" + uuid + "0'",
                        "'123e4567'"))
                .containsExactly(uuid, uuid + " rescued", "null rescued", "null rescued");
        assertThat(cells(STRING, "'\\ud83d\\ude00\\u00e9\\t'", "'\\ud83d'", "'\\ude00\\ud83d'", "1"))
                .containsExactly("😀é\t", "null rescued", "null rescued", "null rescued");
        assertThat(cells(Types.FixedType.ofLength(2), "'ab'")).containsExactly("null rescued");
    }

    @Test
    void aRequiredValueThatIsLackingRescuesItsObjectOrRefusesTheRecord() throws IOException {
        List<String> records = List.of(
                "{'id':1,'user':{'name':'a','other':1}}", "{'id':'x','user':{'age':1}}", "{'id':3,'user':{'age':4}}");
        List<Record> rows = land(
                records,
                required("id", LONG),
                optional("user", StructType.of(optional("name", STRING), required("age", LONG))));

        assertThat(refusals).singleElement().asString().startsWith("$.id: the column is required");
        assertThat(rows)
                .map(row -> row.getField("user") + " " + row.getField("_rescued"))
                .containsExactly("null {\"$.user\":{\"name\":\"a\",\"other\":1}}", "Record(null, 4) null");
    }

    @Test
    void severalColumnsReadOneKeyInTheOrderGiven() throws IOException {
        NestedField whole = optional("price", LONG);
        NestedField fraction = optional("price_double", DOUBLE);
        keys = Map.of(fraction.fieldId(), "price");
        List<String> records = List.of("{'price':3}", "{'price':9007199254740993}", "{'price':'x','price_double':1}");
        List<Record> rows = land(records, whole, fraction);

        assertThat(rows)
                .map(row -> row.getField("price") + " " + row.getField("price_double"))
                .containsExactly("null 3.0", "9007199254740993 null", "null null");
        assertRebuilt(records, rows);
    }

    @Test
    void aTableMustHaveRoomForWhatIsRescued() {
        OutputFile nowhere = localOutput(folder.resolve("none").toFile());
        assertThatThrownBy(() -> new RecordWriter(new Schema(optional("a", LONG)), keys, nowhere, 1))
                .hasMessageContaining("without the column _rescued");
    }

    @Test
    void driftingRecordsComeBackFromAnySchema() throws IOException {
        for (int seed = 0; seed < Integer.getInteger("tidemark.land.seeds", 25); seed++) {
            Random random = new Random(seed);
            List<String> records =
                    Stream.generate(new DriftingRecords(seed)::next).limit(400).toList();
            Type like = typeLike(Rebuilder.expected(records.get(random.nextInt(records.size()))), random, true);
            assertRebuilt(records, land(records, like.asStructType().fields().toArray(NestedField[]::new)));
        }
    }

    /** Returns a type that holds a value, mostly, with parts that are required or narrow at random. */
    private Type typeLike(Object value, Random random, boolean top) {
        boolean required = random.nextInt(4) == 0;
        if (value instanceof List<?> list && !list.isEmpty()) {
            Type element = typeLike(list.get(0), random, false);
            return required ? Types.ListType.ofRequired(ids.incrementAndGet(), element) : listOf(element);
        }
        if (value instanceof Map<?, ?> map) {
            List<NestedField> fields = map.keySet().stream()
                    .map(String.class::cast)
                    .filter(key -> key.matches("[a-z][a-z_ -]*"))
                    .map(key -> {
                        Type type = typeLike(map.get(key), random, false);
                        return random.nextInt(top ? 30 : 6) == 0 ? required(key, type) : optional(key, type);
                    })
                    .toList();
            if (top || (!fields.isEmpty() && random.nextInt(4) > 0)) {
                return StructType.of(fields);
            }
            Type values = typeLike(map.values().stream().findFirst().orElse(null), random, false);
            return required
                    ? Types.MapType.ofRequired(ids.incrementAndGet(), ids.incrementAndGet(), STRING, values)
                    : mapOf(values);
        }
        List<Type> numbers = List.of(
                LONG,
                DOUBLE,
                Types.IntegerType.get(),
                Types.FloatType.get(),
                Types.DecimalType.of(12, 2),
                Types.DecimalType.of(38, 3));
        return value instanceof Number
                ? numbers.get(random.nextInt(numbers.size()))
                : value instanceof Boolean ? Types.BooleanType.get() : STRING;
    }

    @Test
    void metricsAreThoseOfIcebergsOwnWriterAcrossPagesAndRowGroups() throws IOException {
        Random random = new Random(2);
        List<String> records = IntStream.range(0, 30_000)
                .mapToObj(i -> "{'n':" + random.nextLong() + ",'few':" + (i % 7 == 0 ? "null" : i / 100 - 50) + ",'d':"
                        + (random.nextInt(999) - 500) / 8.0
                        + ",'nan':" + (i == 9000 ? "NaN" : i + 1) + ",'big':" + (random.nextInt() - 5L) + ",'ok':"
                        + (i > 20_000)
                        + ",'late':'" + (i < 5000 ? "é" : "x".repeat(90) + random.nextInt()) + "','label':'"
                        + (i / 40 % 3 == 0 ? "é" : "z" + i % 5)
                        + "','in':{'f':" + i + ".5},'list':[" + i + "]}")
                .toList();
        rowGroupBytes = 7 << 20;
        List<Record> rows = land(
                records,
                optional("n", LONG),
                optional("few", Types.IntegerType.get()),
                optional("d", DOUBLE),
                optional("nan", DOUBLE),
                optional("big", Types.DecimalType.of(30, 0)),
                optional("ok", Types.BooleanType.get()),
                optional("late", STRING),
                optional("label", STRING),
                optional("in", StructType.of(optional("f", Types.FloatType.get()))),
                optional("list", listOf(LONG)),
                optional("never", DOUBLE));
        assertRebuilt(records, rows);
        assertThat(writer.splitOffsets()).hasSizeGreaterThan(1);

        FileAppender<Record> theirs = Parquet.write(
                        localOutput(folder.resolve("theirs").toFile()))
                .schema(schema)
                .createWriterFunc(GenericParquetWriter::create)
                .build();
        try (theirs) {
            theirs.addAll(rows);
        }
        Metrics expected = theirs.metrics();
        Metrics metrics = writer.metrics(MetricsConfig.getDefault());
        assertThat(metrics.recordCount()).isEqualTo(30_000);
        assertThat(metrics.valueCounts()).isEqualTo(expected.valueCounts());
        assertThat(metrics.nullValueCounts()).isEqualTo(expected.nullValueCounts());
        assertThat(metrics.nanValueCounts()).isEqualTo(expected.nanValueCounts());
        assertThat(metrics.lowerBounds()).isEqualTo(expected.lowerBounds()).hasSizeGreaterThan(9);
        assertThat(metrics.upperBounds()).isEqualTo(expected.upperBounds());
    }
}
