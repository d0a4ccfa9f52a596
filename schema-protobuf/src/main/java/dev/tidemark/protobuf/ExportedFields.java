package dev.tidemark.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.text.JsonText;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Hands out the names and numbers of one exported message's fields.
 *
 * <p>A number is a hash, and not a position, since positions shift: between two runs that meet keys in another order, and
 * when a reverted version takes a field away. Data would then be read into the wrong field. The price is a tag of five
 * bytes.
 *
 * <p>A key has a block of numbers, with a place for every shape that its values may take. Keys only gain later siblings, so
 * even where two have one hash, no new type of the earlier can take a number from the later.
 */
final class ExportedFields {
    /** The first after those that Protobuf keeps for itself. */
    private static final int LEAST_NUMBER = 20_000;

    /** Users' data is written with numbers made from this order, so it must never change. */
    private static final List<String> SHAPES = Stream.of("", "_list", "_map")
            .flatMap(form -> Stream.of(
                            "bool",
                            "int64",
                            "double",
                            "decimal",
                            "string",
                            "bytes",
                            "timestamp",
                            "object",
                            "nested",
                            "mixed")
                    .map(item -> item + form))
            .toList();

    private static final int BLOCK = 32;
    private static final int BLOCKS = (ProtoNames.GREATEST_NUMBER - LEAST_NUMBER + 1) / BLOCK;
    private static final int LONGEST_NAME = 200;

    /** Each name given, as protoc compares them, with the next number to try after it. */
    private final Map<String, Integer> names = new HashMap<>();

    private final Set<String> jsonNames = new HashSet<>();
    private final Set<Integer> blocks = new HashSet<>();

    /** Users' data is written with numbers made from this, so it must never change. */
    static long hash(String text) {
        try {
            return ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)))
                    .getLong();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    static int blockOf(String key) {
        return (int) Long.remainderUnsigned(hash(key), BLOCKS);
    }

    static int number(int block, String shape) {
        return LEAST_NUMBER + block * BLOCK + Objects.checkIndex(SHAPES.indexOf(shape), BLOCK);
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

    /** Returns the wanted block if it is free, else the next that is. */
    int claimBlock(int wanted) {
        int block = wanted;
        while (!blocks.add(block)) {
            block = (block + 1) % BLOCKS;
        }
        return block;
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
