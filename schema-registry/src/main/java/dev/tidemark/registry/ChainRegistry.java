package dev.tidemark.registry;

import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.registry.StepVerdict.Status;
import dev.tidemark.upcast.Chain;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * The upcaster chains of a {@link SchemaRegistry}'s subjects, kept in the same log and with the same guarantees.
 *
 * <p>To make an incompatible change, register the chain with its new last step, and then the schema. The schema is
 * accepted if applying the step to the previous version produces it.
 */
public final class ChainRegistry {
    private record Stored(int version, ChainBasis basis) {}

    private final Session session;
    private final CompatibilityChecker judge;

    ChainRegistry(Session session, CompatibilityChecker judge) {
        this.session = session;
        this.judge = judge;
    }

    /**
     * Makes a chain the latest of the subject that it names, unless it already is.
     *
     * @throws RegistryException if a step does not produce the next version's schema, or the chain leaves out a version
     *     that the latest chain covers
     */
    public ChainVersion register(Chain chain) {
        while (true) {
            ChainBasis basis = session.read(state -> basis(state, chain));
            List<StepVerdict> verdicts = basis.verdicts(judge);
            requireNoneWrong(chain, verdicts);
            OptionalInt version = session.write(state -> add(state, basis));
            if (version.isPresent()) {
                return new ChainVersion(version.getAsInt(), chain, verdicts);
            }
        }
    }

    /** Returns the numbers of a subject's chains. */
    public List<Integer> versions(String subject) {
        int count =
                session.read(state -> state.subject(subject, Scope.ALL).chains().size());
        return IntStream.rangeClosed(1, count).boxed().toList();
    }

    /** Returns a subject's chain by its number, or the {@link SchemaRegistry#LATEST}. */
    public ChainVersion version(String name, int version) {
        Stored stored = session.read(state -> {
            Subject subject = state.subject(name, Scope.ALL);
            int count = subject.chains().size();
            int number = version == SchemaRegistry.LATEST ? count : version;
            if (number < 1 || number > count) {
                throw new RegistryException(
                        Reason.CHAIN_NOT_FOUND,
                        Names.describe(name) + " has no chain"
                                + (count == 0 ? "" : " " + version + "; its first is 1 and its latest is " + count));
            }
            return new Stored(number, ChainBasis.of(subject, subject.chains().get(number - 1)));
        });
        return new ChainVersion(
                stored.version(), stored.basis().chain(), stored.basis().verdicts(judge));
    }

    private static ChainBasis basis(RegistryState state, Chain chain) {
        return ChainBasis.of(state.subject(chain.subject(), Scope.ALL), chain);
    }

    /** Adds the chain, or returns empty so that the caller retries if the subject changed since it was verified. */
    private static Decision<OptionalInt> add(RegistryState state, ChainBasis judged) {
        Chain chain = judged.chain();
        if (!basis(state, chain).equals(judged)) {
            return Decision.of(OptionalInt.empty());
        }
        Subject subject = state.subject(chain.subject(), Scope.ALL);
        int count = subject.chains().size();
        if (count > 0 && subject.chains().get(count - 1).equals(chain)) {
            return Decision.of(OptionalInt.of(count));
        }
        state.requireWritable(chain.subject());
        if (count > 0) {
            requireSpan(subject, subject.chains().get(count - 1), chain);
        }
        return Decision.of(OptionalInt.of(count + 1), new Entry.ChainAdded(chain));
    }

    /**
     * Requires a new chain to cover every stored version that the latest chain covers, since a version may have been
     * accepted only because of a step.
     */
    private static void requireSpan(Subject subject, Chain latest, Chain chain) {
        for (int version : subject.in(Scope.ALL)
                .subMap(latest.firstVersion(), true, latest.lastVersion(), true)
                .keySet()) {
            if (version < chain.firstVersion() || version > chain.lastVersion()) {
                throw new RegistryException(
                        Reason.INVALID_CHAIN,
                        "The chain leaves out version " + version + ", which the latest chain reaches. Send the whole"
                                + " chain, or first delete that version permanently");
            }
        }
    }

    private static void requireNoneWrong(Chain chain, List<StepVerdict> verdicts) {
        List<String> faults = new ArrayList<>();
        for (int i = 0; i < verdicts.size(); i++) {
            if (verdicts.get(i).status() == Status.WRONG) {
                faults.add("In " + chain.steps().get(i) + ": "
                        + String.join("; ", verdicts.get(i).reasons()));
            }
        }
        if (!faults.isEmpty()) {
            throw new RegistryException(
                    Reason.INVALID_CHAIN, "The chain does not fit the subject's schemas. " + String.join(". ", faults));
        }
    }
}
