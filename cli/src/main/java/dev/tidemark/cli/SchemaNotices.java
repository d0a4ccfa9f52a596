package dev.tidemark.cli;

import dev.tidemark.counts.PathStats;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.Profiles;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.schema.Witness;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.JsonText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reports what a topic's first schema does not show: paths with mixed kinds or sizes, objects that may be maps, and a recognized
 * envelope around the records.
 */
final class SchemaNotices {
    private static final String CSV_ADVICE =
            "; add a text that stands for null, such as NA, to csv.nulls, or hint a column of text as string";

    private SchemaNotices() {}

    static void report(String topic, Profile profile, Settings settings, Terminal terminal) {
        String name = JsonText.printable(topic);
        PathStats counts = Profiles.counts(profile);
        boolean isCsv = profile.schema().detail().fileFormat().equals("csv");
        List<String> mixed = new ArrayList<>();
        profile.schema().walk((path, schema, field) -> {
            // HintCheck reports the conflicts at hinted paths.
            if (!schema.isPinned()
                    && !schema.kinds().stream().allMatch(schema::fits)
                    && !(isCsv && isMostlyText(counts.at(path)))) {
                mixed.add(name + ": " + path + " has mixed kinds: " + kinds(profile, path, schema)
                        + (isCsv ? CSV_ADVICE : ""));
            }
            PathStats stats = counts.at(path);
            if (stats != null && schema.detail().declared()) {
                sizes(stats, schema.type()).ifPresent(sizes -> mixed.add(name + ": " + path + " is " + sizes));
            }
        });
        terminal.warnOfEach(mixed);
        reportGuesses(topic, profile, settings, terminal);
    }

    /** Reports only the objects that may be maps, and the envelope. */
    static void reportGuesses(String topic, Profile profile, Settings settings, Terminal terminal) {
        String name = JsonText.printable(topic);
        profile.possibleMaps().forEach(notice -> terminal.note("notice: " + name + ": " + notice));
        KnownEnvelopes.notice(profile.schema(), settings)
                .ifPresent(notice -> terminal.note("notice: " + name + ": " + notice));
    }

    /** Lists the sizes that files declare for a type, each with its first file, unless they agree. */
    private static Optional<String> sizes(PathStats stats, Kind type) {
        Map<String, Witness> firsts = new LinkedHashMap<>();
        stats.details().entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .forEach(seen -> firsts.putIfAbsent(
                        seen.getKey().nameOf(type), seen.getValue().witness()));
        // A detail with no size belongs to another kind.
        firsts.remove(type.toString());
        return firsts.size() < 2
                ? Optional.empty()
                : Optional.of(firsts.entrySet().stream()
                        .map(first -> first.getKey() + " in " + first.getValue())
                        .collect(Collectors.joining("; ")));
    }

    /** Lists the path's type first. */
    private static String kinds(Profile profile, SchemaPath path, Schema schema) {
        return schema.kinds().stream()
                .filter(kind -> kind != Kind.NULL)
                .sorted(Comparator.reverseOrder())
                .map(kind -> kind
                        + share(profile.count(path, kind))
                        + profile.witness(path, kind)
                                .map(first -> ", first at " + first)
                                .orElse(""))
                .collect(Collectors.joining("; "));
    }

    /** A file may declare a kind and not count its values. */
    private static String share(long values) {
        return values == 0 ? "" : " in " + Words.count(values, "value");
    }

    /** In CSV, a column of text may well hold a few values that look like numbers. */
    private static boolean isMostlyText(@Nullable PathStats column) {
        return column != null && 2 * column.count(Kind.STRING) > column.values() - column.count(Kind.NULL);
    }
}
