package dev.tidemark.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds what a person may have meant to type. */
public final class Suggestions {
    private static final int LISTED = 10;
    private static final int LONGEST_COMPARED = 200;

    private Suggestions() {}

    /** Returns the candidate that is the fewest edits away. */
    public static Optional<String> nearest(String typed, Collection<String> candidates) {
        return candidates.stream().min(Comparator.comparingInt(candidate -> edits(typed, candidate)));
    }

    /** Returns a few of the candidates, nearest first, as a list for a message. */
    public static String some(String typed, Collection<String> candidates) {
        String listed = candidates.stream()
                .map(candidate -> Map.entry(edits(typed, candidate), candidate))
                .sorted(Map.Entry.<Integer, String>comparingByKey().thenComparing(Map.Entry::getValue))
                .limit(LISTED)
                .map(entry -> JsonText.printable(entry.getValue()))
                .collect(Collectors.joining(", "));
        return candidates.size() > LISTED ? listed + " and " + (candidates.size() - LISTED) + " more" : listed;
    }

    private static int edits(String from, String to) {
        int[] row = IntStream.rangeClosed(0, Math.min(to.length(), LONGEST_COMPARED))
                .toArray();
        for (int i = 0; i < Math.min(from.length(), LONGEST_COMPARED); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j < row.length; j++) {
                int replace = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[row.length - 1];
    }
}
