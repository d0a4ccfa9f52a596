package dev.tidemark.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.text.JsonText;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Hands out the names and numbers of one exported message's fields.
 *
 * <p>A number is a hash, and not a position, since positions shift: between two runs that meet keys in another order, and
 * when a reverted version takes a field away. Data would then be read into the wrong field. The price is a tag of five
 * bytes.
 */
final class ExportedFields {
    /** The first after those that Protobuf keeps for itself. */
    private static final int LEAST_NUMBER = 20_000;

    private static final int NUMBERS = ProtoNames.GREATEST_NUMBER - LEAST_NUMBER + 1;
    private static final int LONGEST_NAME = 200;

    /** Each name given, as protoc compares them, with the next number to try after it. */
    private final Map<String, Integer> names = new HashMap<>();

    private final Set<String> jsonNames = new HashSet<>();
    private final Set<Integer> numbers = new HashSet<>();

    /** Users' data is written with numbers made from this, so it must never change. */
    static long hash(String text) {
        try {
            return ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)))
                    .getLong();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    static int numberOf(String key, String shape) {
        return LEAST_NUMBER + (int) Long.remainderUnsigned(hash(shape + " " + key), NUMBERS);
    }

    /** Spells a key with the characters of a name. */
    static String spell(String key) {
        StringBuilder name = new StringBuilder();
        for (int i = 0; i < key.length() && name.length() < LONGEST_NAME; i++) {
            char next = key.charAt(i);
            if (next > 0x7F) {
                name.append("_u").append(HexFormat.of().toHexDigits(next));
            } else {
                name.append(Character.isLetterOrDigit(next) ? next : '_');
            }
        }
        String bare = fold(name.toString());
        return bare.isEmpty() ? "field" : Character.isDigit(bare.charAt(0)) ? "field_" + name : name.toString();
    }

    /** Returns the wanted number if it is free, else the next that is. */
    int claimNumber(int wanted) {
        int number = wanted;
        while (!numbers.add(number)) {
            number = number == ProtoNames.GREATEST_NUMBER ? LEAST_NUMBER : number + 1;
        }
        return number;
    }

    /** Returns the wanted name if it is free, else that name with the least free number from 2. */
    String claimName(String wanted, boolean map) {
        String name = wanted;
        while (names.putIfAbsent(fold(name), 2) != null
                || (map && names.putIfAbsent(fold(ProtoNames.entry(name)), 2) != null)) {
            name = wanted + "_" + (names.merge(fold(wanted), 1, Integer::sum) - 1);
        }
        jsonNames.add(ProtoNames.json(name));
        return name;
    }

    /** Tells whether a key can be the name in JSON of the field that was just named. */
    boolean claimJsonName(String key) {
        // Brackets mark an extension.
        boolean legal = !key.isEmpty()
                && !key.startsWith("[")
                && JsonText.escapeUnsafe(key).equals(key)
                && key.chars().noneMatch(Character::isISOControl)
                && UTF_8.newEncoder().canEncode(key);
        return legal && jsonNames.add(key);
    }

    /** Older versions of protoc take two names for one if they differ only in case and underscores. */
    private static String fold(String name) {
        return name.replace("_", "").toLowerCase(Locale.ROOT);
    }
}
