package dev.tidemark.files;

import dev.tidemark.files.FileProbe.Overlap;
import dev.tidemark.files.FoundFile.Role;
import dev.tidemark.files.TrackedFile.State;
import dev.tidemark.monitor.ReadLog;
import dev.tidemark.profile.Bookmark;
import dev.tidemark.text.Failures;
import dev.tidemark.text.JsonText;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what is left to read of the files that were listed, however they have been rotated.
 *
 * <p>A read position belongs to content, a {@link TrackedLog}, and not to a path. Each changed file is matched to the
 * log whose content it holds, or else starts a new log. Files move during all of this, so a listing is only a hint:
 * every decision rests on bytes read from a pinned file (one whose reads fail if it is replaced or truncated), and a
 * file that moves in between is left for the next listing. Not thread-safe.
 */
final class LogTracker {
    private final FilePositions places;
    private final RotationListing rotations;
    private final Charset charset;
    private final ReadThreads threads;
    private final ReadLog readLog;
    private final RemovedFiles removedFiles;
    private final ReadPlan plan;
    private final SuspectedCopies suspectedCopies = new SuspectedCopies();
    private final Map<String, TrackedFile> present = new HashMap<>();
    /** For each path that has been watched, when watching began. Files rotated before then are not read. */
    private final Map<String, Long> watchedSince = new HashMap<>();
    /** Pipes that have been read, and unreadable files, which are skipped until they change. */
    private final Map<String, InputFile> passedOver = new HashMap<>();

    private boolean settled;
    private boolean presentHasChanged = true;

    LogTracker(FilePositions places, RotationListing rotations, Charset charset, ReadThreads threads, ReadLog readLog) {
        this.places = places;
        this.rotations = rotations;
        this.charset = charset;
        this.threads = threads;
        this.readLog = readLog;
        this.removedFiles = new RemovedFiles(places, readLog);
        this.plan = new ReadPlan(places);
        places.logs().stream()
                .sorted(Comparator.comparingLong(log -> -log.readMillis))
                .forEach(this::resume);
    }

    /** Closes this tracker, and returns one that goes on from other positions and reads no pipe again. */
    LogTracker restartedAt(FilePositions others) {
        close();
        LogTracker next = new LogTracker(others, rotations, charset, threads, readLog);
        next.passedOver.putAll(passedOver);
        next.plan.rankAfter(plan);
        return next;
    }

    private void resume(TrackedLog log) {
        noteWatched(log);
        for (TrackedFile file : log.files) {
            if (!log.skipped) {
                rotations.learn(log.origin, file.key);
            }
            // Two instances may each have started a log for one file.
            if (file.isPresent() && present.putIfAbsent(file.key, file) != null) {
                file.state = State.GONE;
            }
            if (!file.isPresent() && isWatched(file)) {
                removedFiles.resume(file);
            }
        }
    }

    private void noteWatched(TrackedLog log) {
        if (!log.skipped) {
            watchedSince.merge(log.origin, log.sinceMillis, Math::min);
        }
    }

    private boolean isWatched(TrackedFile file) {
        return rotations.covers(file.key) || rotations.covers(file.log.origin);
    }

    /** Returns whether a log has been read at a path, which may be empty for now because the log was rotated. */
    boolean knows(FileLocation address) {
        return watchedSince.containsKey(address.key());
    }

    /** Returns what is left to read. The caller must read these ranges before calling again. */
    List<FileRange> unread(List<FoundFile> listed) {
        settled = true;
        plan.clear();
        places.forgetLongGone();
        new Look().run(listed);
        suspectedCopies.forgetSettled();
        removedFiles.expire(present::containsKey, ReadPlan.HELD_FILES);
        if (presentHasChanged) {
            ReadPlan.holdLatest(present.values());
            presentHasChanged = false;
        }
        return plan.pieces();
    }

    Optional<String> logOf(FileRange piece) {
        return plan.logOf(piece);
    }

    void advance(Batch batch) {
        plan.advance(batch);
    }

    /** Returns false if files were on the move, so that another listing may find more. */
    boolean isSettled() {
        return settled && plan.isSettled() && removedFiles.missed().isEmpty();
    }

