package dev.tidemark.registry;

import static dev.tidemark.registry.Schemas.assertRefused;
import static dev.tidemark.registry.Schemas.record;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.store.memory.MemoryStore;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RulesTest {
    /** Named in this module's test resources. */
    public static final class NoPasswords implements RegistryRule {
        @Override
        public List<RuleViolation> check(Proposal proposal) {
            return proposal.schema().text().contains("\"password\"")
                    ? List.of(
                            new RuleViolation("$.password", "NO_PASSWORDS", RuleViolation.NO_VERSION, "not on a topic"))
                    : List.of();
        }
    }

    private final MemoryStore store = new MemoryStore();

    @Test
    void aRuleOnTheClassPathJudgesEvenAFirstVersionAtLevelNone() {
        SchemaRegistry registry = SchemaRegistry.on(store);
        registry.configure(null, new SubjectConfig(CompatibilityLevel.NONE, null));

        assertThat(assertRefused(Reason.INCOMPATIBLE, () -> registry.register("s", record("password:string"))))
                .hasMessageEndingWith("$.password: not on a topic (rule NO_PASSWORDS)");
        assertThat(registry.register("s", record("name:string")).id()).isEqualTo(1);
    }

    @Test
    void aRuleThatThrowsLetsNothingIn() {
        SchemaRegistry registry = SchemaRegistry.on(store, List.of(proposal -> {
            throw new IllegalStateException("no directory");
        }));

        assertThat(assertRefused(Reason.RULE_FAILED, () -> registry.register("s", record("a:int"))))
                .hasMessageContaining("no directory");
        assertThat(registry.subjects("", Scope.ALL)).isEmpty();
    }

    @Test
    void aVersionThatArrivesDuringTheJudgingIsJudgedAgainstToo() {
        SchemaRegistry other = SchemaRegistry.on(store);
        other.register("s", record("a:int"));
        List<Integer> comparedWith = new ArrayList<>();
        SchemaRegistry registry = SchemaRegistry.on(store, List.of(proposal -> {
            comparedWith.add(proposal.earlier().get(0).version());
            other.register("s", record("a:int x?:int"));
            return List.of();
        }));

        assertRefused(Reason.INCOMPATIBLE, () -> registry.register("s", record("a:int x?:string")));
        assertThat(comparedWith).containsExactly(1, 2);
    }
}
