package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.note.Note;
import dev.tidemark.note.TopicNotes;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.testkit.GlueServer;
import dev.tidemark.testkit.internal.HiveServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code plan} and the table publishers from the command line: against a real metastore, an emulator of Glue, and none. */
@Timeout(300)
class PlanCommandTest {
    @TempDir
    Path folder;

    @Test
    void aPlanIsPrintedAppliedAndThenEmpty() throws IOException {
        Path data = Files.createDirectories(folder.resolve("pages/day=1"));
        try (HiveServer hive = HiveServer.start()) {
            Path config = Files.write(
                    folder.resolve("hive.properties"),
                    List.of(
                            "store.file.dir=" + folder.resolve("store"),
                            "publisher.hive.url=" + hive.metastoreUri(),
                            "publisher.hive.location=file:" + folder + "/{topic}",
                            "publisher.hive.partitions=day"));
            Function<List<Object>, Run> tidemark = args -> Run.of(
                    Stream.concat(args.stream(), Stream.of("--config", config)).toArray());
            List<Object> watch = List.of("watch", "--once", data.getParent());

            Files.writeString(data.resolve("1.json"), "{\"page\":{\"id\":1}}\n");
            tidemark.apply(watch).result();
            assertThat(tidemark.apply(List.of("plan", "pages")).result())
                    .contains("CREATE EXTERNAL TABLE", "PARTITION (`day`='1')");
            tidemark.apply(List.of("plan", "pages", "--apply")).result();
            assertThat(tidemark.apply(List.of("plan", "pages")).result()).isEmpty();

            Files.writeString(data.resolve("2.json"), "{\"page\":{\"id\":1},\"ok\":true}\n");
            tidemark.apply(List.of("watch", "--once", data.getParent(), "--set", "publisher.type=HIVE"))
                    .result();
            assertThat(tidemark.apply(List.of("plan", "pages")).result()).isEmpty();

            for (Note note : List.of(new Note("Whether it loaded", List.of(), List.of()), Note.NONE)) {
                try (SchemaStore store = SchemaStore.open(Settings.of(
                        Map.of("store.file.dir", folder.resolve("store").toString())))) {
                    TopicNotes.of(store, "pages").put(SchemaPath.parse("$.ok"), note);
                }
                assertThat(tidemark.apply(List.of("plan", "pages")).result())
                        .contains("`ok` BOOLEAN COMMENT '" + note.description() + "'");
                tidemark.apply(List.of("watch", "--once", data.getParent(), "--set", "publisher.type=HIVE"))
                        .result();
                assertThat(tidemark.apply(List.of("plan", "pages")).result()).isEmpty();
            }

            Files.writeString(data.resolve("3.json"), "{\"page\":\"text\",\"more\":1}\n");
            tidemark.apply(watch).result();
            Run refused = tidemark.apply(List.of("plan", "pages", "--apply"));
            assertThat(refused.exit()).isEqualTo(1);
            assertThat(refused.out()).contains("ADD COLUMNS", "`more`");
            assertThat(refused.err()).contains("$.page");
        }
    }

    /** Stores a version of {@code pages} for each record, and returns what runs {@code plan pages} on that store. */
    private Function<String, Run> planOf(String... records) throws IOException {
        Path data = Files.createDirectories(folder.resolve("pages"));
        Path store = folder.resolve("store");
        for (int i = 0; i < records.length; i++) {
            Files.writeString(data.resolve(i + ".json"), records[i] + "\n");
            Run.of("watch", "--once", data, "--store", store).result();
        }
        return flags -> Run.of(Stream.concat(Stream.of("plan", "pages", "--store", store), Stream.of(flags.split(" ")))
                .toArray());
    }

    @Test
    void betweenVersionsItNeedsNoCatalog() throws IOException {
        Function<String, Run> plan = planOf(
                "{\"id\":1,\"p\":{\"a\":1}}",
                "{\"id\":1,\"User-Id\":2}",
                "{\"id\":1.5,\"p\":\"text\"}",
                "{\"p\":{\"b\":1}}");

        assertThat(plan.apply("--from 1 --to 2").result()).endsWith("ADD COLUMNS (\n  `user-id` BIGINT\n);\n");
        assertThat(plan.apply("--from 1 --to 2 --engine athena --table web.p").result())
                .isEqualTo("""
                ALTER TABLE `web`.`p` SET TBLPROPERTIES ('mapping.user_id'='User-Id');
                ALTER TABLE `web`.`p` ADD COLUMNS (
                  `user_id` BIGINT
                );
                """);
        assertThat(plan.apply("--from 1 --to 2 --engine spark --table web.p").result())
                .isEqualTo("ALTER TABLE `spark_catalog`.`web`.`p` ADD COLUMNS (\n  `User-Id` BIGINT\n);\n");
        assertThat(plan.apply("--from 0 --to 2 --engine athena --location s3a://lake/p")
                        .result())
                .contains("'case.insensitive'='false', 'mapping.user_id'='User-Id'", "LOCATION 's3://lake/p/'");
        assertThat(plan.apply("--from 2 --to 2").err()).contains("Nothing to change");

        Run refused = plan.apply("--from 2 --to 3");
        assertThat(refused.exit()).isEqualTo(1);
        assertThat(refused.out()).contains("`id` DOUBLE");
        assertThat(refused.err()).contains("refused: $.p").doesNotContain("followed every version");
        assertThat(plan.apply("--from 3").err()).contains("followed every version since 1");

        Map.of(
                        "--from 9", "it has versions 1 to 4",
                        "--from 3 --to 2", "comes after",
                        "--from 1 --apply", "does not go with --from",
                        "--engine spark", "needs --from")
                .forEach((flags, words) -> {
                    Run wrong = plan.apply(flags);
                    assertThat(wrong.exit()).isEqualTo(ExitCode.WRONG_CALL);
                    assertThat(wrong.err()).contains(words);
                });
    }

