package dev.tidemark.cli;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Shows the time that the demo is playing, so that a version of last week is dated last week; later, the real time. */
final class DemoClock extends Clock {
    private volatile @Nullable Instant played;

    DemoClock(Instant first) {
        played = first;
    }

    void set(Instant time) {
        played = time;
    }

    void goLive() {
        played = null;
    }

    @Override
    public Instant instant() {
        Instant time = played;
        return time == null ? Instant.now() : time;
    }

    @Override
    public ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException("The demo's clock is in UTC");
    }
}
