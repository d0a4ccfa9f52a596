package dev.tidemark.counts;

import java.util.Collection;
import java.util.List;

/** Weighs the signs that an object's keys are data. {@code docs/types.md} states the rule. */
public final class MapRule {
    /** How sure it is that an object is a map, in rising order. */
    public enum Evidence {
        NONE,
        /** The object stays a struct, and a notice suggests the hint that would make it a map. */
        POSSIBLE,
        LIKELY,
        CERTAIN;

        public boolean isAtLeast(Evidence other) {
            return compareTo(other) >= 0;
        }
    }

    /** In fewer objects, a struct's optional fields look just like keys that come and go. */
    private static final int ENOUGH_OBJECTS = 10;

    private static final int FEW_KEYS = 5;
    private static final int SOME_KEYS = 12;
    private static final int MANY_KEYS = 20;
    private static final int VERY_MANY_KEYS = 100;
    private static final double NEARLY_ALL = 0.9;
    private static final double MOST = 0.6;

    // The share of the objects that the average key is in.
    private static final double VARYING = 0.5;
    private static final double SPARSE = 0.25;
    private static final double RARE = 0.1;

    /**
     * The least share of all members whose key must have been seen only once. A struct's misspelled or rare fields are
     * also seen once each, but stay below this share.
     */
    private static final double NEW_KEY_CHANCE = 0.03;

    private MapRule() {}

    public static Evidence weigh(PathStats object) {
        if (object.fields().isEmpty()) {
            return Evidence.NONE;
        }
        KeyCounts keys = new KeyCounts(List.of(object));
        Evidence ofKeys = weigh(keys);
        Collection<PathStats> values = object.fields().values();
        if (ofKeys == Evidence.NONE || ValueShapes.STRICT.areOne(values)) {
            return ofKeys;
        }
        boolean likely = ofKeys.isAtLeast(Evidence.LIKELY);
        // Many rare keys are not enough, since a record with one field for each type of event also has them.
        boolean unlikeFields = keys.share(KeyForm.LABEL) >= MOST || keepArriving(keys, SOME_KEYS);
        if ((likely && unlikeFields && ValueShapes.LOOSE.areOne(values)) || outweighMixedValues(keys)) {
            return Evidence.LIKELY;
        }
        return likely ? Evidence.POSSIBLE : Evidence.NONE;
    }

    static Evidence weigh(KeyCounts keys) {
        int distinct = keys.distinct();
        if ((distinct >= VERY_MANY_KEYS && keys.presence() < RARE)
                || keys.areAll(KeyForm.ID)
                || (distinct >= MANY_KEYS && keys.share(KeyForm.VALUE) >= NEARLY_ALL)) {
            return Evidence.CERTAIN;
        }
        if (distinct < FEW_KEYS || keys.objects < ENOUGH_OBJECTS || keys.presence() > VARYING) {
            return Evidence.NONE;
        }
        boolean labels = keys.share(KeyForm.LABEL) >= MOST;
        boolean sparse = keys.presence() <= SPARSE;
        // A key that nearly every object has is likely a field.
        boolean hasField = keys.highestPresence() >= NEARLY_ALL;
        // Early in a stream, keys that name event types also look new, until each has occurred a few times.
        boolean earlyEvents = keys.mayBeEventTypes && keys.members < 3L * distinct;
        if (keys.share(KeyForm.VALUE) >= NEARLY_ALL
                || keys.share(KeyForm.PATH) >= NEARLY_ALL
                || (sparse && labels && distinct >= SOME_KEYS && !hasField)
                || (sparse && keepArriving(keys, labels ? FEW_KEYS : earlyEvents ? 2 * MANY_KEYS : SOME_KEYS))) {
            return Evidence.LIKELY;
        }
        return sparse && !hasField && (labels || distinct >= SOME_KEYS) ? Evidence.POSSIBLE : Evidence.NONE;
    }

    private static boolean keepArriving(KeyCounts keys, int least) {
        long once = keys.seenOnce();
        return once >= least && 2 * once >= keys.distinct() && once >= NEW_KEY_CHANCE * keys.members;
    }

    /**
     * Values of different shapes suggest a struct, so a map then needs keys that are many, rare and unlike field names.
     */
    private static boolean outweighMixedValues(KeyCounts keys) {
        if (keys.objects < ENOUGH_OBJECTS || keys.presence() >= RARE) {
            return false;
        }
        return keys.share(KeyForm.LABEL) >= MOST
                ? keys.distinct() >= VERY_MANY_KEYS || keepArriving(keys, SOME_KEYS)
                : !keys.mayBeEventTypes && keepArriving(keys, 2 * MANY_KEYS);
    }
}