    @Test
    void againstGlueItIsPrintedForAthenaAppliedAndThenEmpty() throws IOException {
        GlueServer.shared().setSystemProperties();
        Function<String, Run> plan = planOf("{\"id\":1}", "{\"id\":1.5}");
        String glue = "--set publisher.type=GLUE --table plans.pages --location s3://lake/pages";

        assertThat(plan.apply(glue + " --to 1 --apply").result())
                .contains("CREATE DATABASE", "org.openx.data.jsonserde.JsonSerDe");
        assertThat(plan.apply(glue + " --apply").result())
                .isEqualTo("ALTER TABLE `plans`.`pages` CHANGE COLUMN `id` `id` DOUBLE;\n");
        assertThat(plan.apply(glue).result()).isEmpty();
    }

    @Test
    void aCrawledTableIsPlannedInItsOwnFormat() throws IOException {
        Path data = Files.createDirectories(folder.resolve("lake/zips"));
        Path store = folder.resolve("store");
        Files.writeString(data.resolve("a.csv"), "zip;people\n00501;12\n");
        Run.of("crawl", data.getParent(), "--store", store).result();
        Run.of("watch", "--once", data, "--topic", "watched", "--store", store).result();
        Files.writeString(data.resolve("b.csv"), "zip;people;area\n00502;13;1.5\n");
        Run.of("crawl", data.getParent(), "--store", store).result();

        Map.of("hive", "'field.delim'='\\u003b'", "athena", "'skip.header.line.count'='1'", "spark", "USING `csv`")
                .forEach((engine, clause) -> {
                    assertThat(Run.of("plan", "zips", "--store", store, "--engine", engine, "--from", 0, "--to", 1)
                                    .result())
                            .contains("`zip` STRING,\n  `people` BIGINT\n)", clause);
                    assertThat(Run.of("plan", "zips", "--store", store, "--engine", engine, "--from", 1)
                                    .result())
                            .endsWith("ADD COLUMNS (\n  `area` DOUBLE\n);\n");
                });
        Run unknown = Run.of("plan", "watched", "--store", store, "--from", 0);
        assertThat(unknown.out()).isEmpty();
        assertThat(unknown.err()).contains("crawl their folder");
    }

    @Test
    void aTableOfCsvIsExportedWithItsLayoutOrNotAtAll() throws IOException {
        Path data = Files.createDirectories(folder.resolve("lake/zips"));
        Path store = folder.resolve("store");
        Files.writeString(data.resolve("a.csv"), "zip;unused;people\n00501;;12\n");
        Run.of("crawl", data.getParent(), "--store", store).result();
        Files.writeString(data.resolve("b.csv"), "zip;unused;people;area\n00502;;13;1.5\n");
        Run.of("crawl", data.getParent(), "--store", store).result();
        Run.of("watch", "--once", data, "--topic", "watched", "--store", store).result();

        String columns = "`zip` STRING,\n  `unused` STRING,\n  `people` BIGINT";
        String shown =
                Run.of("show", "zips", "--store", store, "--format", "hive").result();
        assertThat(shown)
                .contains(columns + ",\n  `area` DOUBLE\n)", "LazySimpleSerDe", "'skip.header.line.count'='1'")
                .isEqualTo(Run.of("infer", data, "--format", "hive", "--location", "file:" + data)
                        .result());
        assertThat(Run.of("show", "zips", "--store", store, "--format", "hive", "--version", 1)
                        .result())
                .contains(columns + "\n)");

        Files.writeString(data.resolve("c.csv"), "people,zip\n14,00503\n");
        Map.of(
                        Run.of("infer", data, "--format", "hive"), "No one table reads these files",
                        Run.of("show", "watched", "--store", store, "--format", "hive"), "crawl their folder")
                .forEach((run, reason) -> {
                    assertThat(run.exit()).isNotZero();
                    assertThat(run.out()).isEmpty();
                    assertThat(run.err()).contains(reason);
                });
    }
}
