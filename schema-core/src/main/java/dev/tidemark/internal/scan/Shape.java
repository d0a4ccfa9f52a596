package dev.tidemark.internal.scan;

import dev.tidemark.contract.ContractTerms;
import dev.tidemark.counts.Hints;
import dev.tidemark.counts.Limit;
import dev.tidemark.counts.PathStats;
import dev.tidemark.counts.Position;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.StringFormat;
import dev.tidemark.schema.TimeSpelling;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The scanner's state for one path: its counters, its children and, for a field, the field likely to come next. The
 * inherited bytes are the field's key with its quotes and colon, as in {@code "id":}.
 */
final class Shape extends ByteRun {
    // Each shape has a block of counters. The first ones count values by kind, in the order of KINDS: 0 to 6 are the
    // Lexer's scalar classes, and the constants below follow.
    static final int ARRAY = 7;
    static final int OBJECT = 8;
    static final int EMPTY_OBJECT = 9;
    /** Counts the times that this field's key was a duplicate within one object. */
    static final int REPEATED = 10;
    /** Is above zero if an object lacked this field. It is not an exact count. */
    static final int MISSING = 11;

    static final int COUNTERS = 12;
    static final List<Kind> KINDS = List.of(
            Kind.NULL,
            Kind.BOOLEAN,
            Kind.INTEGER,
            Kind.LONG,
            Kind.DECIMAL,
            Kind.DOUBLE,
            Kind.STRING,
            Kind.ARRAY,
            Kind.STRUCT);

    /** A guess that matches nothing, which spares the hot loop a null check. */
    static final Shape NOTHING = new Shape();

    static {
        NOTHING.next = NOTHING;
    }

    /** Where a counter was first incremented since the last harvest, that is, since the counts were last collected. */
    record Sighting(
            int counter, Position position, @Nullable Sighting next) {}

    /** The index of this shape's first counter. */
    int counters;
    /** The serial number of the last object that had this field. */
    long lastObject;
    /** 1 while no object has lacked this field since the last harvest, else 0. */
    int required;

    /** A bit for each kind whose values are read after the scan. */
    int watched;

    /** Whether {@link #valueAt} is wanted. */
    boolean located;

    /** Where the last watched value starts. */
    int valueAt;

    Shape next = NOTHING;

    /** A dummy field before the first one, whose {@code next} predicts an object's first key. */
    Shape opening = NOTHING;

    int requiredFields;

    @Nullable
    FieldTable fields;

    @Nullable
    Shape mapValue;

    @Nullable
    Shape element;

    @Nullable
    Shape parent;

    @Nullable
    Sighting sightings;

    @Nullable
    Hints hints;

    /** The hints of dates and timestamps, which a field also takes from a map that its object may turn out to be. */
    @Nullable
    Hints timeHints;

    // What the strings since the last harvest have in common, and where each spelling of a time was first seen.
    boolean hadString;

    @Nullable
    StringFormat format;

    @Nullable
    Map<TimeSpelling, Position> spellings;

    /** The bits of {@link #watched} that the contract sets. */
    int ruled;

    /** What the topic's contract says of this path, if it has one. */
    @Nullable
    ContractTerms terms;

    /** Whether the contract requires this field. It then stays {@link #required}, so that every absence is counted. */
    boolean demanded;

    int demandedFields;

    /** How many objects and arrays are open around a value here. */
    int depth;

    @Nullable
    Layouts layouts;
    /** Whether its objects have proved too varied for layouts. */
    boolean varied;

    boolean map;
    boolean opaque;

    @Nullable
    Limit mapBecauseOf;
    /** The merged counts that this object's fields had when it became a map. They count as the map's values. */
    @Nullable
    PathStats pooledFields;

    @Nullable
    Position firstSighting(int counter) {
        Sighting sighting = sightings;
        while (sighting != null && sighting.counter() != counter) {
            sighting = sighting.next();
        }
        return sighting == null ? null : sighting.position();
    }
}
