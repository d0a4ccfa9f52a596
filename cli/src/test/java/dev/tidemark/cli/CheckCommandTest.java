package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;

/** {@code check}, and contracts wherever else data is read. */
class CheckCommandTest {
    private static final String CLOSED = """
            {'type':'object','required':['id'],'additionalProperties':false,'description':'${env:NOT_SET}',
             'properties':{'id':{'type':'integer','not':{'const':0}},'kind':{'type':'string'}}}""";

    @TempDir
    Path folder;

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text.replace('\'', '"'));
    }

    @Test
    void anExportedContractPassesOnItsDataAndNamesTheLineOfOneChangedRecord() throws IOException {
        Path shop = Run.ROOT.resolve("examples/shop/2-spring-sale.ndjson");
        Path contract = file(
                "shop.json", Run.of("infer", "--format", "json-schema", shop).result());
        Path changed = file("new.ndjson", Files.readString(shop).replaceFirst("\n\\{\"order\"", "\n{\"orderId\""));

        assertThat(Run.of("check", "--contract", contract, shop).result()).isEmpty();
        assertThat(Run.of("check", "--contract", contract, changed))
                .extracting(Run::exit, Run::out)
                .containsExactly(1, "$.order: required, but missing (1 record: " + changed + ", line 2)\n");
    }

    @Test
    void countsAndWitnessesDoNotDependOnTheThreads() throws IOException {
        StringBuilder records = new StringBuilder();
        for (int line = 1; line <= 200_000; line++) {
            String id = line % 1000 == 0 ? "'id':'7'," : line > 190_000 && line % 2 == 1 ? "" : "'id':7,";
            records.append('{')
                    .append(id)
                    .append("'kind':'")
                    .append("k".repeat(100))
                    .append("'}\n");
        }
        Path data = file("big.ndjson", records.toString());

        for (int threads : new int[] {1, 4}) {
            assertThat(Run.of("check", "--contract", file("c.json", CLOSED), "--threads", threads, data)
                            .out())
                    .isEqualTo("""
                            $.id: expected integer, found string (200 records, first %1$s, line 1000)
                            $.id: required, but missing (5000 records, first %1$s, line 190001)
                            """.formatted(data));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--threads=1", "--validate"})
    void aContractForArraysIsHeldAgainstEachArray(String flag) throws IOException {
        Path contract = file("c.json", "{'type':'array','items':{'type':'object','required':['id']}}");
        Path good = file("good.ndjson", "[{'id':'a'},{'id':'b'}]\n[{'id':'c'}]\n");
        Path bad = file("bad.ndjson", "[{'id':'a'}]\n[{'id':'b'},{}]\n{'id':'c'}\n");

        assertThat(Run.of("check", "--contract", contract, flag, good).result()).isEmpty();
        assertThat(Run.of("check", "--contract", contract, flag, bad).out().lines())
                .containsExactlyInAnyOrder(
                        "$[*].id: required, but missing (1 record: " + bad + ", line 2)",
                        "$: expected array, found object (1 record: " + bad + ", line 3)");
    }

    @Test
    void whatAContractSaysOfAWholeArrayIsChecked() throws IOException {
        Path contract = file("c.json", "{'type':'array','minItems':2}");
        Path data = file("d.ndjson", "[{'id':1},{'id':2}]\n[{'id':3}]\n");

        assertThat(Run.of("check", "--contract", contract, "--validate", data).out())
                .contains("minItems", "line 2")
                .hasLineCount(1);
    }

    @Test
    void patternsAreThoseOfJavaScript() throws IOException {
        Path contract = file("c.json", "{'properties':{'name':{'pattern':'^[^[]+$'}}}");
        Path data = file("d.ndjson", "{'name':'plain'}\n{'name':'a[0]'}\n");

        assertThat(Run.of("check", "--contract", contract, "--validate", data))
                .extracting(Run::exit, Run::out)
                .containsExactly(1, "$.name: breaks pattern \"^[^[]+$\" (1 record: " + data + ", line 2)\n");
    }

    @Test
    void otherKeywordsAreNamedUntilTheValidatorChecksThem() throws IOException {
        Path contract = file("c.json", CLOSED);
        Path data = file("d.ndjson", "{'id':1}\n{'id':0}\n");

        Run quick = Run.of("check", "--contract", contract, "--format", "json", data);
        Run full = Run.of("check", "--contract", contract, "--format", "json", "--validate", data);

        assertThat(quick.err()).contains("unchecked without --validate: not (line 2)");
        assertThat(quick.result()).contains("\"unchecked\":[{\"keyword\":\"not\",\"line\":2}]");
        JsonNode report = new ObjectMapper().readTree(full.out());
        assertThat(full.exit()).isEqualTo(1);
        assertThat(report.get("unchecked")).isEmpty();
        assertThat(report.at("/violations/0/rule").asText()).isEqualTo("not");
        assertThat(report.at("/violations/0/records").asInt()).isEqualTo(1);
        assertThat(report.at("/violations/0/witness/line").asInt()).isEqualTo(2);
    }

    @Test
    void theJunitReportIsWellFormedWhateverTheKeys() throws Exception {
        Path data = file("d.ndjson", "{'id':1,'<a&\\u0000\\ud800\\uffff]]>':1}\nnot json\n");

        Run run = Run.of("check", "--contract", file("c.json", CLOSED), "--format", "junit", "--strict", data);

        Document report = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(run.out().getBytes(UTF_8)));
        assertThat(run.exit()).isEqualTo(1);
        assertThat(report.getElementsByTagName("failure").getLength()).isEqualTo(2);
        assertThat(report.getElementsByTagName("failure").item(0).getTextContent())
                .startsWith("$[\"<a&\\u0000\\ud800\\uffff]]>\"]: not allowed");
    }

    @Test
    void aWrongContractIsAWrongCallAndNoDataIsNoPass() throws IOException {
        Path empty = file("empty.ndjson", "");
        Run missing = Run.of("check", "--contract", folder.resolve("none.json"), empty);
        Run remote = Run.of("check", "--contract", file("r.json", "{\n'$ref':'other.json'}"), empty);

        assertThat(missing.err()).contains("none.json: there is no such file");
        assertThat(remote.err()).contains("r.json", "line 2", "never fetched");
        assertThat(new int[] {missing.exit(), remote.exit()}).containsOnly(2);
        assertThat(Run.of("check", "--contract", file("c.json", "true"), empty).exit())
                .isEqualTo(3);
    }

    @Test
    void watchKeepsViolatorsOutOfTheTopicsOfASplit() throws IOException {
        Path data = file("d.ndjson", "{'id':1,'kind':'a'}\n{\n'id':'2',\n'kind':'a'}\n{'id':3,'kind':'b','more':1}\n");
        Path store = folder.resolve("store");
        Path config = Files.writeString(folder.resolve("watch.properties"), "contracts.keep.out=true");

        Run.of(
                "watch",
                "--once",
                "--store",
                store,
                "--config",
                config,
                "--split-by",
                "$.kind",
                "--set",
                "contract.d=" + file("c.json", CLOSED),
                "--set",
                "contract.d.b=" + file("open.json", "{}"),
                data);

        assertThat(Run.of("show", "d.a", "--store", store, "--format", "paths").result())
                .contains("$.id\tinteger\trequired\tinteger=1\n");
        assertThat(Run.of("show", "d.b", "--store", store).result()).contains("more");
    }
}
