package dev.tidemark.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FingerprintTest {
    private static final Schema NUMBER = Schema.of(Kind.INTEGER);
    private static final Schema TEXT = Schema.of(Kind.STRING);

    private static Schema struct(String first, Schema ofFirst, String second, Schema ofSecond) {
        return Schema.builder()
                .field(first, ofFirst, true)
                .field(second, ofSecond, true)
                .build();
    }

    @Test
    void theOrderOfFieldsPlaysNoPart() {
        Schema one = struct("a", NUMBER, "b", TEXT);
        Schema other = struct("b", TEXT, "a", NUMBER);

        assertThat(List.of(one.highPrint, one.lowPrint)).containsExactly(other.highPrint, other.lowPrint);
    }

    @Test
    void everythingElseChangesBothHalves() {
        List<Schema> schemas = new ArrayList<>(List.of(
                Schema.empty(),
                NUMBER,
                TEXT,
                Schema.builder().kind(Kind.INTEGER).pin(Kind.INTEGER).build(),
                Schema.builder().kind(Kind.INTEGER).pin(Kind.LONG).build(),
                Schema.builder().kind(Kind.MAP).element(NUMBER).build(),
                Schema.builder().kind(Kind.ARRAY).mapValue(NUMBER).build(),
                Schema.builder().element(Schema.empty()).build(),
                Schema.of(Kind.ARRAY),
                struct("a", NUMBER, "b", TEXT),
                struct("a", TEXT, "b", NUMBER)));
        // "Aa" and "BB" have one hash code.
        for (String name : List.of("", "\0", "a", "\0a", "a\0", "Aa", "BB", "abcd", "abcde", "abcdf", "\ud800")) {
            schemas.add(Schema.builder().field(name, NUMBER, true).build());
            schemas.add(Schema.builder().field(name, NUMBER, false).build());
        }

        assertThat(schemas).extracting(schema -> schema.highPrint).doesNotHaveDuplicates();
        assertThat(schemas).extracting(schema -> schema.lowPrint).doesNotHaveDuplicates();
    }
}
