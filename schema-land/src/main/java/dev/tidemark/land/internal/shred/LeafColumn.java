package dev.tidemark.land.internal.shred;

import dev.tidemark.land.internal.page.LeafBatch;

/** A column that Parquet stores: one with nothing below it. */
abstract class LeafColumn extends Column {
    final LeafBatch batch = new LeafBatch();

    LeafColumn(Place place, boolean required) {
        super(place, required);
    }

    @Override
    final void finish(Levels parent) {
        batch.entries = parent.entries();
        batch.values = count;
        batch.repetition.clear();
        batch.definition.clear();
        if (parent.lists() > 0) {
            batch.repetition.addAll(parent.repetition(), parent.entries(), parent.lists());
        }
        int level = definitionBelow(parent);
        if (count == parent.entries()) {
            batch.definition.addRun(level, count);
        } else {
            parent.define(slots, count, level);
            batch.definition.addAll(parent.definition(), parent.entries(), level);
            parent.define(slots, count, parent.slotDefinition());
        }
        count = 0;
    }

    @Override
    final void release() {
        super.release();
        batch.release();
    }
}
