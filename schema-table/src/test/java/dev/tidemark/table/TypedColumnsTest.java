package dev.tidemark.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.column.Column;
import dev.tidemark.column.Conflicts;
import dev.tidemark.column.SparkDialect;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.TimeSpelling;
import dev.tidemark.schema.TypeDetail;
import dev.tidemark.table.spark.SparkTableDialect;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypedColumnsTest {
    private static final TableDialect DIALECT = new SparkTableDialect(new SparkDialect(false, false), false, 100);

    private static Schema.Builder field(String type) {
        Schema.Builder field = Schema.builder();
        String[] parts = type.split("[ (,)]", -1);
        if (parts[0].equals("hinted")) {
            return parts.length == 1
                    ? field.pin(Kind.TIMESTAMP).kind(Kind.NULL)
                    : field.pin(Kind.TIMESTAMP).kind(Kind.STRING).detail(TypeDetail.of(TimeSpelling.valueOf(parts[1])));
        }
        return field.kind(Kind.parse(parts[0]))
                .detail(
                        parts.length == 1
                                ? TypeDetail.DECLARED
                                : TypeDetail.ofDecimal(Integer.parseInt(parts[1]), Integer.parseInt(parts[2])));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                          | integer        | int           |
                          | time           | bigint        | no time of day
                          | hinted         |               | until it has a type
                          | hinted SQL     | timestamp     |
            int           | long           | bigint        |
            decimal(10,2) | decimal(6,4)   | decimal(12,4) |
            decimal(12,4) | decimal(5,0)   | decimal(12,4) |
            int           | decimal(4,2)   | decimal(12,2) |
            double        | decimal(4,2)   | double        |
            decimal(38,0) | decimal(4,2)   | decimal(38,0) | stays decimal(38,0)
            timestamp     | timestamp_ntz  | timestamp     |
            date          | timestamp      | date          | stays date
            date          | string         | date          | does not read the files that hold string
            varchar(9)    | string         | varchar(9)    |
            string        | hinted SQL     | string        | never narrowed
            timestamp     | hinted OTHER   | timestamp     | it holds other text
            """)
    void aColumnGrowsOrSaysWhyNot(String existing, String type, String after, String reason) {
        Schema schema = Schema.builder().field("c", field(type).build(), true).build();
        List<Column> before = existing == null ? List.of() : List.of(new Column("c", StoredTypes.parse(existing)));

        ColumnPlan plan = ColumnEvolution.plan(schema, before, List.of(), DIALECT, Conflicts.STRING);

        assertThat(plan.columns())
                .isEqualTo(after == null ? List.of() : List.of(new Column("c", StoredTypes.parse(after))));
        assertThat(plan.warnings().toString() + plan.refusals()).contains(reason == null ? "[][]" : reason);
        assertThat(ColumnEvolution.plan(schema, plan.columns(), List.of(), DIALECT, Conflicts.STRING)
                        .columns())
                .isEqualTo(plan.columns());
    }

    @ParameterizedTest
    @CsvSource({"long, true", "string, false"})
    void namesThatDifferInCaseShareAColumnOfParquetOnlyIfItReadsBoth(String second, boolean shared) {
        Schema twins = Schema.builder()
                .kind(Kind.STRUCT)
                .detail(TypeDetail.DECLARED)
                .field("id", field("integer").build(), false)
                .field("ID", field(second).build(), false)
                .build();
        TableDialect lowerCase = MemoryCatalog.DIALECT;

        for (Schema schema :
                List.of(twins, Schema.builder().field("in", twins, true).build())) {
            ColumnPlan plan =
                    TableColumns.ofNewTable(schema, StorageFormat.PARQUET, List.of(), lowerCase, Conflicts.STRING);

            assertThat(plan.columns()).hasSize(shared ? 1 : 0);
            assertThat(plan.refusals()).hasSize(shared ? 0 : 1);
        }
    }
}
