package dev.tidemark.registry;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A copy of the state at the end of a segment, as the entries that rebuild it. Immutable. */
final class SnapshotContent {
    /** Small enough that erasing a schema rewrites little, and that ZooKeeper holds a part in one node. */
    private static final int PART_BYTES = 192 * 1024;

    private record Line(LogPosition at, List<Entry> entries) {}

    /** The lines of one part. They are encoded one part at a time, so that no second copy of all texts is held. */
    static final class Part {
        private final List<Line> lines = new ArrayList<>();
        private long bytes;

        long firstSegment() {
            return lines.get(0).at().segment();
        }

        byte[] content() {
            return LogLines.join(lines.stream()
                    .map(line -> Snapshot.line(line.at(), line.entries()))
                    .toList());
        }
    }

    final long nextSegment;
    final long bytes;
    final List<Part> parts = new ArrayList<>();

    private final List<RegisteredSchema> schemas;

    /** Copies the state, under the log's lock. */
    SnapshotContent(RegistryState state, long nextSegment) {
        this.nextSegment = nextSegment;
        bytes = state.bytes();
        // In this order, a schema follows the versions that it refers to.
        schemas = state.schemas().all().stream()
                .sorted(Comparator.comparing(schema -> schema.positions.get(0)))
                .toList();
        schemas.forEach(this::add);
        state.subjects().forEach((name, subject) -> {
            if (subject.highestNumber() > subject.in(Scope.ALL).lastKey()) {
                add(new Entry.VersionsReserved(new VersionKey(name, subject.highestNumber())));
            }
            subject.chains().forEach(chain -> add(new Entry.ChainAdded(chain)));
        });
        state.schemas().highestIds().forEach((context, id) -> add(new Entry.IdsReserved(new ContextId(context, id))));
        addSettings(state, null);
        state.configured().forEach(name -> addSettings(state, name));
        if (!state.erasuresDue().isEmpty()) {
            add(new Entry.ErasuresDue(List.copyOf(state.erasuresDue().keySet())));
        }
    }

    /** Tells whether none of its schemas has been deleted permanently since. */
    boolean isWithin(RegistryState later) {
        return schemas.stream().allMatch(schema -> schema.equals(later.schemas().get(schema.key)));
    }

    private void add(RegisteredSchema schema) {
        List<Entry> entries = new ArrayList<>();
        entries.add(new Entry.SchemaAdded(schema.key, schema.guids(), schema.digest, schema.source()));
        for (StoredVersion use : schema.uses.values()) {
            entries.add(new Entry.VersionAdded(use.key(), schema.key));
            if (use.deleted()) {
                entries.add(new Entry.VersionsDeleted(use.key().subject(), List.of(use.number()), false));
            }
        }
        add(new Line(schema.positions.get(0), entries), schema.source().text().length());
    }

    private void addSettings(RegistryState state, @Nullable String name) {
        add(new Entry.ConfigSet(name, state.ownConfig(name)));
        state.ownMode(name).ifPresent(mode -> add(new Entry.ModeSet(name, mode)));
    }

    private void add(Entry entry) {
        add(new Line(new LogPosition(nextSegment, 0), List.of(entry)), 0);
    }

    private void add(Line line, int textLength) {
        if (parts.isEmpty() || parts.get(parts.size() - 1).bytes >= PART_BYTES) {
            parts.add(new Part());
        }
        Part part = parts.get(parts.size() - 1);
        part.lines.add(line);
        part.bytes +=
                textLength + (long) RegistryState.ENTRY_BYTES * line.entries().size();
    }
}