    void close() {
        places.logs().forEach(log -> log.files.forEach(TrackedFile::release));
    }

    private record Found(FoundFile sighting, FileProbe probe) {
        InputFile file() {
            return probe.file();
        }
    }

    private interface Step {
        /** Returns whether the file needs no further step. */
        boolean take(Found found) throws IOException;
    }

    /** The work on one listing. */
    private final class Look {
        private final Map<String, FoundFile> seen = new LinkedHashMap<>();
        private final Set<String> identities = new HashSet<>();
        /** The tracked files that are not as they were, and have not been found again. */
        private final Set<TrackedFile> displaced = new LinkedHashSet<>();

        private final Set<TrackedLog> started = new HashSet<>();
        private @Nullable RotationMatcher index;

        void run(List<FoundFile> listed) {
            gather(listed);
            List<Found> found =
                    probe(seen.values().stream().filter(this::hasChanged).toList());
            if (readLog.isStopped()) {
                // Not every file was probed, and a moved one among the rest would be taken for lost.
                return;
            }
            found.stream()
                    .flatMap(each -> Optional.ofNullable(present.get(each.file().key())).stream())
                    .forEach(displaced::add);
            found = each(found, this::continueInPlace);
            found = each(found, this::continueRenamed);
            List<TrackedFile> left = List.copyOf(displaced);
            left.forEach(this::depart);
            removedFiles.held().forEach(file -> plan.drain(file, charset));
            // Match rotated copies first, or a new log that starts like the old one would be mistaken for it.
            found = each(found, each -> !isOrigin(each) && continueCopied(each, false));
            each(
                    found.stream()
                            .sorted(Comparator.comparing((Found each) -> !isOrigin(each))
                                    .thenComparing(each -> each.probe().compressed()))
                            .toList(),
                    each -> continueCopied(each, true) || start(each));
            searchFor(left);
            started.forEach(LogTracker.this::noteWatched);
        }

        private void gather(List<FoundFile> listed) {
            listed.forEach(this::see);
            for (TrackedFile file : present.values()) {
                if (!seen.containsKey(file.key) && isWatched(file)) {
                    rotations.find(file.key).ifPresent(hidden -> see(new FoundFile(hidden, Role.OTHER, "")));
                    if (!seen.containsKey(file.key)) {
                        displaced.add(file);
                    }
                }
            }
            passedOver.keySet().retainAll(seen.keySet());
        }

        private boolean see(FoundFile sighting) {
            InputFile file = sighting.file();
            return !seen.containsKey(file.key())
                    && (file.identity().isEmpty() || identities.add(file.identity()))
                    && seen.put(file.key(), sighting) == null;
        }

        private boolean hasChanged(FoundFile sighting) {
            InputFile file = sighting.file();
            InputFile passed = passedOver.get(file.key());
            if (file.pipe()) {
                if (passedOver.put(file.key(), file) == null) {
                    plan.addPipe(file);
                }
                return false;
            }
            if (passed != null && passed.looksLike(file)) {
                // A remote failure may pass, so the file is tried whenever a listing has seen it anew.
                if (!file.address().isRemote() || passed.rank() == file.rank()) {
                    return false;
                }
                passedOver.remove(file.key());
            }
            TrackedFile tracked = present.get(file.key());
            if (tracked == null
                    || !tracked.looksLike(file)
                    || (tracked.log.skipped && sighting.role() == Role.WATCHED)) {
                return true;
            }
            tracked.listed = file;
            return tracked.state == State.PARTIAL && !tracked.tried;
        }

        private List<Found> probe(List<FoundFile> sightings) {
            boolean remote =
                    sightings.stream().anyMatch(each -> each.file().address().isRemote());
            Map<FoundFile, IOException> failures = Collections.synchronizedMap(new IdentityHashMap<>());
            List<Optional<Found>> probed = (remote ? threads : new ReadThreads(1)).map(sightings, sighting -> {
                readLog.pulse().move();
                try {
                    return readLog.isStopped()
                            ? Optional.empty()
                            : Optional.of(new Found(
                                    sighting, FileProbe.of(sighting.file().pinned(null), charset)));
                } catch (IOException e) {
                    failures.put(sighting, e);
                    return Optional.empty();
                }
            });
            sightings.forEach(
                    sighting -> Optional.ofNullable(failures.get(sighting)).ifPresent(e -> failed(sighting, e)));
            return probed.stream().flatMap(Optional::stream).toList();
        }

