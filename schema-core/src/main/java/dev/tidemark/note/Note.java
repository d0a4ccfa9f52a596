package dev.tidemark.note;

import java.util.List;

/**
 * What people say of a topic, or of one path in it. Every text loses the white space at its ends, and an owner or a tag
 * that is repeated counts once.
 *
 * @param description any text of up to 4,000 characters, or none
 * @param owners up to 50, each of 1 to 200 characters
 * @param tags up to 50, each of 1 to 200 characters
 */
public record Note(String description, List<String> owners, List<String> tags) {
    /** Says nothing. It stands for the note of a path that has none. */
    public static final Note NONE = new Note("", List.of(), List.of());

    private static final int LONGEST_DESCRIPTION = 4_000;
    private static final int MOST_LABELS = 50;
    private static final int LONGEST_LABEL = 200;

    /** @throws IllegalArgumentException if a part is over its limit, or an owner or a tag is blank */
    public Note {
        description = limited(description, "A description", LONGEST_DESCRIPTION);
        owners = labels(owners, "An owner", "owners");
        tags = labels(tags, "A tag", "tags");
    }

    private static List<String> labels(List<String> given, String one, String many) {
        List<String> labels = given.stream()
                .map(label -> limited(label, one, LONGEST_LABEL))
                .distinct()
                .toList();
        if (labels.contains("")) {
            throw new IllegalArgumentException(one + " cannot be blank");
        }
        if (labels.size() > MOST_LABELS) {
            throw new IllegalArgumentException(
                    "A note can have " + MOST_LABELS + " " + many + ", and this one has " + labels.size());
        }
        return labels;
    }

    private static String limited(String given, String what, int longest) {
        String text = given.strip();
        int length = text.codePointCount(0, text.length());
        if (length > longest) {
            throw new IllegalArgumentException(
                    what + " can have " + longest + " characters, and this one has " + length);
        }
        return text;
    }

    public boolean isEmpty() {
        return description.isEmpty() && owners.isEmpty() && tags.isEmpty();
    }

    /**
     * Returns the note as exports carry it, as in {@code Who paid. [owners: billing] [tags: pii, key]}. What it lacks is
     * left out.
     */
    public String toComment() {
        return (description + bracketed("owners", owners) + bracketed("tags", tags)).strip();
    }

    private static String bracketed(String name, List<String> labels) {
        return labels.isEmpty() ? "" : " [" + name + ": " + String.join(", ", labels) + "]";
    }
}
