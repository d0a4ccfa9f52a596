package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code upcast} and {@code draft-chain} on files. */
class UpcastCommandsTest {
    static final Path CHAIN = Run.ROOT.resolve("examples/orders/chain.json");

    @TempDir
    Path folder;

    static String json(String text) {
        return text.replace('\'', '"');
    }

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), json(text));
    }

    @Test
    void theExampleComesOutAtOneVersion() {
        Run run = Run.of("upcast", "--chain", CHAIN, "--to", 3, CHAIN.resolveSibling("mixed.ndjson"));
        assertThat(run.result()).isEqualTo(json("""
                {'v':3,'id':1,'address':{'city':'Oslo'},'total':19.90,'gift':false}
                {'v':3,'id':2,'address':{'city':'Lima'},'total':5.00,'gift':false}
                {'v':3,'id':3,'address':{'city':'Pune'},'gift':true,'total':120.00}
                """));
        assertThat(run.err())
                .contains("step 1 to 2 loses data: remove $.fax")
                .endsWith("3 records at version 3, 0 rejected\n");
    }

    @Test
    void everyFormOfInputGivesOneRecordALine() throws IOException {
        file("1.json", "\uFEFF[\r\n  {\r\n 'v': 1, 'n': [1,\r\n 2], 'fax': 'a b'},\r\n {'v': 2,\r\n 's': 'a \\' b'}]");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("2.gz")))) {
            out.write(json("{'v':1,'n':3}{'v':2,'n':4}").getBytes(UTF_8));
        }
        assertThat(Run.of("upcast", "--chain", CHAIN, "--to", 2, folder).result())
                .isEqualTo(json("{'v':2,'n':[1,2]}\n{'v':2,'s':'a \\' b'}\n{'v':2,'n':3}\n{'v':2,'n':4}\n"));

        Path wide = Files.writeString(folder.resolve("3.json"), json("{'all':[{'v':1,'n':'é'}]}"), UTF_16);
        assertThat(Run.of("upcast", "--chain", CHAIN, "--to", 2, "--encoding", "UTF-16", "--records", "$.all", wide)
                        .result())
                .isEqualTo(json("{'v':2,'n':'é'}\n"));
    }

    @Test
    void everyRejectIsReportedWithItsPlaceAndKeptAsItCame() throws IOException {
        String bad = "{'v':9}\n{'v':2,'city':'A','address':5}\n42\n" + "{'v':1,,}\n".repeat(4) + "{'v':1,,'long':'"
                + "x".repeat(400_000) + "'}\n";
        file("in.ndjson", "{'v':3}\n" + bad + "{'v':3,'last':true}\n");
        Path rejects = folder.resolve("rejects.ndjson");

        Run run = Run.of("upcast", "--chain", CHAIN, "--to", 3, "--rejects", rejects, folder);

        assertThat(run.exit()).isEqualTo(1);
        assertThat(run.out()).isEqualTo(json("{'v':3}\n{'v':3,'last':true}\n"));
        assertThat(Files.readString(rejects)).isEqualTo(json(bad));
        assertThat(run.err())
                .contains("line 2: it is version 9", "line 3: step 2 to 3, move $.city", "line 9: malformed")
                .endsWith("2 records at version 3, 8 rejected\n");
    }

    @Test
    void earlierRejectsStayUntilARunHasReachedItsEnd() throws IOException {
        Path rejects = file("rejects.ndjson", "{'v':8}\n");
        Path input = file("in.ndjson", "{'v':9}\n");
        Map<Object, Integer> exitCodes = Map.of(folder.resolve("absent"), 3, folder, 2, rejects.toUri(), 2);
        exitCodes.forEach((source, exit) -> {
            Run run = Run.of("upcast", "--chain", CHAIN, "--to", 3, "--rejects", rejects, source);
            assertThat(run.exit()).as(run.err()).isEqualTo(exit);
            assertThat(rejects).hasContent(json("{'v':8}"));
        });

        Run.of("upcast", "--chain", CHAIN, "--to", 3, "--rejects", rejects, input);
        assertThat(rejects).hasContent(json("{'v':9}"));
        Run.of("upcast", "--chain", CHAIN, "--to", 3, "--rejects", rejects, file("in.ndjson", "{'v':3}"));
        assertThat(rejects).isEmptyFile();
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("in.ndjson", "rejects.ndjson");
    }

    @Test
    void wrongCallsTouchNothing() throws IOException {
        Path input = file("in.ndjson", "{'v':1}\n");
        assertThat(Run.of("upcast", "--chain", CHAIN, "--to", 3, "--rejects", input, input)
                        .exit())
                .isEqualTo(2);
        assertThat(input).hasContent(json("{'v':1}"));
        assertThat(Run.of("upcast", "--chain", CHAIN, "--to", 4, input))
                .extracting(Run::exit, Run::err)
                .containsExactly(2, "error: The chain of orders has no version 4; it has versions 1 to 3\n");
        assertThat(Run.of("upcast", "--chain", input, "--to", 1, input).exit()).isEqualTo(2);
        Run stray = Run.of("upcast", "--chain", CHAIN, "--to", 1, "--schema", "7=" + input, input);
        assertThat(stray.exit()).isEqualTo(2);
        assertThat(stray.err()).contains("A schema is given for version 7, and the chain has versions 1 to 3");
        assertThat(Run.of("upcast", "--to", 1, input).err()).contains("Give --chain");
        assertThat(Run.of("upcast", "--chain", CHAIN, "--to", 1, folder.resolve("absent"))
                        .exit())
                .isEqualTo(3);
    }

    @Test
    void aDraftRunsAndSchemasSettleAnAmbiguousShape() throws IOException {
        Path one = file("one.ndjson", "{'tag':'a'}\n");
        Path two = file("two.json", "{'type':'object','required':['tag'],'properties':{'tag':{'type':'array'}}}");
        Path chain = file("chain.json", Run.of("draft-chain", one, two).result());
        Path mixed = file("mixed.ndjson", "{'tag':'a'}\n{'tag':['b']}\n");

        assertThat(Run.of("upcast", "--chain", chain, "--to", 2, mixed).err())
                .contains("line 2: it does not say its version, and its shape is ambiguous");
        assertThat(Run.of("upcast", "--chain", chain, "--to", 2, "--schema", "1=" + one, "--schema", "2=" + two, mixed)
                        .result())
                .isEqualTo(json("{'tag':['a']}\n{'tag':['b']}\n"));
    }

    @Test
    void aDraftOfAvroSchemasMarksTheRename() throws IOException {
        String schema = "{'type':'record','name':'R','fields':[{'name':'%s','type':'string'}]}";
        Run run = Run.of(
                "draft-chain",
                "--from",
                4,
                file("a.avsc", schema.formatted("user_name")),
                file("b.avsc", schema.formatted("userName")));
        assertThat(run.result())
                .contains(json("'from':4,'to':5"))
                .contains(json("{'op':'move','path':'$.user_name','to':'$.userName','review':'likely a rename"));
        assertThat(run.err()).endsWith("1 operation to review; the step gives NEW's schema\n");
    }
}
