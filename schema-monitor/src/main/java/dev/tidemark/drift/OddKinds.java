package dev.tidemark.drift;

import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Tells which side of a conflict is the intruder. A path's type does not, since one string outranks a million numbers. */
public final class OddKinds {
    private OddKinds() {}

    /**
     * Returns the kinds at a path that conflict with its commonest kind. Where a hint gives the type, or nothing was
     * counted, they are those that do not fit the type.
     */
    public static Set<Kind> of(Schema at, ToLongFunction<Kind> counts) {
        Set<Kind> misfits = at.kinds().stream().filter(kind -> !at.fits(kind)).collect(Collectors.toSet());
        if (misfits.isEmpty() || at.isPinned()) {
            return misfits;
        }
        List<Kind> kinds = at.kinds().stream().filter(kind -> kind != Kind.NULL).toList();
        BiPredicate<Kind, Kind> agree = (one, other) ->
                one == other || (one.isNumber() && other.isNumber()) || (at.fits(one) && at.fits(other));
        Kind usual = Collections.max(
                kinds,
                Comparator.comparingLong((Kind kind) -> kinds.stream()
                                .filter(other -> agree.test(kind, other))
                                .mapToLong(counts)
                                .sum())
                        .thenComparing(Comparator.naturalOrder()));
        return kinds.stream().filter(kind -> !agree.test(usual, kind)).collect(Collectors.toSet());
    }
}
