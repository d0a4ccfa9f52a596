package dev.tidemark.monitor.internal.detect;

import static java.util.Objects.requireNonNull;

import dev.tidemark.activity.SchemaUses;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.status.ProducerSummary;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;

/** Describes a topic's producers from what the detectors remember. */
final class ProducerSummaries {
    /** Words in the name of a field that says who sent a record, likeliest first. */
    private static final List<String> WORDS = List.of(
            "producer",
            "app",
            "application",
            "service",
            "sender",
            "publisher",
            "emitter",
            "source",
            "client",
            "system",
            "origin",
            "sdk",
            "platform",
            "agent",
            "host");

    private ProducerSummaries() {}

    static List<ProducerSummary> of(Producers producers, Senders senders, SchemaUses schemas) {
        boolean hasSchemas = schemas.hasSchemas();
        List<ProducerSummary> all = new ArrayList<>();
        for (String name : new TreeSet<>(producers.names())) {
            boolean only = name.isEmpty() && producers.names().size() == 1;
            SenderHistory times = only ? senders.stream : senders.byName.get(name);
            boolean timed = times != null && times.records > 0;
            if (timed || producers.records(name) > 0) {
                all.add(new ProducerSummary(
                        name,
                        timed ? requireNonNull(times).records : producers.records(name),
                        Instant.ofEpochMilli(timed ? requireNonNull(times).lastSeen : producers.lastTime(name)),
                        times == null ? Double.NaN : times.hours.lastDayMean(),
                        producers.view(name).root.all().stream()
                                .flatMap(at -> describe(at).stream())
                                .toList(),
                        hasSchemas ? schemas.of(name) : List.of()));
            }
        }
        return all;
    }

    private static Optional<ProducerSummary.PathSummary> describe(PathHistory at) {
        long[] counts = at.kinds.recent;
        double values = (double) Arrays.stream(counts).sum();
        if (at.parent == null || values == 0) {
            return Optional.empty();
        }
        double presence = 1;
        if (at.path.step() == SchemaPath.Step.FIELD) {
            double lately = Math.min(1, values / (double) at.parent.kinds.recent[counts.length - 1]);
            presence = at.presence.presenceWhileQuietOr(
                    at.parent.objects, at.missing.isHigh() ? 1 - at.missing.rateInIncidentOr(1 - lately) : lately);
        }
        return Optional.of(new ProducerSummary.PathSummary(at.path, presence, at.kinds.shares(at.nulls)));
    }

    /** Returns the string fields, outside arrays and maps, that have a telling name and few values. */
    static List<SchemaPath> likelyFields(Schema schema, TopicValues values) {
        List<SchemaPath> likely = new ArrayList<>();
        schema.walk((path, at, field) -> {
            if (at.type() == Kind.STRING
                    && values.distinct(path) > 0
                    && rank(path) < WORDS.size()
                    && path.steps().stream().allMatch(step -> step.step() == SchemaPath.Step.FIELD)) {
                likely.add(path);
            }
        });
        likely.sort(Comparator.comparing((SchemaPath path) -> values.distinct(path) == 1)
                .thenComparing(ProducerSummaries::rank));
        return likely;
    }

    /** Splits a path such as {@code $.meta.appName} into its words. */
    private static int rank(SchemaPath path) {
        return Arrays.stream(path.toString().split("[^A-Za-z]+|(?<=[a-z])(?=[A-Z])"))
                .mapToInt(word -> WORDS.indexOf(word.toLowerCase(Locale.ROOT)))
                .filter(index -> index >= 0)
                .min()
                .orElse(WORDS.size());
    }
}
