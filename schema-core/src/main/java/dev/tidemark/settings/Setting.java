package dev.tidemark.settings;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The one declaration of a setting: its key, type, default and help. A key that ends in {@code .*} declares a family,
 * which {@link Settings#family} reads. Immutable.
 *
 * @param <T> the type of its value
 */
public final class Setting<T> {
    private final String key;
    private final String type;
    private final Function<String, T> parser;
    private final String help;
    private final @Nullable String defaultText;
    private final @Nullable String alias;

    private Setting(
            String key,
            String type,
            Function<String, T> parser,
            String help,
            @Nullable String defaultText,
            @Nullable String alias) {
        this.key = key;
        this.type = type;
        this.parser = parser;
        this.help = help;
        this.defaultText = defaultText;
        this.alias = alias;
    }

    /**
     * Declares a setting of any type.
     *
     * @param type what a value must be, as in "a folder"
     * @param parser throws {@link IllegalArgumentException} for text that is not of the type
     */
    public static <T> Setting<T> of(String key, String type, Function<String, T> parser, String help) {
        return new Setting<>(key, type, parser, help, null, null);
    }

    public static Setting<String> text(String key, String help) {
        return of(key, "text", text -> text, help);
    }

    /** Declares a comma-separated list, which is empty by default. */
    public static Setting<List<String>> list(String key, String help) {
        Function<String, List<String>> parser = text -> Arrays.stream(text.split(","))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .distinct()
                .toList();
        return of(key, "a comma-separated list", parser, help).withDefault("");
    }

    public static Setting<Integer> integer(String key, int least, int most, String help) {
        String range = most == Integer.MAX_VALUE ? "from " + least : "from " + least + " to " + most;
        Function<String, Integer> parser = text -> {
            int value = Integer.parseInt(text);
            if (value < least || value > most) {
                throw new IllegalArgumentException();
            }
            return value;
        };
        return of(key, "a whole number " + range, parser, help);
    }

    /** Declares a length of time, written in seconds, with a fraction if need be. */
    public static Setting<Duration> seconds(String key, String help) {
        return of(key, "a number of seconds", text -> parseSeconds(text, 0, Integer.MAX_VALUE), help);
    }

    /** Declares a length of time as {@link #seconds(String, String)} does, within bounds. */
    public static Setting<Duration> seconds(String key, int least, int most, String help) {
        String type = "a number of seconds from " + least + " to " + most;
        return of(key, type, text -> parseSeconds(text, least, most), help);
    }

    private static Duration parseSeconds(String text, int least, int most) {
        double seconds = Double.parseDouble(text);
        if (!(seconds >= least && seconds <= most)) {
            throw new IllegalArgumentException();
        }
        return Duration.ofMillis(Math.round(seconds * 1000));
    }

    /** Declares a share of a whole, which is above 0 and at most 1. */
    public static Setting<Double> ratio(String key, String help) {
        return of(key, "a number above 0, up to 1", Setting::parseRatio, help);
    }

    private static double parseRatio(String text) {
        double ratio = Double.parseDouble(text);
        if (!(ratio > 0 && ratio <= 1)) {
            throw new IllegalArgumentException();
        }
        return ratio;
    }

    public static Setting<Boolean> flag(String key, String help) {
        return oneOf(key, List.of(true, false), help);
    }

    /** Declares a choice among an enum's constants, spelled as their {@code toString}, in any case. */
    public static <E extends Enum<E>> Setting<E> choice(String key, Class<E> choices, String help) {
        return oneOf(key, List.of(choices.getEnumConstants()), help);
    }

    private static <T> Setting<T> oneOf(String key, List<T> choices, String help) {
        Function<String, T> parser = text -> choices.stream()
                .filter(choice -> choice.toString().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(IllegalArgumentException::new);
        return of(key, choices.stream().map(Object::toString).collect(Collectors.joining(" or ")), parser, help);
    }

    /** Returns this setting with a default, written as it would be in a config file. */
    public Setting<T> withDefault(String text) {
        return new Setting<>(key, type, parser, help, text, alias);
    }

    /** Returns this setting with another key that means the same. If both are set, the one set last wins. */
    public Setting<T> withAlias(String otherKey) {
        return new Setting<>(key, type, parser, help, defaultText, otherKey);
    }

    public String key() {
        return key;
    }

    public Optional<String> alias() {
        return Optional.ofNullable(alias);
    }

    public String type() {
        return type;
    }

    public Optional<String> defaultText() {
        return Optional.ofNullable(defaultText);
    }

    public String help() {
        return help;
    }

    T parse(String text) {
        return parser.apply(text);
    }

    boolean isFamily() {
        return key.endsWith(".*");
    }

    String familyPrefix() {
        return key.substring(0, key.length() - 1);
    }

    boolean matches(String otherKey) {
        return isFamily() ? otherKey.startsWith(familyPrefix()) : otherKey.equals(key) || otherKey.equals(alias);
    }
}
