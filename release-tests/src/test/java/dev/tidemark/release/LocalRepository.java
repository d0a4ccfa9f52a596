package dev.tidemark.release;

import static dev.tidemark.release.Release.ROOT;
import static dev.tidemark.release.Release.VERSION;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * A local Maven repository with a {@code dev.tidemark} of its own, at first empty. Everything else is a link into the
 * user's repository, and what that lacks Maven fetches as the user's settings say.
 */
final class LocalRepository {
    private final Path folder = Release.folder("repository");

    LocalRepository() throws IOException {
        Path users = Path.of(System.getProperty("localRepository"));
        linkAllBut("dev", users, folder);
        Path dev = Files.createDirectory(folder.resolve("dev"));
        if (Files.isDirectory(users.resolve("dev"))) {
            linkAllBut("tidemark", users.resolve("dev"), dev);
        }
    }

    private static void linkAllBut(String name, Path from, Path to) throws IOException {
        for (Path entry : Release.list(from)) {
            if (!entry.endsWith(name)) {
                Files.createSymbolicLink(to.resolve(entry.getFileName()), entry.toAbsolutePath());
            }
        }
    }

    /** Adds the poms and jars that {@code mvn install} would. */
    LocalRepository install() throws IOException {
        add("tidemark-parent", ROOT.resolve("pom.xml"), ".pom");
        add("bom", Release.BOM, ".pom");
        for (String module : Release.modules()) {
            add(module, ROOT.resolve(module).resolve("pom.xml"), ".pom");
            add(module, Release.jar(module, ""), ".jar");
        }
        return this;
    }

    private void add(String artifact, Path file, String extension) throws IOException {
        Path home = Files.createDirectories(folder.resolve("dev/tidemark/" + artifact + "/" + VERSION));
        Files.copy(file, home.resolve(artifact + "-" + VERSION + extension), StandardCopyOption.REPLACE_EXISTING);
    }

    /** Returns a shell whose Maven uses this repository. */
    Shell shellIn(Path project) {
        String options = System.getenv().getOrDefault("MAVEN_OPTS", "");
        return new Shell(project).with("MAVEN_OPTS", options + " -XX:TieredStopAtLevel=1 -Dmaven.repo.local=" + folder);
    }
}
