package dev.tidemark.release;

import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs Java from a page on the archive's jars. Tidemark's public packages and the JDK's common ones are imported. */
final class JavaExample {
    private JavaExample() {}

    static Outcome run(String example, Shell shell) throws IOException {
        String ownImports =
                example.lines().filter(line -> line.startsWith("import ")).collect(Collectors.joining("\n"));
        String code = example.replaceAll("(?m)^import .*", "");
        String program = code.contains("void main(")
                ? code
                : "class Example { public static void main(String[] args) throws Exception {\n" + code + "}}";
        Path file = Release.folder("java").resolve("Example.java");
        Files.writeString(file, imports() + ownImports + "\n" + program);
        return shell.run(Shell.JAVA, "-XX:TieredStopAtLevel=1", "-cp", Release.classPath(), file)
                .succeeded();
    }

    private static String imports() throws IOException {
        Stream<String> ours = ModuleFinder.of(Release.installation().resolve("lib")).findAll().stream()
                .flatMap(module -> module.descriptor().packages().stream())
                .filter(name -> !name.contains(".internal"));
        return Stream.concat(ours, Stream.of("java.io", "java.nio.file", "java.time", "java.util"))
                .map(name -> "import " + name + ".*;")
                .collect(Collectors.joining());
    }
}
