package dev.tidemark.monitor.internal.detect;

import dev.tidemark.activity.Backlog;
import dev.tidemark.activity.Traffic;
import dev.tidemark.monitor.internal.pack.PackedValues;
import dev.tidemark.status.RateSummary;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Replays a stream's traffic in the order of the records' own times, for the detectors of silence and volume. So a
 * backlog gives the alerts that the live stream would have.
 *
 * <p>Partitions, files and instances are read unevenly, so traffic waits until the <em>watermark</em> passes it: the time
 * before which every record has been read. That is the time reached by the slowest partition that has a backlog. Only
 * records move the watermark, so our own lag or outage is never a gap. The clock is used for one thing alone: to time a
 * silence that is still going on, while the source knows that it has read everything.
 */
final class TrafficDetector {
    /** Past this, the oldest traffic is judged whatever the backlog. */
    private static final int MOST_PENDING = 200_000;

    /** The learning starts this many records in, so that a few wrong clocks do not start it years early. */
    private static final int FIRST_RECORD = 8;

    /** A record up to this late counts at the watermark. */
    private static final long SLIGHTLY_LATE = 3 * Traffic.BUCKET;

    /** Files that come once a day are this late. Anything later is an old record that is being sent again. */
    private static final long LATEST = 26 * SenderHistory.HOUR;

    private static final int LEAST_LATE = 20;

    /** When only old records have come for this long, they are no replay, and it is the watermark that is wrong. */
    private static final long LONGEST_MISFIT = 6 * SenderHistory.HOUR;

    private static final long MEMORY = HourlyCounts.WEEKS * SenderHistory.WEEK;

    private final Senders senders;
    private final Silences silences;
    private final VolumeShifts volumes;
    private final Map<Integer, Long> reached = new TreeMap<>();
    private Traffic pending = new Traffic();
    private boolean byReadTime;
    private long watermark;
    private long lastArrival;

    /** How far the watermark is held back, since records have come that late. */
    private long lateness;

    /** The last time that nothing arrived for long, and then did after all; twice in a row makes it {@code delay}. */
    private long lastDelay;

    private long delay;
    private long misfitsSince;

    /** The bucket from which records have had no usable time, or 0. */
    private long blindFrom;

    TrafficDetector(Incidents incidents, AlertOptions options) {
        this.senders = new Senders(incidents, options);
        this.silences = new Silences(senders);
        this.volumes = new VolumeShifts(senders);
    }

    Senders senders() {
        return senders;
    }

    /** Returns the rate of the stream, or with a name, of a topic that it is split into, if a record of it has a time. */
    Optional<RateSummary> rate(String derived, Instant now) {
        return Optional.ofNullable(
                        derived.isEmpty() ? senders.stream : senders.areProducers ? null : senders.byName.get(derived))
                .filter(sender -> sender.lastSeen > 0)
                .map(sender -> RateSummaries.of(sender, watermark, Math.max(0, now.toEpochMilli() - lastArrival)));
    }

    void add(Traffic traffic) {
        List<Traffic.Cell> cells = traffic.cells();
        if (cells.isEmpty()) {
            return;
        }
        noteArrival(cells.get(0).bucket() * Traffic.BUCKET, traffic.arrival());
        long records = cells.stream().mapToLong(Traffic.Cell::count).sum();
        boolean fits =
                watermark == 0 || (traffic.isByReadTime() == byReadTime && traffic.latest() >= watermark - LATEST);
        misfitsSince = fits ? 0 : misfitsSince == 0 ? traffic.arrival() : misfitsSince;
        if ((!fits && traffic.arrival() - misfitsSince >= LONGEST_MISFIT) || (byReadTime && !traffic.isByReadTime())) {
            restart();
        } else if (!fits
                && (traffic.isByReadTime() || cells.get(cells.size() - 1).lastTime() < watermark - LATEST)) {
            return;
        }
        byReadTime = traffic.isByReadTime();
        reached.putAll(traffic.reached());
        long late = 0;
        for (Traffic.Cell cell : cells) {
            long behind = watermark - cell.lastTime();
            if (behind > SLIGHTLY_LATE && behind <= LATEST) {
                late += cell.count();
                lateness = late >= Math.max(LEAST_LATE, records / 10)
                        ? Math.max(lateness, behind + SLIGHTLY_LATE)
                        : lateness;
            }
            add(cell, behind);
        }
        if (pending.cells().size() > MOST_PENDING) {
            advance(pending.cells()
                    .get(pending.cells().size() - MOST_PENDING / 2)
                    .lastTime());
        }
    }

