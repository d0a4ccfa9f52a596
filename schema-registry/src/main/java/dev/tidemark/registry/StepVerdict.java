package dev.tidemark.registry;

import java.util.List;

/**
 * How a step of a chain stands against the two schemas that it goes between.
 *
 * @param reasons why it is not verified, each safe to print
 * @param reasonsDown why going down is not verified; none if it is
 * @param lossesUp how going up loses data
 */
public record StepVerdict(Status status, List<String> reasons, List<String> reasonsDown, List<String> lossesUp) {
    public enum Status {
        /** Applied to the one schema, it gives the other. */
        VERIFIED,
        /** The version that it leads to is not registered yet, and will be held to it. */
        PENDING,
        /** It cannot be judged, so it covers no incompatible change. */
        UNVERIFIABLE,
        /** It does not give the later schema. Only an import can leave a stored step so. */
        WRONG
    }

    public StepVerdict {
        reasons = List.copyOf(reasons);
        reasonsDown = List.copyOf(reasonsDown);
        lossesUp = List.copyOf(lossesUp);
    }
}
