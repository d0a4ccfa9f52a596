package dev.tidemark.registry;

import dev.tidemark.upcast.Chain;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A subject's versions and upcaster chains. A subject exists while it has any version, even a soft-deleted one. */
final class Subject {
    private final NavigableMap<Integer, StoredVersion> all = new TreeMap<>();
    private final NavigableMap<Integer, StoredVersion> live = new TreeMap<>();
    private final NavigableMap<Integer, StoredVersion> deleted = new TreeMap<>();
    private final List<Chain> chains = new ArrayList<>();
    private int highestNumber;

    NavigableMap<Integer, StoredVersion> in(Scope scope) {
        return switch (scope) {
            case LIVE -> live;
            case DELETED -> deleted;
            case ALL -> all;
        };
    }

    Collection<StoredVersion> versions(Scope scope) {
        return in(scope).values();
    }

    /** A subject counts as deleted once all its versions are. */
    boolean isDeleted() {
        return live.isEmpty();
    }

    /** Returns its upcaster chains, oldest first. */
    List<Chain> chains() {
        return chains;
    }

    int highestNumber() {
        return highestNumber;
    }

    void put(StoredVersion version) {
        remove(version.number());
        all.put(version.number(), version);
        (version.deleted() ? deleted : live).put(version.number(), version);
        reserve(version.number());
    }

    void reserve(int number) {
        highestNumber = Math.max(highestNumber, number);
    }

    void remove(int number) {
        all.remove(number);
        live.remove(number);
        deleted.remove(number);
    }
}
