package dev.tidemark.kafka;

/**
 * The offsets from which the monitor and the sink each want a partition's messages. They differ after a crash between
 * their two commits, and then only until the one that is behind has caught up.
 */
record CatchUp(long countedTo, long keptTo) {
    /** Both want every message. */
    static final CatchUp NONE = new CatchUp(-1, -1);

    boolean isOverAt(long offset) {
        return offset >= Math.max(countedTo, keptTo);
    }
}
