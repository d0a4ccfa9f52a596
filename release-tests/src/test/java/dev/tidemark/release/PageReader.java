package dev.tidemark.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.tidemark.testkit.Python;
import dev.tidemark.testkit.internal.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Does what a page says, block by block, in one checkout. A block of any other kind than these fails:
 *
 * <ul>
 *   <li>{@code sh}: each command must succeed, but {@code diff} and {@code check} may report a finding.
 *   <li>{@code java}: statements, or a class with a main method.
 *   <li>{@code text}, or no language: the {@link ShownOutput} of the block before, with or without standard error.
 *   <li>{@code xml}: the Tidemark artifacts that it names must exist.
 *   <li>{@code LANGUAGE file=NAME}: is saved under that name.
 * </ul>
 *
 * <p>Port 9092 becomes a real broker's, whose topics hold orders, and port 8081 a free one. A command that serves is
 * stopped once it listens, or with {@code &} at the end, and {@code demo} once it has played its past. Any other
 * {@code watch} gets {@code --once}. And Maven's own build, which is what runs this, is not run again: its results are
 * copied. {@code duckdb} is looked for beside the Python of the tests too, and without it its command is skipped.
 */
final class PageReader implements AutoCloseable {
    private static final Pattern COMMAND = Pattern.compile("(?s)[^\n]*<<-?'?(\\w+)'?[^\n]*\n.*?\n\\1\n|[^\n]+");
    private static final Pattern COMMENT = Pattern.compile("^((?:[^'\"#]++|'[^']*+'|\"[^\"]*+\"|(?<=\\S)#)*+)#.*$");
    private static final Pattern WHOLE_BUILD =
            Pattern.compile("mvn( -[qB]| -D\\S+)* (verify|package|install)( -[qB]| -D\\S+)*");
    private static final Pattern TOPIC = Pattern.compile("(?:--topic[ =]|\"topics\", \")([\\w.-]+)");
    private static final Pattern OTHER_HOST = Pattern.compile("\\w://(?!localhost|127\\.0\\.0\\.1)|git@");
    private static final Pattern ARTIFACT = Pattern.compile(
            "<groupId>dev\\.tidemark</groupId>\\s*<artifactId>(.*?)</artifactId>\\s*(?:<version>(.*?)</version>)?");

    private final Path checkout;
    private final LocalRepository repository = new LocalRepository();
    private final Shell shell;
    private final Path state = Files.createFile(Release.folder("shell").resolve("state"));
    private final int port = Ports.free();
    private final Set<String> topics = new HashSet<>();
    private final List<Started> servers = new ArrayList<>();
    private final List<Outcome> printed = new ArrayList<>();
    private boolean skipped;

    PageReader(Path checkout) throws IOException {
        this.checkout = checkout;
        this.shell = repository
                .shellIn(checkout)
                .with("TIDEMARK_CACHE", Release.folder("cache"))
                .with("NO_PROXY", "localhost,127.0.0.1");
    }

    void follow(Block block) throws IOException {
        if (block.language().isEmpty() || block.info().equals("text")) {
            assumeFalse(skipped, "The block before was skipped");
            compare(block.text());
            return;
        }
        printed.clear();
        skipped = false;
        if (block.info().contains(" file=")) {
            Files.writeString(checkout.resolve(block.info().replaceFirst(".* file=", "")), local(block.text()));
            return;
        }
        switch (block.info()) {
            case "sh" -> runCommands(local(block.text()));
            case "java" -> printed.add(JavaExample.run(local(block.text()), shell));
            case "xml" -> checkArtifacts(block.text());
            default -> throw new AssertionError("This test cannot run a block of " + block.info());
        }
    }

    private String local(String text) throws IOException {
        assertThat(text).as("This test reaches no other host").doesNotContainPattern(OTHER_HOST);
        for (Matcher topic = TOPIC.matcher(text); topic.find(); ) {
            if (topics.add(topic.group(1))) {
                Broker.sendOrders(topic.group(1));
            }
        }
        return Pattern.compile("localhost:9092|\\b8081\\b")
                .matcher(text)
                .replaceAll(found -> found.group().equals("8081") ? String.valueOf(port) : Broker.address());
    }

