package dev.tidemark.files;

import dev.tidemark.activity.ActivityRecorder;
import dev.tidemark.monitor.RecordCollector;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.Slice;
import dev.tidemark.profile.RecordRouter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Splits the records that one thread reads into slices, which a monitor observes one at a time. Without a monitor, each
 * batch is a single slice.
 */
final class FileSlicer {
    private final ReadJob job;
    private final RecordRouter router;
    private final @Nullable ActivityRecorder recorder;
    private final @Nullable RecordCollector collector;
    private final List<Slice> slices = new ArrayList<>();
    private long bytesSliced;

    FileSlicer(ReadJob job, RecordRouter router) {
        this.job = job;
        this.router = router;
        this.recorder = job.alerts() == null ? null : ActivityRecorder.on(router, job.alerts(), null);
        this.collector = job.kept() ? RecordCollector.on(router, null) : null;
    }

    void startPiece() {
        if (collector != null) {
            collector.restart(true);
        }
    }

    /** Returns whether the slices hold so many records that they should be taken now. */
    boolean isFull() {
        return collector != null && collector.isFull();
    }

    /** Returns where the slice that starts at an offset of a piece should end. */
    long endOfSlice(FileRange piece, long offset) {
        if (!job.watched()) {
            return piece.stop();
        }
        long size = piece.file().size();
        long backlog = Math.max(
                Math.max(job.log().progress().total(), size - piece.from().offset()), bytesSliced);
        if (recorder != null) {
            RecordSource.Progress progress = job.log().progress();
            // A pipe has no size, so both differences are negative.
            recorder.expect(Math.max(0, Math.max(progress.total() - progress.done(), size - offset)));
        }
        // A small file is one slice already, so only a large file gets shorter slices toward its end.
        long length = Slice.length(backlog, size > Slice.length(backlog, 0) ? size - offset : 0);
        return Math.min(piece.stop(), offset + length);
    }

    void cut() {
        Slice slice = Slice.of(router, router.takeTally(), recorder).with(collector);
        slices.add(slice);
        bytesSliced += slice.tally().summary().bytes();
    }

    /** Ends the current slice, and returns it after the earlier ones. */
    List<Slice> take() {
        cut();
        List<Slice> taken = List.copyOf(slices);
        slices.clear();
        if (collector != null) {
            collector.handedOver();
        }
        return taken;
    }
}
