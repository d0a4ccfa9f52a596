package dev.tidemark.spark;

import dev.tidemark.profile.ReadSummary;
import dev.tidemark.profile.ReadTally;
import dev.tidemark.profile.RejectReason;
import dev.tidemark.profile.Rejection;
import dev.tidemark.schema.Witness;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Adds up what tasks have read and rejected, in a serializable form. Not thread-safe. */
final class Tally implements Serializable {
    /** Fixed, since a tally is stored in streaming checkpoints as part of a {@link GroupProfile}. */
    private static final long serialVersionUID = 1;

    private static final int NO_PARTITION = -1;

    /** A rejected record. {@code sender} is null if it was read from a checkpoint that lacks that field. */
    private record Example(
            RejectReason reason,
            String source,
            int partition,
            long place,
            String detail,
            long bytes,
            @Nullable Map<String, String> sender)
            implements Serializable {
        static Example of(Rejection rejection) {
            Witness at = rejection.place();
            return new Example(
                    rejection.reason(),
                    at.source(),
                    at.partition().orElse(NO_PARTITION),
                    at.line().orElseGet(() -> at.offset().orElseThrow()),
                    rejection.detail(),
                    rejection.bytes(),
                    at.sender());
        }

        Example plusLines(long lines) {
            return new Example(reason, source, partition, place + lines, detail, bytes, sender);
        }

        Rejection rejection() {
            Witness witness = partition == NO_PARTITION
                    ? Witness.atLine(source, place)
                    : Witness.atOffset(source, partition, place);
            return new Rejection(reason, sender == null ? witness : witness.withSender(sender), detail, bytes);
        }
    }

    private final Map<RejectReason, Long> rejected = new EnumMap<>(RejectReason.class);
    private final List<Example> examples = new ArrayList<>();
    private final List<String> gaps = new ArrayList<>();
    /** Null if this tally was read from a checkpoint that lacks this field. */
    private @Nullable List<String> warnings;

    private long records;
    private long bytes;
    private long tombstones;
    private long unsampled;

    static Tally of(ReadSummary summary) {
        Tally tally = new Tally();
        tally.add(summary);
        return tally;
    }

    /** Adds what was read after everything here. */
    void add(ReadSummary later) {
        ReadTally tally = ReadTally.of(summary());
        tally.add(ReadTally.of(later));
        ReadSummary sum = tally.summary();
        records = sum.records();
        bytes = sum.bytes();
        tombstones = sum.tombstones();
        unsampled = sum.unsampled();
        rejected.putAll(sum.rejected());
        sum.firstRejections().stream().skip(examples.size()).map(Example::of).forEach(examples::add);
        gaps.addAll(sum.gaps().subList(gaps.size(), sum.gaps().size()));
        warnings = new ArrayList<>(sum.warnings());
    }

    /** Adds to the line numbers reported for one source, now that it is known how many lines came before them. */
    void addLines(String location, long lines) {
        examples.replaceAll(example ->
                example.partition() == NO_PARTITION && example.source().equals(location)
                        ? example.plusLines(lines)
                        : example);
        // A gap or a warning is a sentence, which starts with its place if it has one.
        String lineOne = Witness.atLine(location, 1).toString();
        String lead = lineOne.substring(0, lineOne.length() - 1);
        Pattern place = Pattern.compile("^" + Pattern.quote(lead) + "(\\d+)");
        UnaryOperator<String> moved = sentence -> place.matcher(sentence)
                .replaceFirst(found -> Matcher.quoteReplacement(lead + (Long.parseLong(found.group(1)) + lines)));
        gaps.replaceAll(moved);
        if (warnings != null) {
            warnings.replaceAll(moved);
        }
    }

    ReadSummary summary() {
        return new ReadSummary(
                records,
                bytes,
                tombstones,
                unsampled,
                rejected,
                examples.stream().map(Example::rejection).toList(),
                gaps,
                warnings == null ? List.of() : warnings);
    }
}
