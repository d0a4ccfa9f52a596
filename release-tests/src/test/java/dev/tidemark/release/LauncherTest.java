package dev.tidemark.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LauncherTest {
    @TempDir
    Path folder;

    @Test
    void itWorksThroughLinksAndPassesArgumentsAndExitCodes() throws IOException {
        Files.createSymbolicLink(folder.resolve("its bin"), Release.launcher().getParent());
        Path links = Files.createDirectory(folder.resolve("my links"));
        Files.createSymbolicLink(links.resolve("tm"), Path.of("../its bin/tidemark"));
        Shell shell = new Shell(folder).with("JAVA_HOME", "").with("LC_ALL", "C");
        // The shell spells the name, since this JVM's locale may not be able to.
        String script = "name=$(printf 'caf\\303\\251 * $x.json'); echo '{\"a\":1}' >\"$name\";"
                + " 'my links/tm' infer \"$name\"";

        assertThat(shell.run("sh", "-c", script).result()).isEqualTo("root\n |-- a: integer\n");
        assertThat(shell.run(links.resolve("tm"), "infer", "--no-such-flag").exit())
                .isEqualTo(2);
    }

    @Test
    void aLocaleThatIsPartlyMissingStillReadsEveryName() throws IOException {
        String script = "name=$(printf 'caf\\303\\251.json'); echo '{\"a\":1}' >\"$name\"; \"$0\" infer \"$name\"";
        // The second is spelt so that the launcher must ask the locale command.
        for (String installed : List.of("C.UTF-8", "C.UTF8")) {
            Shell shell = new Shell(folder)
                    .with("LC_ALL", "")
                    .with("LC_CTYPE", "")
                    .with("LANG", installed)
                    .with("LC_TIME", "xx_XX.UTF-8");

            assertThat(shell.run("sh", "-c", script, Release.launcher()).result())
                    .isEqualTo("root\n |-- a: integer\n");
        }
    }

    @Test
    void aFolderThatCannotWorkIsNamed() throws IOException {
        assertUnusable("copied", "Link to bin/tidemark");
        assertUnusable("12:00", "has a colon", "cli-1.0.0.jar");
        assertUnusable("unpacked twice", "several releases", "cli-1.0.0.jar", "cli-1.1.0.jar");
    }

    private void assertUnusable(String name, String reason, String... jars) throws IOException {
        Path home = folder.toRealPath().resolve(name);
        Path launcher = Files.createDirectories(home.resolve("bin")).resolve("tidemark");
        Files.copy(Release.launcher(), launcher);
        for (String jar : jars) {
            Files.createFile(Files.createDirectories(home.resolve("lib")).resolve(jar));
        }

        Outcome refused = new Shell(folder).run("sh", launcher, "--version");
        assertThat(refused.err()).contains(reason, home.toString());
        assertThat(refused.exit()).isEqualTo(3);
    }

    @Test
    void theSerialCollectorYieldsOnlyToAnother() throws IOException {
        for (String variable : List.of("JAVA_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")) {
            Shell shell = withJava("echo \"$@\"");

            assertThat(shell.with(variable, "-XX:+UseG1GC -Xmx1g").tidemark().result())
                    .doesNotContain("UseSerialGC");
            assertThat(shell.with(variable, "-XX:+UseCompressedOops -XX:+DisableExplicitGC")
                            .tidemark()
                            .result())
                    .contains("UseSerialGC");
        }
    }

    @Test
    void javaOptionsMayChooseAnotherCollector() throws IOException {
        assertThat(new Shell(folder)
                        .with("JAVA_OPTS", "-XX:+UseParallelGC -Xlog:gc:stdout")
                        .tidemark("--version")
                        .result())
                .contains("Using Parallel");
    }

    @Test
    void aMissingJavaIsNamed() throws IOException {
        assertRefused(new Shell(folder).with("JAVA_HOME", "").with("PATH", folder), "Put java on the PATH");
        assertRefused(new Shell(folder).with("JAVA_HOME", folder), "JAVA_HOME has no bin/java: " + folder);
        assertRefused(withJava("echo 'Unable to locate a Java Runtime.' >&2; exit 1"), "Unable to locate");
    }

    @Test
    void anOldJavaIsNamed() throws IOException {
        for (String version : List.of("1.8.0_402", "9", "11.0.22", "16-ea")) {
            assertRefused(withJava("echo 'openjdk version \"" + version + "\" 2024-01-16' >&2"), "java is " + version);
        }
    }

    private static void assertRefused(Shell shell, String reason) throws IOException {
        Outcome refused = shell.tidemark("--version");
        assertThat(refused.err())
                .startsWith("tidemark: Java 17 or later is needed")
                .contains(reason);
        assertThat(refused.exit()).isEqualTo(3);
    }

    @Test
    void aCacheThatCannotBeWrittenOnlyMattersToPrepare() throws IOException {
        Path cache = Files.createFile(folder.resolve("file")).resolve("cache");
        Shell shell = new Shell(folder).with("TIDEMARK_CACHE", cache);

        assertThat(shell.tidemark("--version").succeeded().err()).isEmpty();
        assertThat(shell.tidemark("--prepare").err()).contains(cache + " cannot be written");
    }

    @Test
    void firstStartsArchiveTheClassesForThatJavaAlone() throws IOException {
        // Java 17 archives no class from a path with a space.
        Path home = folder.toRealPath().resolve("tidemark");
        new Shell(folder).run("cp", "-R", Release.installation(), home).succeeded();
        Path launcher = home.resolve("bin/tidemark");
        Path cache = folder.resolve("my cache");
        Shell shell = withJava("exec '" + Shell.JAVA + "' \"$@\"")
                .with("TIDEMARK_CACHE", "")
                .with("XDG_CACHE_HOME", cache);
        Path java = folder.resolve("my jdk/bin/java");
        Path shared = Path.of(cache + "/tidemark" + home + java);

        List<Started> together = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            together.add(shell.start(launcher, "--version"));
        }
        for (Started started : together) {
            assertThat(started.finish().result()).startsWith("tidemark ");
        }
        Started.await("the archive of classes", () -> !Files.exists(shared.resolve("lock")));
        assertThat(Release.list(shared))
                .extracting(file -> file.getFileName().toString())
                .containsExactly(
                        Files.readString(home.resolve("lib/build-id")).strip(), "classes.jsa", "log", "picocli.jar");

        shell.with("JAVA_OPTS", "-Xlog:class+load:stdout");
        String loaded =
                shell.run(launcher, "infer", home.resolve("examples/shop")).result();
        assertThat(loaded).contains("dev.tidemark.cli.Main source: shared objects file");
        // A search for plug-ins would open every jar.
        assertThat(loaded).doesNotContain("dev.tidemark.settings.Plugins ");

        // Java is upgraded in place, while another start holds the lock.
        Files.createDirectory(shared.resolve("lock"));
        Files.setLastModifiedTime(java, FileTime.fromMillis(0));
        assertThat(shell.run(launcher, "--version").result()).contains("dev.tidemark.cli.Main source: file:");
    }

    private Shell withJava(String script) throws IOException {
        Path java = Files.createDirectories(folder.resolve("my jdk/bin")).resolve("java");
        Files.writeString(java, "#!/bin/sh\n" + script + "\n");
        Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
        return new Shell(folder).with("JAVA_HOME", folder.resolve("my jdk"));
    }
}