    private void add(Traffic.Cell cell, long behind) {
        SenderHistory sender = cell.isBlind() ? null : senders.of(cell.sender());
        for (SenderHistory each : sender == null ? List.of(senders.stream) : List.of(senders.stream, sender)) {
            each.records += cell.count();
            each.lastSeen = Math.max(each.lastSeen, cell.lastTime());
            if (behind > SLIGHTLY_LATE && behind <= LATEST && cell.count() >= LEAST_LATE) {
                each.maskFrom(cell.lastTime());
            }
        }
        String name = sender == null ? Traffic.NOBODY : sender.name;
        if (cell.bucket() >= watermark / Traffic.BUCKET) {
            pending.add(new Traffic.Cell(cell.bucket(), name, cell.slots(), cell.count()));
        } else if (!cell.isBlind()) {
            // However late a record is, it shows that its sender is alive.
            pending.add(Traffic.Cell.at(watermark, name, behind <= SLIGHTLY_LATE ? cell.count() : 0));
        }
    }

    /** Learns that records arrive in lumps, as hourly files do, from silences that later records filled in. */
    private void noteArrival(long firstTime, long arrival) {
        long waited = Math.max(0, arrival - lastArrival);
        SenderHistory stream = senders.stream;
        if (stream.silentSince > 0
                && stream.stragglers == 0
                && firstTime < stream.silentSince + waited / 4
                && waited > Traffic.BUCKET) {
            delay = lastDelay > 0 ? Math.max(delay, waited) : delay;
            lastDelay = waited;
        } else if (4 * waited < lastDelay) {
            lastDelay = Math.max(0, lastDelay - waited / 32);
            delay = Math.min(delay, lastDelay);
        }
        lastArrival = Math.max(lastArrival, arrival);
    }

    /** Returns whether {@link #follow} would change anything. */
    boolean isBehind(Backlog backlog) {
        List<Traffic.Cell> cells = pending.cells();
        long target = target(backlog);
        boolean due = watermark == 0
                ? startOf(cells, target) >= 0 && (!byReadTime || target > backlog.steadySince())
                : !cells.isEmpty() && target >= watermark + Traffic.SLOT;
        return due || hasFallenSilent(backlog);
    }

    private boolean hasFallenSilent(Backlog backlog) {
        return silences.silence(senders.stream, idleFrom(), idleUntil(backlog), true) > 0;
    }

    /** Judges all that the backlog shows to be complete. */
    void follow(Backlog backlog) {
        if (byReadTime && backlog.steadySince() > watermark) {
            skipTo(backlog.steadySince());
        }
        advance(target(backlog));
        if (hasFallenSilent(backlog)) {
            // The watermark stays a few records behind the latest, but a silence begins only after those.
            advance(Math.min(senders.stream.lastSeen, lastArrival) - lateness);
        }
        silences.judge(senders.stream, idleFrom(), idleUntil(backlog), true);
    }

    private long idleFrom() {
        return Math.max(senders.stream.quietFrom, reached.values().stream().reduce(0L, Math::max));
    }

    private long idleUntil(Backlog backlog) {
        long idle = backlog.time() - (byReadTime ? Math.max(lastArrival, backlog.steadySince()) : lastArrival);
        return idleFrom() + (backlog.partitions().isEmpty() && idle >= 2 * delay ? idle : 0);
    }

    private long target(Backlog backlog) {
        if (!backlog.partitions().isEmpty()) {
            return backlog.partitions().stream()
                            .mapToLong(partition -> reached.getOrDefault(partition, 0L))
                            .min()
                            .orElseThrow()
                    - lateness;
        }
        long latest = reached.values().stream().reduce(0L, Math::max);
        // Input that is not in order of time ends anywhere, so there the bulk of the records shows how far it goes.
        List<Traffic.Cell> cells = pending.cells();
        long spared =
                Math.max(100, cells.stream().mapToLong(Traffic.Cell::count).sum() / 50);
        for (int i = cells.size() - 1; i >= 0 && cells.get(i).lastTime() > latest + 2 * SenderHistory.HOUR; i--) {
            spared -= cells.get(i).count();
            latest = spared < 0 ? cells.get(i).lastTime() : latest;
        }
        return latest - lateness;
    }

    /** Records that are timed by their reading say nothing of the time before the reader had caught up. */
    private void skipTo(long time) {
        pending.takeCells().stream().filter(cell -> cell.lastTime() > time).forEach(pending::add);
        if (watermark > 0 && time - watermark < MEMORY) {
            blindFrom = watermark / Traffic.BUCKET;
            passTo(time);
            blindFrom = 0;
            silences.resume(time);
        }
    }

    private void advance(long target) {
        List<Traffic.Cell> cells = pending.takeCells();
        int from = watermark == 0 ? startOf(cells, target) : 0;
        if (from < 0) {
            cells.forEach(pending::add);
            return;
        }
        for (int to = from; from < cells.size(); from = to) {
            while (to < cells.size()
                    && cells.get(to).bucket() == cells.get(from).bucket()) {
                to++;
            }
            replay(cells.subList(from, to), target);
        }
        if (watermark > 0 && target > watermark && target - watermark < MEMORY) {
            passTo(target);
        }
        if (watermark > 0 && blindFrom == 0) {
            silences.judgeAll(watermark, true);
        }
    }

