package dev.tidemark.jsonschema.internal.compatibility;

import dev.tidemark.jsonschema.internal.compatibility.Finding.Rule;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the faults of a failed goal, and of those that it rests on, into findings, the shortest paths first. */
final class Report {
    private static final int MOST_FINDINGS = 100;

    private Report() {}

    private record Place(Fault fault, @Nullable Place parent, boolean doubtful) {
        String path() {
            Deque<String> steps = new ArrayDeque<>();
            for (Place place = this; place != null; place = place.parent) {
                steps.push(place.fault.step());
            }
            return String.join("", steps);
        }
    }

    static List<Finding> of(Proof.Goal root) {
        if (root.holds()) {
            return List.of();
        }
        Set<Finding> findings = new LinkedHashSet<>();
        Set<Proof.Goal> seen = new HashSet<>();
        Deque<Place> pending = new ArrayDeque<>(List.of(new Place(Fault.within("$", root), null, false)));
        while (!pending.isEmpty() && findings.size() < MOST_FINDINGS) {
            Place place = pending.remove();
            Proof.Goal cause = place.fault().cause();
            if (cause == null) {
                findings.add(finding(place));
            } else if (seen.add(cause)) {
                for (Fault fault : cause.faults()) {
                    pending.add(new Place(fault, place, place.doubtful() || fault.doubtful()));
                }
            }
        }
        return findings.isEmpty()
                ? List.of(new Finding("$", Rule.CANNOT_JUDGE, "the recursive parts of the schemas differ"))
                : List.copyOf(findings);
    }

    private static Finding finding(Place place) {
        Fault fault = place.fault();
        return place.doubtful() && fault.rule() != Rule.CANNOT_JUDGE
                ? new Finding(place.path(), Rule.CANNOT_JUDGE, "it cannot be ruled out that " + fault.message())
                : new Finding(place.path(), fault.rule(), fault.message());
    }
}
