package dev.tidemark.monitor;

import static java.util.Objects.requireNonNull;

import dev.tidemark.concurrent.Interval;
import dev.tidemark.concurrent.Threads;
import dev.tidemark.store.StoreDamagedException;
import dev.tidemark.store.StoreException;
import dev.tidemark.store.StoreUnavailableException;
import dev.tidemark.text.JsonText;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a monitor from a source, so that each record counts once, through crashes and beside other readers of the same
 * input.
 *
 * <p>The calling thread polls the source. Another thread stores versions as they fall due, and commits counts and
 * positions every {@code checkpoint.interval.sec}, so reading never waits for the store. While the store is unavailable
 * or a topic is damaged, reading goes on. See {@link StreamFeed} for what a source must do.
 */
public final class RunLoop {
    private static final Duration TICK = Duration.ofMillis(100);

    private final SchemaMonitor monitor;
    private final Checkpointer checkpointer;
    private final ReadLog log;
    private final @Nullable RecordSink sink;
    private final Map<String, StreamFeed> feeds = new ConcurrentHashMap<>();
    private final Map<String, StreamCommitter> committers = new ConcurrentHashMap<>();

    /** Makes a loop for one run. The monitor stays the caller's to close. */
    public RunLoop(SchemaMonitor monitor) {
        this(monitor, new ReadLog());
    }

    /** Makes a loop that stops when the log is stopped. */
    public RunLoop(SchemaMonitor monitor, ReadLog log) {
        this(monitor, log, null, RecordSource.Until.END);
    }

    /**
     * Makes a loop that also commits a sink, to which the source adds its records.
     *
     * @param until as it will be given to {@link #run}
     */
    public RunLoop(SchemaMonitor monitor, ReadLog log, @Nullable RecordSink sink, RecordSource.Until until) {
        this.sink = sink;
        this.monitor = monitor;
        this.checkpointer = monitor.checkpointer();
        this.log = log;
        if (sink != null) {
            sink.start(
                    () -> checkpointer.storeIfAvailable(checkpointer.streams(), Occasion.CHECKPOINT),
                    () -> until == RecordSource.Until.STOPPED && !log.isStopped());
        }
    }

    /**
     * Reads the source, and at the end stores everything. An interrupt stops it, as {@link #stop} does.
     *
     * @throws SourceException if the source fails
     * @throws StoreDamagedException if a topic's data is damaged; all other topics are stored first
     * @throws StoreException if the store refuses a write, or is unavailable at the end
     */
    public void run(StreamSource source, RecordSource.Until until) {
        CountDownLatch ended = new CountDownLatch(1);
        CompletableFuture<Void> storing = CompletableFuture.runAsync(
                () -> keepStoring(ended),
                work -> Threads.daemons("tidemark-checkpoint").newThread(work).start());
        try {
            while (!log.isStopped() && !storing.isDone()) {
                monitor.status().beat();
                onSink(RecordSink::tick);
                if (source.poll(this::feed)) {
                    continue;
                }
                feeds.values().forEach(StreamFeed::assumeCaughtUp);
                if (until == RecordSource.Until.STOPPED) {
                    log.pause(TICK);
                    continue;
                }
                checkpointer.store(checkpointer.streams(), Occasion.FLUSH);
                onSink(RecordSink::commit);
                if (feeds.keySet().stream().noneMatch(this::isOvertaken)) {
                    break;
                }
            }
            source.drain();
            onSink(RecordSink::commit);
            ended.countDown();
            storing.join();
            monitor.flush();
        } catch (IOException e) {
            throw new SourceException(
                    "The source failed: " + JsonText.printable(monitor.context().describe(e)), e);
        } catch (CompletionException e) {
            throw Threads.unchecked(requireNonNull(e.getCause()));
        } finally {
            ended.countDown();
            // The caller may close the store next.
            storing.exceptionally(unused -> null).join();
            checkpointer.streams().removeAll(committers.values());
        }
    }

    private void onSink(Consumer<RecordSink> action) {
        if (sink != null) {
            action.accept(sink);
        }
    }

    /** Returns whether a stream's feed, or the sink, has been overtaken, so that the source must ask where to go on. */
    public boolean isOvertaken(String stream) {
        return feed(stream).isOvertaken() || (sink != null && sink.isOvertaken(stream));
    }

    private void keepStoring(CountDownLatch ended) {
        Interval checkpoints = new Interval(monitor.context().settings().get(MonitorSettings.CHECKPOINT_INTERVAL));
        try {
            while (!ended.await(TICK.toMillis(), TimeUnit.MILLISECONDS)) {
                checkpointer.storeIfAvailable(checkpointer.streams(), Occasion.TICK);
                checkpoints.runIfOver(() -> checkpointer.storeIfAvailable(checkpointer.streams(), Occasion.CHECKPOINT));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /**
     * Returns a stream's feed, always the same one. The first call for a stream reads the store.
     *
     * @throws StoreDamagedException if the stream's positions are damaged. The run reports that at its end, so a source of
     *     several streams can go on with the others.
     */
    public StreamFeed feed(String stream) {
        StreamFeed feed = feeds.get(stream);
        if (feed != null) {
            return feed;
        }
        StreamCommitter committer = committers.computeIfAbsent(
                stream, unused -> StreamCommitter.of(stream, monitor.context(), monitor.topics()));
        monitor.status().addStream(stream);
        checkpointer.load(committer);
        return feeds.computeIfAbsent(stream, unused -> {
            checkpointer.streams().add(committer);
            return new StreamFeed(committer, checkpointer);
        });
    }

    /**
     * Commits all that has been added, for a source that must know before it goes on. Afterwards each feed is either
     * committed or {@linkplain StreamFeed#isOvertaken overtaken}. Only topics in warm-up or with damage lack their version.
     *
     * @throws StoreUnavailableException if the store is; the call can be repeated
     * @throws StoreDamagedException if damage keeps a stream's positions from being committed
     */
    public void commit() {
        onSink(RecordSink::commit);
        checkpointer.store(checkpointer.streams(), Occasion.COMMIT);
        committers.values().stream()
                .filter(committer -> !committer.inbox().isEmpty())
                .forEach(checkpointer::requireSound);
    }

    /** Makes a running or later run end cleanly, soon. Any thread may call it. */
    public void stop() {
        log.stop();
    }
}