    /** Returns the cell at which the learning starts, or -1 if too few records have come by a time. */
    private static int startOf(List<Traffic.Cell> cells, long time) {
        long records = 0;
        for (int i = 0, first = 0; i < cells.size() && cells.get(i).bucket() * Traffic.BUCKET <= time; i++) {
            first = cells.get(i).bucket() == cells.get(first).bucket() ? first : i;
            records += cells.get(i).count();
            if (records >= FIRST_RECORD) {
                return first;
            }
        }
        return -1;
    }

    /** Takes the cells of one bucket, as far as a time, and keeps the rest for later. */
    private void replay(List<Traffic.Cell> cells, long target) {
        long bucket = cells.get(0).bucket();
        long lastSlot = Math.floorDiv(Math.max(target, watermark) - bucket * Traffic.BUCKET, Traffic.SLOT);
        int due = (int) ((1L << Math.max(0, Math.min(Traffic.SLOTS, lastSlot + 1))) - 1);
        int slots = 0;
        long count = 0;
        boolean blind = false;
        for (Traffic.Cell cell : cells) {
            boolean taken = (cell.slots() & due) != 0;
            if ((cell.slots() & ~due) != 0 || (cell.isBlind() && due == 0)) {
                pending.add(new Traffic.Cell(bucket, cell.sender(), cell.slots() & ~due, taken ? 0 : cell.count()));
            }
            slots |= cell.slots() & due;
            count += taken ? cell.count() : 0;
            blind |= cell.isBlind();
        }
        if (slots == 0) {
            return;
        }
        long time = Math.max(watermark, bucket * Traffic.BUCKET + Integer.numberOfTrailingZeros(slots) * Traffic.SLOT);
        if (time - watermark >= MEMORY) {
            forget(time);
        }
        passTo(time);
        if (blind || blindFrom > 0) {
            silences.resume(bucket * Traffic.BUCKET + (blind ? Traffic.BUCKET : time % Traffic.BUCKET));
            blindFrom = blind ? bucket : bucket > blindFrom ? 0 : blindFrom;
        }
        long earliest = time - time % Traffic.SLOT;
        silences.arrive(senders.stream, bucket, slots, count, earliest);
        for (Traffic.Cell cell : cells) {
            SenderHistory sender = (cell.slots() & due) == 0 ? null : senders.of(cell.sender());
            if (sender != null) {
                silences.arrive(sender, bucket, cell.slots() & due, cell.count(), earliest);
            }
        }
    }

    /** Moves the watermark, and judges each bucket and each hour that it passes. */
    private void passTo(long time) {
        for (long end = (watermark / Traffic.BUCKET + 1) * Traffic.BUCKET; end <= time; end += Traffic.BUCKET) {
            closeBucket(end);
        }
        lateness = Math.round(lateness * Math.pow(0.5, (double) (time - watermark) / SenderHistory.DAY));
        watermark = time;
    }

    private void closeBucket(long end) {
        boolean masked = blindFrom > 0 || senders.stream.hasIncident();
        senders.forEach(sender -> sender.hourIsMasked |= masked);
        if (end % SenderHistory.HOUR == 0) {
            senders.forEach(sender -> {
                if (sender.start > 0) {
                    sender.closeHour(end / SenderHistory.HOUR - 1);
                }
            });
            if (blindFrom == 0) {
                silences.judgeAll(end, false);
            }
            for (SenderHistory sender : List.copyOf(senders.byName.values())) {
                if (end - sender.lastSeen > MEMORY) {
                    senders.endAll(sender, "it has sent nothing for four weeks, and is forgotten", end);
                    senders.byName.remove(sender.name);
                }
            }
        }
        if (blindFrom == 0) {
            volumes.judge(end);
        }
        senders.forEach(SenderHistory::closeBucket);
    }

    private void restart() {
        forget(watermark);
        pending = new Traffic();
        reached.clear();
        watermark = 0;
        misfitsSince = 0;
        senders.forEach(sender -> sender.lastSeen = 0);
    }

    /** Starts the learning again at a time. */
    private void forget(long time) {
        senders.forEach(sender ->
                senders.endAll(sender, "the records' times have jumped, so their rates are learned anew", time));
        senders.stream = senders.stream.afresh();
        senders.byName.replaceAll((name, sender) -> sender.afresh());
        watermark = time;
        lateness = 0;
        blindFrom = 0;
    }

    String write() {
        PackedValues out = new PackedValues()
                .putFlag(byReadTime)
                .put(watermark, lastArrival, lateness, lastDelay, delay, misfitsSince, blindFrom, reached.size());
        reached.forEach((partition, time) -> out.put(partition, time));
        out.putBytes(pending.toBytes());
        senders.write(out);
        return out.toText();
    }

    void read(PackedValues in) {
        byReadTime = in.nextFlag();
        watermark = in.next();
        lastArrival = in.next();
        lateness = in.next();
        lastDelay = in.next();
        delay = in.next();
        misfitsSince = in.next();
        blindFrom = in.next();
        for (int left = in.nextLength(); left > 0; left--) {
            reached.put(in.nextInt(), in.next());
        }
        pending = Traffic.of(in.nextBytes());
        senders.read(in);
    }
}
