package dev.tidemark.release;

import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Output as a page shows it. Three dots stand for any lines, or within a line for any text. Any time is any other. */
final class ShownOutput {
    private ShownOutput() {}

    static boolean matches(String shown, String printed) {
        String pattern = plain(shown).lines().map(ShownOutput::patternOf).collect(Collectors.joining());
        return Pattern.matches(pattern, plain(printed));
    }

    private static String patternOf(String line) {
        return line.strip().equals("...")
                ? "(?s:.*?)(?<![^\n])"
                : Stream.of(line.split("\\.\\.\\.", -1))
                        .map(Pattern::quote)
                        .collect(Collectors.joining(".*", "", "\n"));
    }

    private static String plain(String text) {
        return text.replaceAll("\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z", "TIME").stripTrailing() + "\n";
    }
}
