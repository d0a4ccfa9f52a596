package dev.tidemark.validator;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.tidemark.contract.Contract;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.Profiler;
import dev.tidemark.profile.Violations;
import dev.tidemark.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the scan's verdicts against the library's, on streams long enough for layouts to be learned and cleared. */
class AgreementTest {
    private static final int SEEDS = Integer.getInteger("tidemark.seeds", 250);
    private static final int RECORDS = 400;
    private static final SchemaRegistry LIBRARY = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);

    /** Each hides something else from the scanner. */
    private static final List<Map<String, String>> WAYS_TO_READ = List.of(
            Map.of(),
            Map.of("maps", "off"),
            Map.of("detect", "formats"),
            Map.of("limit.object.keys", "3"),
            Map.of("limit.paths", "12"),
            Map.of("hint.$.a", "string", "hint.$.b", "map"));

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void noViolationIsFalseAndNoneIsMissedUnlessAKeywordIsNamedAsUnchecked(boolean onlyStructure) {
        long violating = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            violating += checkStream(new RandomContracts(seed, onlyStructure));
        }
        assertThat((double) violating / SEEDS / RECORDS).isBetween(0.2, 0.8);
    }

    private static long checkStream(RandomContracts random) {
        String contract = random.contract().replace('\'', '"');
        Settings settings = Settings.of(random.pick(WAYS_TO_READ)).with("contract.*", contract);
        Judge judge = new Judge(contract, settings);
        Profiler stream = new Profiler(settings);
        Profiler strict = new Profiler(settings.with("contracts.keep.out", "true"));
        Profiler ofGoodRecords = new Profiler(settings.with("contract.*", ""));
        Map<String, Boolean> verdicts = new HashMap<>();
        long violating = 0;
        for (String quoted : random.records(RECORDS)) {
            String record = quoted.replace('\'', '"');
            stream.add(record);
            strict.add(record);
            if (verdicts.computeIfAbsent(record, judge::violates)) {
                violating++;
            } else {
                ofGoodRecords.add(record);
            }
            if (random.chance(150)) {
                // A harvest puts the layouts to sleep.
                stream.profile();
            }
        }
        Violations found = stream.profile().violations();
        Profile kept = strict.profile();
        assertThat(found.records()).as(contract).isEqualTo(violating);
        assertThat(kept.violations().list()).as(contract).containsExactlyInAnyOrderElementsOf(found.list());
        assertThat(kept.violations().keptOut()).isEqualTo(violating);
        assertThat(kept.toPaths())
                .as(contract)
                .isEqualTo(ofGoodRecords.profile().toPaths());
        return violating;
    }

    /** Judges one record by itself, in three ways that must agree. */
    private static final class Judge {
        private final String contract;
        private final Settings settings;
        private final boolean whole;
        private final Schema library;
        private final Profiler validating;

        Judge(String contract, Settings settings) {
            this.contract = contract;
            this.settings = settings;
            this.whole = Contract.compile(contract).unchecked().stream().noneMatch(Contract.Unchecked::meaningful);
            this.library = LIBRARY.getSchema(contract);
            this.validating = new Profiler(settings.with("contracts.validate", "true"));
        }

        boolean violates(String record) {
            String place = record + " against " + contract;
            boolean invalid = !library.validate(record, InputFormat.JSON).isEmpty();
            boolean found =
                    !new Profiler(settings).add(record).drain().violations().isEmpty();
            assertThat(found).as(place).isIn(invalid, invalid && whole);
            assertThat(validating.add(record).drain().violations().list())
                    .as(place)
                    .noneMatch(violation -> violation.rule().equals("validate"))
                    .matches(list -> list.isEmpty() != invalid);
            return found;
        }
    }
}
