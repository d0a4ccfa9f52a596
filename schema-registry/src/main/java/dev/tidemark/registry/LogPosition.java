package dev.tidemark.registry;

/**
 * Where in the log a commit was written. It stays the same when the commit's text is erased or moves to a snapshot.
 *
 * @param line counts the segment's commits from 1
 */
record LogPosition(long segment, int line) implements Comparable<LogPosition> {
    @Override
    public int compareTo(LogPosition other) {
        return segment != other.segment ? Long.compare(segment, other.segment) : Integer.compare(line, other.line);
    }
}