        /** Applies a step to each file, and returns the files that it did not handle. */
        private List<Found> each(List<Found> files, Step step) {
            List<Found> rest = new ArrayList<>();
            for (Found found : files) {
                readLog.pulse().move();
                try {
                    if (!step.take(found)) {
                        rest.add(found);
                    }
                } catch (IOException e) {
                    // The file could not be examined, so what was tracked at its path stays as it is.
                    displaced.remove(present.get(found.file().key()));
                    failed(found.sighting(), e);
                }
            }
            return rest;
        }

        private void failed(FoundFile sighting, IOException failure) {
            if (failure instanceof FileMovedException || failure instanceof NoSuchFileException) {
                settled = false;
                return;
            }
            passedOver.put(sighting.file().key(), sighting.file());
            if (sighting.role() == Role.WATCHED || (sighting.role() == Role.ROTATED && !predatesWatch(sighting))) {
                readLog.gap(JsonText.printable(sighting.file().location()) + " cannot be read: "
                        + JsonText.printable(Failures.describe(failure)));
            }
        }

        private boolean continueInPlace(Found found) throws IOException {
            TrackedFile old = present.get(found.file().key());
            return old != null && old.identity.equals(found.file().identity()) && continueSame(old, found);
        }

        private boolean continueRenamed(Found found) throws IOException {
            for (TrackedFile old : index().renamedTo(found.file())) {
                if (continueSame(old, found)) {
                    return true;
                }
            }
            return false;
        }

        private boolean continueSame(TrackedFile old, Found found) throws IOException {
            TrackedLog log = old.log;
            InputFile file = found.file();
            boolean unnamed = log.fingerprint.firstLine().isEmpty()
                    && log.bookmark.equals(Bookmark.START)
                    && old.key.equals(file.key())
                    && log.files.size() == 1;
            if (log.fingerprint.length() == 0 || unnamed) {
                // It was empty, or had only the start of a line. It may be the start of a copy, and another instance
                // would
                // name it by its whole first line, so it is judged anew.
                forget(old);
                old.release();
                places.remove(log);
                return false;
            }
            Overlap overlap = found.probe().overlapWith(log.fingerprint);
            // A copy may be shorter than what was read of its log. The log itself is shorter only if it was truncated.
            boolean shortCopy = overlap != Overlap.NONE && !file.key().equals(log.origin) && file.size() >= old.size;
            if (overlap != Overlap.WHOLE && !shortCopy) {
                return false;
            }
            TrackedFile tracked = attach(log, found, overlap);
            log.grows |= file.size() > old.size && file.key().equals(log.origin);
            tracked.handle = old.handle;
            old.handle = null;
            forget(old);
            return true;
        }

        private void forget(TrackedFile old) {
            old.log.files.remove(old);
            present.remove(old.key, old);
            displaced.remove(old);
        }

        private void depart(TrackedFile old) {
            present.remove(old.key, old);
            FoundFile successor = seen.get(old.key);
            if (successor != null && successor.file().identity().equals(old.identity)) {
                old.release();
            }
            removedFiles.add(old, successor != null);
            index().left(old.log);
        }

        private boolean continueCopied(Found found, boolean mayWait) throws IOException {
            if (!found.probe().hasText()) {
                return false;
            }
            RotationMatcher.Match match =
                    index().copiedTo(found.sighting(), found.probe()).orElse(null);
            if (match == null) {
                return false;
            }
            TrackedLog log = match.log();
            // Similar files that first appeared in the same listing may be two logs, and not a log and its copy.
            boolean together = log.isPresent()
                    && match.overlap() != Overlap.UNKNOWN
                    && (started.contains(log) || suspectedCopies.wasFoundTogether(found.file()));
            if (match.doubtful() || together) {
                boolean waiting = mayWait && suspectedCopies.raise(found.probe(), together);
                settled &= !waiting;
                return waiting;
            }
            attach(log, found, match.overlap());
            // A file that was replaced by a longer copy of itself will get no more.
            log.files.stream()
                    .filter(old ->
                            !old.isPresent() && old.key.equals(found.file().key()))
                    .forEach(TrackedFile::release);
            return true;
        }

