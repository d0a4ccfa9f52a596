package dev.tidemark.monitor;

import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * Keeps the records that a {@link RunLoop} reads, as a table does, so that it has each exactly once.
 *
 * <p>A sink commits its own positions together with its records, under the same rules as a {@link StreamFeed}. No write
 * covers both it and the monitor's store, so after a crash their positions differ. A source then reads on from the
 * earlier one, and gives each side only what it lacks. Implementations are thread-safe, and any method may block.
 */
public interface RecordSink {
    /** A source that can feed a sink and a monitor from one read. */
    interface Feed {
        /** Does what {@link RecordSource#watch} does, and gives the sink every record that it does not have yet. */
        void watch(SchemaMonitor monitor, RecordSink sink, RecordSource.Until until);
    }

    /**
     * Is called once, before any other method.
     *
     * @param beforeCommit to be run before each commit, so that the monitor does not fall behind the sink
     * @param patient whether to go on waiting through an outage, as opposed to failing soon
     */
    void start(Runnable beforeCommit, BooleanSupplier patient);

    /** Returns a name that all writers of this sink share, and no other sink has. */
    String id();

    /** Commits what has been added, and returns where to read on from. It ends the stream's being overtaken. */
    Map<String, String> resume(String stream);

    /** Returns the positions that were last seen to be committed. */
    Map<String, String> committed();

    /** Returns whether a rival has committed the same records first, so that the source must {@link #resume}. */
    boolean isOvertaken(String stream);

    /** Adds the slices' records, with positions and notes as {@link StreamFeed#add(List, Map, Map)} takes them. */
    void add(String stream, List<Slice> slices, Map<String, String> positions, Map<String, String> notes);

    /** Commits if it is time to. */
    void tick();

    /** Commits all that has been added, unless it turns out to be overtaken. */
    void commit();
}
