package dev.tidemark.land.internal.shred;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.text.JsonText;
import org.jspecify.annotations.Nullable;

/**
 * A path of the records, with the array index or map key at which the current record is being read. A schema is a
 * tree, so a record is at each place at most once at a time, and no stack is needed to spell a rescued value's path.
 */
final class Place {
    final SchemaPath path;
    final Rescues rescues;

    /** The index of the current element, or where the key of the map's current entry starts. */
    int current;

    private final @Nullable Place parent;
    private final byte[] step;
    private boolean doubled;

    Place(Rescues rescues) {
        this(null, SchemaPath.root(), "$", rescues);
    }

    private Place(@Nullable Place parent, SchemaPath path, String step, Rescues rescues) {
        this.parent = parent;
        this.path = path;
        this.step = step.getBytes(UTF_8);
        this.rescues = rescues;
    }

    Place field(String key) {
        return new Place(this, path.field(key), stepOf(key), rescues);
    }

    Place element() {
        return new Place(this, path.element(), "", rescues);
    }

    Place mapValue() {
        return new Place(this, path.mapValue(), "", rescues);
    }

    /** Returns the step to a key as it stands inside a JSON string. */
    private static String stepOf(String key) {
        String quoted = JsonText.quote(SchemaPath.root().field(key).toString());
        return quoted.substring(2, quoted.length() - 1);
    }

    /** Rescues a value that no column holds, and returns the index after it. */
    int rescue(byte[] json, int at) {
        rescues.count(path, json, at);
        return addText(json, at);
    }

    /** Adds a value to {@code _rescued} although a column shows it, and returns the index after it. */
    int keepText(byte[] json, int at) {
        if (!doubled) {
            doubled = true;
            rescues.doubled.add(path);
        }
        return addText(json, at);
    }

    int addText(byte[] json, int at) {
        int end = JsonBytes.end(json, at);
        if (rescues.takesText()) {
            rescues.startPath();
            spell(json);
            rescues.addValue(json, at, end);
        }
        return end;
    }

    /** Rescues a member that this object has no column for, and returns the index after its value. */
    int rescueMember(byte[] json, int key, int value) {
        rescues.count(path.field(JsonBytes.text(json, key)), json, value);
        int end = JsonBytes.end(json, value);
        if (rescues.takesText()) {
            rescues.startPath();
            spell(json);
            spellKey(json, key);
            rescues.addValue(json, value, end);
        }
        return end;
    }

    private void spell(byte[] json) {
        if (parent != null) {
            parent.spell(json);
        }
        switch (path.step()) {
            case ROOT, FIELD -> rescues.text.add(step);
            case MAP_VALUE -> spellKey(json, current);
            case ELEMENT -> {
                rescues.text.add('[');
                spellNumber(current);
                rescues.text.add(']');
            }
        }
    }

    private void spellNumber(int number) {
        if (number > 9) {
            spellNumber(number / 10);
        }
        rescues.text.add('0' + number % 10);
    }

    private void spellKey(byte[] json, int key) {
        int end = key + 1;
        while (isLetter(json[end]) || (end > key + 1 && json[end] >= '0' && json[end] <= '9')) {
            end++;
        }
        if (json[end] == '"' && end > key + 1) {
            rescues.text.add('.');
            rescues.text.add(json, key + 1, end - key - 1);
        } else {
            rescues.text.add(stepOf(JsonBytes.text(json, key)).getBytes(UTF_8));
        }
    }

    private static boolean isLetter(int c) {
        return c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
    }
}