        private boolean start(Found found) throws IOException {
            FoundFile sighting = found.sighting();
            if (sighting.role() == Role.WATCHED || (sighting.role() == Role.ROTATED && !isAnotherLog(sighting))) {
                String origin = sighting.role() == Role.ROTATED
                        ? sighting.origin()
                        : RotatedName.originOf(found.file().key());
                long since = watchedSince.getOrDefault(origin, found.file().modifiedMillis());
                TrackedLog log = places.create(origin, found.probe().head(), since);
                log.skipped = sighting.role() == Role.ROTATED && predatesWatch(sighting);
                attach(log, found, Overlap.WHOLE);
                started.add(log);
                index().add(log);
            }
            return true;
        }

        /**
         * Returns whether a file that is named like a rotated one, such as {@code app.2.log}, is a separate log. That
         * is assumed if the name is ambiguous and the content read from the named log is still in a tracked file.
         */
        private boolean isAnotherLog(FoundFile rotated) {
            return !rotations.isSurelyRotated(rotated)
                    && !predatesWatch(rotated)
                    && places.logs().stream()
                            .anyMatch(log -> log.origin.equals(rotated.origin())
                                    && log.isPresent()
                                    && log.fingerprint.length() > 0
                                    && !log.skipped
                                    && !started.contains(log));
        }

        private boolean predatesWatch(FoundFile rotated) {
            return rotated.file().modifiedMillis() < watchedSince.getOrDefault(rotated.origin(), Long.MAX_VALUE);
        }

        private TrackedFile attach(TrackedLog log, Found found, Overlap overlap) throws IOException {
            InputFile file = found.file();
            boolean hasMore = overlap == Overlap.WHOLE
                    ? file.size() > 0 || found.probe().hasText()
                    : found.probe().reaches(log.bookmark.offset());
            log.skipped &= found.sighting().role() != Role.WATCHED;
            if (overlap == Overlap.WHOLE) {
                log.saw(found.probe().head());
            }
            TrackedFile tracked = new TrackedFile(
                    log, file.key(), file.identity(), file.size(), file.modifiedMillis(), State.COMPLETE);
            tracked.listed = found.sighting().file();
            log.files.add(tracked);
            present.put(tracked.key, tracked);
            presentHasChanged = true;
            // If this file reveals a new pattern of rotated names, list again to find other files that match it.
            settled &= log.skipped || !rotations.learn(log.origin, file.key());
            places.changed(log);
            if (hasMore && !log.skipped) {
                tracked.state = State.PARTIAL;
                plan.add(tracked, found.probe());
            }
            return tracked;
        }

        /** Looks for the logs whose content is in no listed file, among the other files of their folders. */
        private void searchFor(List<TrackedFile> left) {
            Map<Path, Long> folders = new LinkedHashMap<>();
            Stream.concat(left.stream(), removedFiles.missed().stream())
                    .filter(old -> !old.log.isPresent() && !old.log.skipped)
                    .forEach(old -> rotations
                            .foldersOf(old.key)
                            .forEach(folder -> folders.merge(folder, old.modifiedMillis, Math::min)));
            folders.forEach((folder, oldest) -> each(
                    probe(rotations.filesIn(folder, key -> !seen.containsKey(key) && !present.containsKey(key)).stream()
                            .filter(file -> file.modifiedMillis() >= oldest)
                            .map(file -> new FoundFile(file, Role.OTHER, ""))
                            .filter(this::see)
                            .toList()),
                    each -> continueRenamed(each) || continueCopied(each, false)));
        }

        private boolean isOrigin(Found found) {
            String name = RotatedName.nameIn(found.file().key());
            return RotatedName.withoutSuffix(name).isEmpty()
                    && RotatedName.withoutInfix(name).isEmpty();
        }

        /** Returns the matcher, which is built lazily since it is not needed while files only grow. */
        private RotationMatcher index() {
            if (index == null) {
                index = new RotationMatcher(places.logs());
            }
            return index;
        }
    }
}
