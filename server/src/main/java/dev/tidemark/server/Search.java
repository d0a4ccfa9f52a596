package dev.tidemark.server;

import dev.tidemark.json.JsonObject;
import dev.tidemark.note.Note;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.SchemaPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds fields by their names, and topics and fields by their notes. Case does not matter. A query is tried whole, since
 * a key can hold spaces, and then word by word: one word must match the field itself, and the others may also match what
 * is around it, as {@code customer} does for {@code $.customer.email} and {@code @checkout} for any field of that team's.
 */
final class Search {
    /** How well something matches, best first. */
    enum Match {
        WHOLE_NAME,
        OWNER_OR_TAG,
        START_OF_NAME,
        PART_OF_NAME,
        WORDS_OF_NOTE
    }

    /** One search result. {@code kind} is null if the latest version lacks the path or its schema is unreadable. */
    record Hit(
            CatalogEntry entry, SchemaPath path, @Nullable Kind kind, Match match) {
        JsonObject toJson() {
            return CatalogEntry.addNote(
                    new JsonObject()
                            .text("type", entry.type())
                            .text("name", entry.name())
                            .text("path", path.toString())
                            .text("kind", Objects.toString(kind, null)),
                    entry.note(path));
        }
    }

    /** A text to find, and the field names that it splits into, outermost first: {@code [customer, id]}. */
    private record Term(String text, List<String> names) {
        static Term of(String text) {
            return new Term(text, Search.names(text));
        }
    }

    private final Term whole;
    private final List<Term> words;

    Search(String query) {
        whole = Term.of(lower(query.strip()));
        words = Stream.of(whole.text().split("\\s+")).distinct().map(Term::of).toList();
    }

    private static List<String> names(String text) {
        try {
            return SchemaPath.parse(text).steps().stream()
                    .filter(Search::isField)
                    .map(SchemaPath::name)
                    .toList();
        } catch (IllegalArgumentException notAWholePath) {
            return Arrays.stream(text.split("\\.\\*|\\[\\*]|\\."))
                    .filter(name -> !name.isEmpty() && !name.equals("$"))
                    .toList();
        }
    }

    /** Returns the best matches first, and equal ones in the catalog's order. */
    List<Hit> in(List<CatalogEntry> entries) {
        List<Hit> hits = new ArrayList<>();
        for (CatalogEntry entry : entries) {
            Set<SchemaPath> unseen = new LinkedHashSet<>(entry.notes().keySet());
            List<VersionSummary.Place> places = entry.places();
            if (places.isEmpty()) {
                unseen.add(SchemaPath.root());
            }
            for (VersionSummary.Place place : places) {
                unseen.remove(place.path());
                add(hits, entry, place.path(), place.name(), place.kind());
            }
            unseen.forEach(path -> add(hits, entry, path, "", null));
        }
        hits.sort(Comparator.comparing(Hit::match));
        return hits;
    }

    private void add(List<Hit> hits, CatalogEntry entry, SchemaPath path, String name, @Nullable Kind kind) {
        Match match = at(entry, path, name, whole);
        if (match == null && words.size() > 1) {
            match = ofEveryWord(entry, path, name);
        }
        if (match != null) {
            hits.add(new Hit(entry, path, kind, match));
        }
    }

    private @Nullable Match ofEveryWord(CatalogEntry entry, SchemaPath path, String name) {
        Match best = null;
        for (Term word : words) {
            best = better(best, at(entry, path, name, word));
        }
        return best != null && words.stream().allMatch(word -> isAtOrAbove(entry, path, word)) ? best : null;
    }

    private static boolean isAtOrAbove(CatalogEntry entry, SchemaPath path, Term word) {
        return Stream.concat(Stream.of(SchemaPath.root()), path.steps().stream())
                .anyMatch(step -> at(entry, step, lower(step.name()), word) != null);
    }

    private static @Nullable Match at(CatalogEntry entry, SchemaPath path, String name, Term term) {
        Match byName = path.step() == SchemaPath.Step.ROOT
                ? ofName(lower(entry.name()), term.text())
                : ofField(path, name, term);
        return better(byName, ofNote(entry.notes().get(path), term.text()));
    }

    private static @Nullable Match better(@Nullable Match one, @Nullable Match other) {
        return one == null || (other != null && other.compareTo(one) < 0) ? other : one;
    }

    /** A key can hold dots, so a term is tried as one name before it is tried as a path. */
    private static @Nullable Match ofField(SchemaPath path, String name, Term term) {
        Match match = ofName(name, term.text());
        List<String> names = term.names();
        if (match != null || names.isEmpty()) {
            return match;
        }
        match = ofName(name, names.get(names.size() - 1));
        SchemaPath at = path;
        for (int i = names.size() - 2; i >= 0 && match != null; i--) {
            do {
                at = at.parent().orElse(at);
            } while (!isField(at) && at.parent().isPresent());
            if (!lower(at.name()).equals(names.get(i))) {
                return null;
            }
        }
        return match;
    }

    private static @Nullable Match ofName(String name, String wanted) {
        if (wanted.isEmpty() || !name.contains(wanted)) {
            return null;
        }
        return name.equals(wanted)
                ? Match.WHOLE_NAME
                : name.startsWith(wanted) ? Match.START_OF_NAME : Match.PART_OF_NAME;
    }

    private static @Nullable Match ofNote(@Nullable Note note, String text) {
        if (note == null) {
            return null;
        }
        List<String> labels = Stream.concat(
                        note.owners().stream().map(owner -> marked("@", owner)),
                        note.tags().stream().map(tag -> marked("#", tag)))
                .toList();
        if (labels.contains(text) || labels.contains("@" + text) || labels.contains("#" + text)) {
            return Match.OWNER_OR_TAG;
        }
        return lower(note.description()).contains(text) || labels.stream().anyMatch(label -> label.contains(text))
                ? Match.WORDS_OF_NOTE
                : null;
    }

    /** Some people type the mark as a part of the name. */
    private static String marked(String mark, String label) {
        return lower(label.startsWith(mark) ? label : mark + label);
    }

    private static boolean isField(SchemaPath path) {
        return path.step() == SchemaPath.Step.FIELD;
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
