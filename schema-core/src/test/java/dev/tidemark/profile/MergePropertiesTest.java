package dev.tidemark.profile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.schema.Change;
import dev.tidemark.schema.ChangeKind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.Witness;
import dev.tidemark.settings.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class MergePropertiesTest {
    /** A low key limit makes maps, at different moments in different batches. */
    private static Settings settings(RandomJson json) {
        return Settings.of(
                Map.of("limit.object.keys", List.of("3", "6", "10000").get(json.below(3))));
    }

    private static Profile profile(RandomJson json, Settings settings, int partition) {
        Profiler profiler = new Profiler(settings);
        List<String> records = json.records(5);
        for (int offset = 0; offset < records.size(); offset++) {
            profiler.add(records.get(offset).getBytes(UTF_8), "t", partition, offset);
        }
        return profiler.profile();
    }

    @Property(tries = 300, seed = "1")
    void profilesMergeAssociativelyAndCommutatively(@ForAll long seed) {
        RandomJson json = new RandomJson(seed);
        Settings settings = settings(json);
        Profile a = profile(json, settings, 0);
        Profile b = profile(json, settings, 1);
        Profile c = profile(json, settings, 2);

        assertThat(a.merge(b).toPaths()).isEqualTo(b.merge(a).toPaths());
        assertThat(a.merge(b).merge(c).toPaths()).isEqualTo(a.merge(c.merge(b)).toPaths());
        assertThat(a.merge(new Profiler().profile()).toPaths()).isEqualTo(a.toPaths());
    }

    @Property(tries = 500, seed = "2")
    void schemasMergeByTheLaws(@ForAll long seed) {
        RandomJson json = new RandomJson(seed);
        Schema a = profile(json, settings(json), 0).schema();
        Schema b = profile(json, settings(json), 0).schema();
        Schema c = profile(json, settings(json), 0).schema();
        Schema both = a.merge(b);

        assertThat(both).isEqualTo(b.merge(a)).hasSameHashCodeAs(b.merge(a));
        assertThat(both.merge(c)).isEqualTo(a.merge(b.merge(c)));
        assertThat(both.merge(a)).isSameAs(both);
        assertThat(both.merge(b)).isSameAs(both);
        assertThat(Schema.empty().merge(a)).isEqualTo(a);
        for (Schema other : List.of(a, b, c, both, b.merge(a))) {
            assertThat(both.diff(other).isEmpty()).isEqualTo(both.equals(other));
            assertThat(other.diff(both).isEmpty()).isEqualTo(both.equals(other));
        }
        assertThat(a.diff(both).changes()).noneMatch(change -> change.kind() == ChangeKind.REVERTED);
    }

    @Property(tries = 400, seed = "3")
    void anyBatchingInAnyOrderGivesTheSameProfileAndWitnesses(@ForAll long seed) {
        RandomJson json = new RandomJson(seed);
        Settings settings = settings(json);
        Profile earlier = profile(json, settings, 0);
        // Repeats let the scanner learn whole layouts, which new records then leave.
        List<String> records = new ArrayList<>();
        json.records(12).forEach(record -> records.addAll(Collections.nCopies(json.below(3) == 0 ? 40 : 1, record)));
        Profiler inOrder = new Profiler(settings);
        List<Integer> order = new ArrayList<>();
        for (int offset = 0; offset < records.size(); offset++) {
            inOrder.add(records.get(offset).getBytes(UTF_8), "t", 1, offset);
            order.add(json.below(offset + 1), offset);
        }

        List<Profiler> workers = List.of(new Profiler(settings), new Profiler(settings), new Profiler(settings));
        Profile merged = new Profiler(settings).profile();
        for (int offset : order) {
            Profiler worker = workers.get(json.below(3)).add(records.get(offset).getBytes(UTF_8), "t", 1, offset);
            merged = json.below(20) == 0 ? merged.merge(worker.drain()) : merged;
        }
        for (Profiler worker : workers) {
            merged = merged.merge(worker.drain());
        }

        assertThat(merged.toPaths()).isEqualTo(inOrder.profile().toPaths());
        assertThat(earlier.diff(merged).changes())
                .isEqualTo(earlier.diff(inOrder.profile()).changes());
    }

    @Property(tries = 200, seed = "6")
    void aBatchOfKnownLayoutsGivesWhatANewProfilerWould(@ForAll long seed) {
        RandomJson json = new RandomJson(seed);
        Settings settings = Settings.of(Map.of("maps", "off", "detect", json.below(2) == 0 ? "formats" : "off"));
        List<String> records = json.records(8);
        Profiler experienced = new Profiler(settings);
        int offset = 0;
        for (int batch = 0; batch < 8; batch++) {
            Profiler fresh = new Profiler(settings);
            for (int left = batch == 0 ? 200 : 1 + json.below(20); left > 0; left--, offset++) {
                byte[] record = records.get(json.below(records.size())).getBytes(UTF_8);
                experienced.add(record, "t", 0, offset);
                fresh.add(record, "t", 0, offset);
            }
            Profile actual = experienced.drain();
            Profile expected = fresh.drain();

            assertThat(actual.toPaths()).isEqualTo(expected.toPaths());
            assertThat(actual.schema().toTree()).isEqualTo(expected.schema().toTree());
            expected.schema().walk((path, schema, field) -> {
                assertThat(actual.format(path)).isEqualTo(expected.format(path));
                schema.kinds()
                        .forEach(
                                kind -> assertThat(actual.witness(path, kind)).isEqualTo(expected.witness(path, kind)));
            });
        }
    }

    @Property(tries = 300, seed = "4")
    void everyRecordFitsTheSchemaEvenPastTheLimits(@ForAll long seed) {
        RandomJson json = new RandomJson(seed);
        Profiler profiler = new Profiler(
                settings(json).with("limit.paths", List.of("8", "30", "250000").get(json.below(3))));
        List<String> records = json.records(25);
        records.forEach(profiler::add);
        Schema schema = profiler.schema();

        assertThat(profiler.profile().records()).isEqualTo(records.size());
        for (String record : records) {
            assertThat(schema.merge(new Profiler().add(record).schema()))
                    .as(record)
                    .isSameAs(schema);
        }
    }

    @Property(tries = 300, seed = "5")
    void aWitnessIsTheFirstRecordToShowItsChange(@ForAll long seed) {
        RandomJson json = new RandomJson(seed);
        Profile earlier = profile(json, Settings.defaults(), 0);
        List<String> records = json.records(8);
        Profiler later = new Profiler();
        Map<String, Long> firstShown = new HashMap<>();
        for (int offset = 0; offset < records.size(); offset++) {
            later.add(records.get(offset).getBytes(UTF_8), "t", 1, offset);
            for (Change change : earlier.diff(later.profile()).changes()) {
                firstShown.putIfAbsent(fact(change), (long) offset);
            }
        }
        for (Change change : earlier.diff(later.profile()).changes()) {
            assertThat(change.witness())
                    .as(change.toString())
                    .isEqualTo(Witness.atOffset("t", 1, firstShown.get(fact(change))));
        }
    }

    /** A kind that arrives is the same fact whether it goes on to win or to lose. */
    private static String fact(Change change) {
        boolean aboutAKind = change.to() != null && change.kind() != ChangeKind.FIELD_ADDED && change.from() != null;
        return change.path() + " " + (aboutAKind ? change.to() : change.kind());
    }
}
