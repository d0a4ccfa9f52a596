package dev.tidemark.activity;

import static java.util.Objects.requireNonNull;

import dev.tidemark.monitor.internal.pack.PackedValues;
import dev.tidemark.schema.Witness;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** What an {@link ActivityRecorder} noted of one batch of a stream. It is used up by whoever it is handed to. */
public final class Activity {
    /** A batch that spans more time than this would blur an incident, so its samples are judged in its place. */
    private static final long LONGEST_WINDOW = Duration.ofMinutes(10).toMillis();

    private final Traffic traffic = new Traffic();
    private final Map<String, Samples> samples = new HashMap<>();
    private final Map<String, SchemaUses> schemas = new HashMap<>();
    private boolean hasProducers;

    /** Returns the activity of records of which only the number is known. */
    public static Activity of(long records) {
        Activity activity = new Activity();
        if (records > 0) {
            activity.traffic.addUntimed(Traffic.NOBODY, records);
        }
        return activity;
    }

    public Traffic traffic() {
        return traffic;
    }

    void setHasProducers(boolean named) {
        hasProducers = named;
    }

    void add(String topic, List<Sample> more) {
        samples.computeIfAbsent(topic, unused -> new Samples()).add(more, Samples.HEAP_SHARE / 4);
    }

    void addSchemas(String topic, SchemaUses more) {
        schemasOf(topic).add(more, UnaryOperator.identity());
    }

    /** Returns who has written a topic's records with which registered schema. */
    public SchemaUses schemasOf(String topic) {
        return schemas.computeIfAbsent(topic, unused -> new SchemaUses());
    }

    /** Takes over what another reader noted of later records. */
    public void add(Activity later) {
        traffic.add(later.traffic);
        later.samples.forEach((topic, more) -> add(topic, more.take()));
        later.schemas.forEach(this::addSchemas);
        hasProducers |= later.hasProducers;
    }

    /** Gives the records that have no time the time at which they were read. */
    public void stamp(Instant now) {
        traffic.stamp(now.toEpochMilli());
    }

    /** Returns whether the batch's exact counts can be judged as one window, since it has one producer and one time. */
    public boolean isOneWindow() {
        List<Traffic.Cell> cells = traffic.cells();
        // Quartiles, since a few records may be late.
        return !hasProducers
                && (cells.isEmpty()
                        || (cells.get(cells.size() * 3 / 4).bucket()
                                                - cells.get(cells.size() / 4).bucket())
                                        * Traffic.BUCKET
                                < LONGEST_WINDOW);
    }

    /** Returns a topic's samples, once this has been {@linkplain #stamp stamped}. */
    public List<Sample> takeSamples(String topic) {
        List<Sample> taken = samples.getOrDefault(topic, new Samples()).take();
        boolean window = isOneWindow();
        taken.forEach(sample -> sample.stamp(traffic, window));
        return taken;
    }

    /** Returns a form to send between machines. It holds whole records, so it must not be stored. */
    public byte[] toBytes() {
        PackedValues out = new PackedValues().putFlag(hasProducers).put(samples.size());
        out.putBytes(traffic.toBytes());
        samples.forEach((topic, ofTopic) -> {
            List<Sample> taken = ofTopic.take();
            out.putText(topic).put(taken.size());
            taken.forEach(sample -> out.putWitness(sample.witness())
                    .put(sample.time())
                    .putText(sample.producer())
                    .putBytes(sample.json()));
        });
        return out.toBytes();
    }

    /** Reads the activity of a piece of the input, whose lines were counted from the start of that piece. */
    public static Activity of(byte[] bytes, long linesBefore) {
        PackedValues in = PackedValues.of(bytes);
        Activity activity = new Activity();
        activity.hasProducers = in.nextFlag();
        int topics = in.nextLength();
        activity.traffic.add(Traffic.of(in.nextBytes()));
        for (int i = 0; i < topics; i++) {
            String topic = in.nextText();
            List<Sample> read = new ArrayList<>();
            for (int left = in.nextLength(); left > 0; left--) {
                Witness place = requireNonNull(in.nextWitness());
                Witness witness = place.line().isEmpty()
                        ? place
                        : Witness.atLine(place.source(), place.line().getAsLong() + linesBefore)
                                .withSender(place.sender());
                read.add(new Sample(in.next(), in.nextText(), in.nextBytes(), () -> witness));
            }
            activity.add(topic, read);
        }
        return activity;
    }
}