    private void compare(String shown) {
        assertThat(printed).as("Output must follow a block that ran").isNotEmpty();
        String out = printed.stream().map(Outcome::out).collect(Collectors.joining());
        String all = printed.stream().map(each -> each.out() + each.err()).collect(Collectors.joining());
        String local = shown.replaceAll("\\b8081\\b", String.valueOf(port));
        assertThat(ShownOutput.matches(local, out) || ShownOutput.matches(local, all))
                .withFailMessage("The page shows:%n%s%nbut this was printed:%n%s", shown, all)
                .isTrue();
    }

    private void runCommands(String script) throws IOException {
        for (Matcher found = COMMAND.matcher(script.replace("\\\n", " ")); found.find(); ) {
            String command = COMMENT.matcher(found.group()).replaceFirst("$1").strip();
            if (WHOLE_BUILD.matcher(command).matches()) {
                copyBuild(command);
            } else if (calls(command, "serve|demo|watch .*--port")) {
                serve(command);
            } else if (command.startsWith("duckdb ")) {
                runDuckDb(command);
            } else if (!command.isEmpty()) {
                runToEnd(
                        calls(command, "watch(?!.*--once)")
                                ? command.replaceFirst(" watch", " watch --once")
                                : command);
            }
        }
    }

    private void runDuckDb(String command) throws IOException {
        String path = Python.program()
                .map(python -> "PATH=\"$PATH:" + python.getParent() + "\" ")
                .orElse("");
        skipped = shell.run("bash", "-c", path + "command -v duckdb").exit() != 0;
        assumeFalse(skipped, "needs duckdb on the PATH");
        runToEnd(path + command);
    }

    private static boolean calls(String command, String subcommand) {
        return Pattern.compile("tidemark (" + subcommand + ")\\b(?!.*--help)")
                .matcher(command)
                .find();
    }

    /** The folder and the variables carry over from one command to the next. */
    private void runToEnd(String command) throws IOException {
        String script = "source \"$0\"; set -a -o pipefail\n" + command
                + "\ncode=$?; { export -p; printf 'cd %q\\n' \"$PWD\"; } >\"$0\"; exit $code";
        Outcome outcome = shell.run("bash", "-c", script, state);
        boolean finding = outcome.exit() == 1
                && calls(command, "diff|check")
                && !outcome.out().isEmpty();
        printed.add(finding ? outcome : outcome.succeeded());
    }

    private void serve(String command) throws IOException {
        String call = command.replaceFirst("\\s*&$", "");
        call = call.contains("--port") ? call : call.replaceFirst(" (serve|demo)", "$0 --port " + port);
        assertThat(call).as("This test serves on port 8081 alone").contains(String.valueOf(port));
        Started server = shell.start("bash", "-c", "source \"$0\"; exec env " + call, state);
        servers.add(server);
        server.awaitPort(port);
        if (calls(command, "demo")) {
            server.awaitOutput("Ctrl-C stops");
            printed.add(server.stop().succeeded());
        } else if (!command.endsWith("&")) {
            // Its own handler may not be in place yet, and then it ends as SIGTERM ends any program.
            assertThat(server.stop())
                    .satisfies(stopped ->
                            assertThat(stopped.exit()).as(stopped.err()).isIn(0, 143));
        }
    }

    private void copyBuild(String command) throws IOException {
        Path copy = checkout.resolve(Release.ROOT.relativize(Release.ARCHIVE));
        Files.createDirectories(copy.getParent());
        Files.copy(Release.ARCHIVE, copy, StandardCopyOption.REPLACE_EXISTING);
        if (command.contains(" install")) {
            repository.install();
        }
    }

    private static void checkArtifacts(String xml) throws IOException {
        List<String> artifacts = new ArrayList<>(Release.modules());
        artifacts.add("bom");
        assertThat(ARTIFACT.matcher(xml).results().toList()).isNotEmpty().allSatisfy(named -> {
            assertThat(named.group(1)).isIn(artifacts);
            assertThat(named.group(2)).isIn(null, Release.VERSION);
        });
    }

    @Override
    public void close() {
        servers.forEach(Started::close);
    }
}
