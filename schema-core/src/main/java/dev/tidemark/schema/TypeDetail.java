package dev.tidemark.schema;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a path's kinds leave unsaid. Details merge by taking the greater of each part.
 *
 * @param declared whether a file declared the type, which then needs no room to grow; equality of schemas ignores it
 * @param wholeDigits a decimal's digits before the point
 * @param scale a decimal's digits after the point
 * @param secondDigits the decimals of a time's or a timestamp's seconds, or 0 if unknown
 * @param mapKey the kind of a map's keys, or {@code NULL} for strings
 * @param spellings those of the strings at a path that is hinted as a date or a timestamp
 * @param fileFormat at the root, the name of the format that declared the schema, or else empty; equality ignores it too
 */
public record TypeDetail(
        boolean declared,
        int wholeDigits,
        int scale,
        int secondDigits,
        Kind mapKey,
        Set<TimeSpelling> spellings,
        String fileFormat) {
    public static final TypeDetail NONE = new TypeDetail(false, 0, 0, 0, Kind.NULL, Set.of(), "");
    /** That of a declared type whose kind says it all. */
    public static final TypeDetail DECLARED = new TypeDetail(true, 0, 0, 0, Kind.NULL, Set.of(), "");
    /** That of a whole number in JSON that is too large for a long. */
    public static final TypeDetail WHOLE_DECIMAL = new TypeDetail(false, 38, 0, 0, Kind.NULL, Set.of(), "");

    public TypeDetail {
        spellings = spellings.isEmpty() ? Set.of() : Collections.unmodifiableSet(EnumSet.copyOf(spellings));
    }

    public static TypeDetail ofDecimal(int precision, int scale) {
        return new TypeDetail(true, precision - scale, scale, 0, Kind.NULL, Set.of(), "");
    }

    public static TypeDetail ofSeconds(int digits) {
        return new TypeDetail(true, 0, 0, digits, Kind.NULL, Set.of(), "");
    }

    public static TypeDetail ofMapKey(Kind key) {
        return new TypeDetail(true, 0, 0, 0, key == Kind.STRING ? Kind.NULL : key, Set.of(), "");
    }

    public static TypeDetail ofFile(String format) {
        return new TypeDetail(true, 0, 0, 0, Kind.NULL, Set.of(), format);
    }

    public static TypeDetail of(TimeSpelling spelling) {
        return new TypeDetail(false, 0, 0, 0, Kind.NULL, Set.of(spelling), "");
    }

    public int precision() {
        return wholeDigits + scale;
    }

    /** Returns whether the other adds nothing to this, apart from how it was declared. */
    public boolean holds(TypeDetail other) {
        return wholeDigits >= other.wholeDigits
                && scale >= other.scale
                && secondDigits >= other.secondDigits
                && mapKey.compareTo(other.mapKey) >= 0
                && spellings.containsAll(other.spellings);
    }

    /** Returns this very object if the other adds nothing. */
    public TypeDetail merge(TypeDetail other) {
        if (holds(other) && (declared || !other.declared) && fileFormat.compareTo(other.fileFormat) >= 0) {
            return this;
        }
        Set<TimeSpelling> both = EnumSet.noneOf(TimeSpelling.class);
        both.addAll(spellings);
        both.addAll(other.spellings);
        return new TypeDetail(
                declared || other.declared,
                Math.max(wholeDigits, other.wholeDigits),
                Math.max(scale, other.scale),
                Math.max(secondDigits, other.secondDigits),
                mapKey.compareTo(other.mapKey) >= 0 ? mapKey : other.mapKey,
                both,
                fileFormat.compareTo(other.fileFormat) >= 0 ? fileFormat : other.fileFormat);
    }

    /** Returns the parts that concern these kinds, and gives a decimal of no stated size that of JSON's. */
    TypeDetail of(Set<Kind> kinds) {
        boolean decimal = kinds.contains(Kind.DECIMAL);
        boolean time = !Collections.disjoint(kinds, Set.of(Kind.TIME, Kind.TIMESTAMP_NTZ, Kind.TIMESTAMP));
        return new TypeDetail(
                declared,
                !decimal ? 0 : precision() == 0 ? WHOLE_DECIMAL.wholeDigits : wholeDigits,
                decimal ? scale : 0,
                time ? secondDigits : 0,
                kinds.contains(Kind.MAP) ? mapKey : Kind.NULL,
                kinds.contains(Kind.STRING) ? spellings : Set.of(),
                fileFormat);
    }

    /** Returns a number that differs between details unless each holds the other. */
    long code() {
        long code = (long) wholeDigits << 48 | (long) scale << 32 | (long) secondDigits << 28;
        for (TimeSpelling spelling : TimeSpelling.values()) {
            code |= spellings.contains(spelling) ? 1 << spelling.compareTo(TimeSpelling.DATE) : 0;
        }
        return code | (long) mapKey.compareTo(Kind.NULL) << 16;
    }

    /** Returns a kind's name with its size, if one was declared: {@code decimal(10,2)}, {@code timestamp(6)}, {@code map(long)}. */
    public String nameOf(Kind kind) {
        return kind
                + switch (kind) {
                    case DECIMAL -> declared && precision() > 0 ? "(" + precision() + "," + scale + ")" : "";
                    case TIME, TIMESTAMP_NTZ, TIMESTAMP -> secondDigits > 0 ? "(" + secondDigits + ")" : "";
                    case MAP -> mapKey == Kind.NULL ? "" : "(" + mapKey + ")";
                    default -> "";
                };
    }

    /** Returns the name of a kind, and the spellings if there are any. */
    public String describe(Kind kind) {
        return spellings.isEmpty()
                ? nameOf(kind)
                : spellings.stream()
                        .map(String::valueOf)
                        .collect(Collectors.joining(" or ", nameOf(kind) + " as ", ""));
    }
}
