package dev.tidemark.protobuf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.language.Incompatibility;
import dev.tidemark.language.ParsedSchema.Strictness;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WireCompatibilityTest {
    private static final String PROTO3 = "syntax = \"proto3\"; ";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            proto3 | int32 a = 1;                  | E b = 1; string c = 2;               |
            proto3 | bytes a = 1; int32 b = 2;     | repeated string a = 1;               |
            proto3 | int32 a = 1;                  | sint32 a = 1;                        | FIELD_SCALAR_KIND_CHANGED
            proto3 | float a = 1;                  | fixed32 a = 1;                       | FIELD_SCALAR_KIND_CHANGED
            proto3 | bytes a = 1;                  | A a = 1;                             | FIELD_KIND_CHANGED
            proto3 | A a = 1;                      | B a = 1;                             | FIELD_NAMED_TYPE_CHANGED
            proto3 | map<int32, A> a = 1;          | map<int64, A> b = 1;                 |
            proto3 | map<int32, A> a = 1;          | map<string, A> a = 1;                | FIELD_SCALAR_KIND_CHANGED
            proto3 | map<int32, A> a = 1;          | map<int32, B> a = 1;                 | FIELD_NAMED_TYPE_CHANGED
            proto3 | map<int32, A> a = 1;          | repeated A a = 1;                    | FIELD_KIND_CHANGED
            proto3 | map<int32, A> a = 1;          | enum F { G = 0; }                    |
            proto3 | optional int32 a = 1;         | repeated int32 a = 1;                | FIELD_NUMERIC_LABEL_CHANGED
            proto3 | optional int32 a = 1;         | int32 a = 1;                         |
            proto3 | message N {}                  | message O {}                         | MESSAGE_REMOVED
            proto3 | int32 a = 1;                  | oneof o { int32 a = 1; A b = 2; }    |
            proto3 | int32 a = 1; A b = 2;         | oneof o { int32 a = 1; A b = 2; }    | MULTIPLE_FIELDS_MOVED_TO_ONEOF
            proto3 | E a = 1; oneof o { A b = 2; } | oneof o { E a = 1; A b = 2; }        | FIELD_MOVED_TO_EXISTING_ONEOF
            proto3 | oneof o { E a = 1; A b = 2; } | oneof o { E a = 1; }                 | ONEOF_FIELD_REMOVED
            proto3 | oneof o { E a = 1; A b = 2; } | E a = 1;                             |
            proto3 | oneof o { E a = 1; }          | oneof p { string a = 1; }            | FIELD_SCALAR_KIND_CHANGED
            proto2 | optional A a = 1;             | required A b = 2;                    | REQUIRED_FIELD_ADDED
            proto2 | required A a = 1;             | optional A b = 2;                    | REQUIRED_FIELD_REMOVED
            proto2 | optional group G = 1 {}       | reserved 1;                          |
            proto2 | optional group G = 1 {}       | optional G g = 1; message G {}       | FIELD_KIND_CHANGED
            2023   | A a = 1; | A a = 1 [features.message_encoding = DELIMITED];          | FIELD_KIND_CHANGED
            2023   | A a = 1; | int32 b = 2 [features.field_presence = LEGACY_REQUIRED];  | REQUIRED_FIELD_ADDED
            """)
    void eachRuleHasItsName(String syntax, String written, String read, String rule) {
        String file = (syntax.startsWith("proto") ? "syntax" : "edition") + " = \"" + syntax
                + "\"; message M { %s } message A {} message B {} enum E { Z = 0; }";
        assertThat(reasons(file.formatted(read), file.formatted(written)))
                .extracting(Incompatibility::rule)
                .isEqualTo(rule == null ? List.of() : List.of(rule));
    }

    @Test
    void aPackageAndTheOrderOfMessagesMayChange() {
        assertThat(reasons(
                        PROTO3 + "package b; message B {} message A { B b = 1; }",
                        PROTO3 + "package a; message A { B b = 1; } message B {}"))
                .isEmpty();
    }

    @Test
    void aRefusalNamesThePathTheMessageAndTheNumberInAnImportedFileToo() {
        String order = PROTO3 + "import \"line.proto\"; message Order { repeated shop.Line lines = 1; }";
        String line = PROTO3 + "package shop; message Line { Line part = 1; %s price = 7; }";
        ProtobufDocument writer = ProtobufDocument.parse(order, Map.of("line.proto", line.formatted("int64")));
        ProtobufDocument reader = ProtobufDocument.parse(order, Map.of("line.proto", line.formatted("double")));

        assertThat(reader.cannotRead(writer, Strictness.STRICT, null))
                .singleElement()
                .hasToString("$.lines[*].price: field 7 of message shop.Line is written as int64 and read as double"
                        + " (FIELD_SCALAR_KIND_CHANGED)");
    }

    @Test
    void aLongChainOfMessagesIsFollowedToItsEnd() {
        String chain = IntStream.range(0, 5_000)
                .mapToObj(i -> "message M" + i + " { M" + (i + 1) + " a = 1; M" + (i + 1) + " b = 2; }")
                .collect(Collectors.joining("\n", PROTO3, "message M5000 { %s last = 1; }"));
        assertThat(reasons(chain.formatted("string"), chain.formatted("bool")))
                .singleElement()
                .satisfies(reason -> assertThat(reason.toString())
                        .contains("field 1 of message M5000")
                        .hasSizeLessThan(1_000));
    }

    @Test
    void verdictsAgreeWithBufExactlyWhereConfluentsRulesDo(@TempDir Path folder) throws Exception {
        Programs.path("buf");
        List<GeneratedPair> pairs = IntStream.range(0, Integer.getInteger("tidemark.protobuf.pairs", 300))
                .mapToObj(GeneratedPair::of)
                .toList();
        Path before = Files.createDirectory(folder.resolve("before"));
        Path after = Files.createDirectory(folder.resolve("after"));
        Files.writeString(after.resolve("buf.yaml"), "version: v2\nbreaking:\n  use: [WIRE]\n");
        for (int i = 0; i < pairs.size(); i++) {
            Files.writeString(before.resolve("p" + i + ".proto"), pairs.get(i).before());
            Files.writeString(after.resolve("p" + i + ".proto"), pairs.get(i).after());
        }
        String printed = Programs.run(
                "buf", folder, 100, List.of("breaking", "after", "--against", "before", "--error-format", "json"));
        assertThat(printed).doesNotContain("\"COMPILE\"");
        Set<Integer> refusedByBuf = Pattern.compile("p(\\d+)\\.proto")
                .matcher(printed)
                .results()
                .map(found -> Integer.parseInt(found.group(1)))
                .collect(Collectors.toSet());

        List<String> outcomes = new ArrayList<>();
        for (int i = 0; i < pairs.size(); i++) {
            GeneratedPair pair = pairs.get(i);
            boolean refused = !reasons(pair.after(), pair.before()).isEmpty();
            assertThat(refused != refusedByBuf.contains(i))
                    .as("refused: %s, %s", refused, pair)
                    .isEqualTo(pair.disputed());
            outcomes.add(pair.disputed() ? "disputed" : refused ? "refused" : "accepted");
        }
        assertThat(outcomes.stream().collect(Collectors.groupingBy(outcome -> outcome, Collectors.counting())))
                .hasSize(3)
                .allSatisfy((outcome, count) -> assertThat(count).isGreaterThan(pairs.size() / 20));
    }

    private static List<Incompatibility> reasons(String reader, String writer) {
        return ProtobufDocument.parse(reader, Map.of())
                .cannotRead(ProtobufDocument.parse(writer, Map.of()), Strictness.STRICT, null);
    }
}
