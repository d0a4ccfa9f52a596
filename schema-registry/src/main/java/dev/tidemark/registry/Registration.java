package dev.tidemark.registry;

import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.text.JsonText;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Adds a version that is checked for compatibility, and given an id and a GUID. */
final class Registration {
    private static final int VIOLATIONS_IN_A_MESSAGE = 10;

    /** The result of one attempt: the registered version, or a snapshot to check the schema against before retrying. */
    private sealed interface Step {}

    private record Done(SubjectVersion version) implements Step {}

    private record ToJudge(CompatibilityBasis basis) implements Step {}

    private final String subject;
    private final Candidate candidate;
    private final int number;

    /** @param number as {@link SchemaRegistry#register(String, SchemaDefinition, int)} takes it */
    Registration(String subject, Candidate candidate, int number) {
        this.subject = subject;
        this.candidate = candidate;
        this.number = number;
    }

    /** @param precondition is run on the state that each attempt is decided on, and refuses by throwing */
    SubjectVersion run(Session session, CompatibilityChecker judge, Consumer<RegistryState> precondition) {
        Step step = session.write(state -> decide(state, null));
        while (step instanceof ToJudge next) {
            List<RuleViolation> violations = judge.violations(next.basis(), candidate);
            if (!violations.isEmpty()) {
                throw incompatible(next.basis(), violations);
            }
            step = session.write(state -> {
                Decision<Step> decision = decide(state, next.basis());
                if (!decision.entries().isEmpty()) {
                    precondition.accept(state);
                }
                return decision;
            });
        }
        SubjectVersion version = ((Done) step).version();
        RegisteredSchema schema = session.known().get(version.contextId());
        // The next version will be compared with this one.
        if (schema != null
                && schema.source().text().equals(candidate.source().text())
                && schema.structureHash.equals(candidate.structureHash())) {
            judge.remember(schema, candidate.parsed());
        }
        return version;
    }

    private Decision<Step> decide(RegistryState state, @Nullable CompatibilityBasis passed) {
        VersionMatcher matcher = new VersionMatcher(state, subject, candidate);
        Optional<StoredVersion> existing = matcher.registered(number);
        if (existing.isPresent()) {
            return Decision.of(new Done(existing.get().view()));
        }
        state.requireWritable(subject);
        if (state.mode(subject) == Mode.IMPORT) {
            throw notPermitted(Names.describe(subject) + " is in IMPORT mode, where a schema must come with its id");
        }
        candidate.requireReferences(state, Scope.LIVE);
        VersionKey key = nextKey(state, subject);
        if (number > 0 && number != key.version()) {
            throw new RegistryException(
                    Reason.INVALID_SCHEMA, "The schema was sent as version " + number + ", and the next is " + key);
        }
        DataContract contract = matcher.inherited().numbered(key.version(), number != SchemaRegistry.ANY_VERSION);
        CompatibilityBasis basis = CompatibilityBasis.of(state, subject, contract);
        if (!basis.equals(passed)) {
            return Decision.of(new ToJudge(basis));
        }
        Decision<SubjectVersion> added = state.schemas().like(candidate).stream()
                .filter(same -> same.key.context().equals(candidate.context())
                        && same.contract().equals(contract))
                .findFirst()
                .map(same -> addVersion(state, key, same))
                .orElseGet(() -> addNew(state, key, contract));
        return new Decision<>(new Done(added.result()), added.entries());
    }

    private Decision<SubjectVersion> addNew(RegistryState state, VersionKey key, DataContract contract) {
        String context = candidate.context();
        ContextId id = new ContextId(context, after(state.schemas().highestId(context), "id"));
        SchemaDefinition source = candidate.stored(contract);
        String usual =
                Guids.of(candidate.parsed().printedText().map(source::withText).orElse(source));
        String guid = freeGuid(state, usual, RegisteredSchema.fingerprint(candidate.structureHash(), contract));
        return addSchema(state, key, new Entry.SchemaAdded(id, List.of(guid), candidate.digest(), source));
    }

    /** Returns a schema's usual GUID, unless that names another schema. */
    static String freeGuid(RegistryState state, String usual, String fingerprint) {
        return state.schemas().withGuid(usual).stream()
                        .allMatch(holder -> holder.fingerprint().equals(fingerprint))
                ? usual
                : Guids.alternative(fingerprint);
    }

    static Decision<SubjectVersion> addVersion(RegistryState state, VersionKey key, RegisteredSchema schema) {
        checkName(state, key.subject());
        return Decision.of(new StoredVersion(key, schema, false).view(), new Entry.VersionAdded(key, schema.key));
    }

    static Decision<SubjectVersion> addSchema(RegistryState state, VersionKey key, Entry.SchemaAdded schema) {
        checkName(state, key.subject());
        return Decision.of(
                new SubjectVersion(
                        key.subject(),
                        key.version(),
                        schema.key().id(),
                        schema.guids().get(0),
                        schema.source(),
                        false),
                schema,
                new Entry.VersionAdded(key, schema.key()));
    }

    static VersionKey nextKey(RegistryState state, String name) {
        Subject found = state.subjects().get(name);
        return new VersionKey(name, after(found == null ? 0 : found.highestNumber(), "version number"));
    }

    private static void checkName(RegistryState state, String name) {
        if (!state.subjects().containsKey(name)) {
            Names.checkNew(name);
        }
    }

    private static int after(int highest, String what) {
        if (highest == Integer.MAX_VALUE) {
            throw notPermitted("No " + what + " is left after " + highest);
        }
        return highest + 1;
    }

    static RegistryException notPermitted(String message) {
        return new RegistryException(Reason.NOT_PERMITTED, message);
    }

    private static RegistryException incompatible(CompatibilityBasis basis, List<RuleViolation> violations) {
        int more = violations.size() - VIOLATIONS_IN_A_MESSAGE;
        return new RegistryException(
                Reason.INCOMPATIBLE,
                "The schema is incompatible with subject " + JsonText.quote(basis.subject()) + ", whose level is "
                        + basis.policy().level() + ". "
                        + violations.stream()
                                .limit(VIOLATIONS_IN_A_MESSAGE)
                                .map(violation -> JsonText.printable(violation.toString()))
                                .collect(Collectors.joining("; "))
                        + (more > 0 ? "; and " + more + " more" : ""),
                violations);
    }
}
