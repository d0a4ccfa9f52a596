package dev.tidemark.counts;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Adds up one topic's counts in place, and keeps them under the path limit by turning the widest objects into maps. The
 * cost of an addition depends on the size of what is added, not of the sum. Not thread-safe.
 */
public final class PathSum {
    /** Going some way under the limit keeps a stream of new paths from paying for a search each time. */
    private static final double TARGET_SHARE = 0.9;

    private record Candidate(PathStats object, int width, int depth) {}

    private final Rules rules;
    private PathStats root = new PathStats();
    private long pathsAtMost = 1;

    public PathSum(Rules rules) {
        this.rules = rules;
    }

    public void add(PathStats stats) {
        pathsAtMost += root.absorb(stats, rules.maxObjectKeys());
        if (pathsAtMost > rules.maxPaths()) {
            pathsAtMost = enforceLimit();
        }
    }

    /** Adds counts and takes ownership of them, which saves a copy when the sum is empty. */
    public void adopt(PathStats stats) {
        if (root.firstObject() == null && root.details().isEmpty()) {
            root = stats;
            pathsAtMost = enforceLimit();
        } else {
            add(stats);
        }
    }

    public long records() {
        return root.objects();
    }

    /** Returns the live counts. The caller must not change them, or keep them past the next addition. */
    public PathStats root() {
        return root;
    }

    /** Returns the number of paths afterwards. */
    private long enforceLimit() {
        long paths = root.paths();
        if (paths <= rules.maxPaths()) {
            return paths;
        }
        long target = (long) (rules.maxPaths() * TARGET_SHARE);
        while (paths > target) {
            List<Candidate> candidates = new ArrayList<>();
            collect(root, 0, candidates);
            if (candidates.isEmpty()) {
                break;
            }
            // The root goes last: as a map it would hide every field name of the record.
            candidates.sort(Comparator.comparing((Candidate candidate) -> candidate.depth() == 0)
                    .thenComparing(Comparator.comparingInt(Candidate::width).reversed())
                    .thenComparingInt(Candidate::depth));
            collapseWidest(candidates, paths - target);
            paths = root.paths();
        }
        return paths;
    }

    /** Turns the widest candidates into maps. It takes them from one depth only, so that none lies inside another. */
    private void collapseWidest(List<Candidate> candidates, long excess) {
        long saved = 0;
        for (Candidate candidate : candidates) {
            if (saved >= excess || candidate.width() * 2 < candidates.get(0).width()) {
                return;
            }
            if (candidate.depth() == candidates.get(0).depth()) {
                saved += candidate.object().paths();
                candidate.object().collapse(rules.maxObjectKeys());
                candidate.object().setMapBecauseOf(Limit.PATHS);
                saved -= candidate.object().paths();
            }
        }
    }

    private static void collect(PathStats stats, int depth, List<Candidate> candidates) {
        if (stats.fields().size() > 1) {
            candidates.add(new Candidate(stats, stats.fields().size(), depth));
        }
        for (PathStats child : stats.children()) {
            collect(child, depth + 1, candidates);
        }
    }
}
