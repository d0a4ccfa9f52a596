package dev.tidemark.registry;

import dev.tidemark.language.ParsedSchema;
import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.store.Authorship;
import dev.tidemark.store.SchemaStore;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each schema an id, keeps each subject's versions, and refuses incompatible ones. It takes schemas in every {@link
 * dev.tidemark.language.SchemaLanguage} on the class path.
 *
 * <p>Safe to use from several threads, and from any number of instances on one store. A write is atomic, is durable when
 * it returns, and is seen by every later call on any instance, with the one exception that {@link #schema(int)} describes.
 * Each instance holds all schemas in memory.
 *
 * <p>A refusal is a {@link RegistryException}. The store's own exceptions pass through; after one, it is safe to
 * register the same schema again. Where a subject may be null, null means the registry as a whole, and a name such as
 * {@code :.sales:} a {@linkplain Contexts context}. No method follows an alias but {@link #resolve}.
 */
public final class SchemaRegistry {
    /** Stands for a subject's latest version wherever a version number is expected. */
    public static final int LATEST = -1;

    /** For {@link #register(String, SchemaDefinition, int)}: the version may have any number. */
    public static final int ANY_VERSION = 0;

    private final Session session;
    private final CompatibilityChecker judge;
    private final boolean normalizes;

    private SchemaRegistry(Session session, CompatibilityChecker judge, boolean normalizes) {
        this.session = session;
        this.judge = judge;
        this.normalizes = normalizes;
    }

    /**
     * Returns the registry in a store, with the {@link RegistryRule rules} on the class path. The store is first read
     * by the first call, and stays the caller's to close.
     */
    public static SchemaRegistry on(SchemaStore store) {
        return on(
                store,
                ServiceLoader.load(RegistryRule.class).stream()
                        .map(ServiceLoader.Provider::get)
                        .toList());
    }

    /** Returns the registry in a store, with these rules in place of those on the class path. */
    public static SchemaRegistry on(SchemaStore store, List<RegistryRule> rules) {
        return new SchemaRegistry(Session.on(store, Authorship.localUser()), new CompatibilityChecker(rules), false);
    }

    /**
     * Returns the same registry, with writes recorded under this author in place of the process's account. The two
     * share their memory, so it is cheap to call for each write.
     */
    public SchemaRegistry as(String name) {
        return new SchemaRegistry(session.as(name), judge, normalizes);
    }

    /**
     * Returns the same registry for the calls that serve one request. They share one read of the store, and so see every
     * change that was acknowledged before this call, and their own, but maybe no later one. Do not keep it.
     */
    public SchemaRegistry forRequest() {
        return new SchemaRegistry(session.pinned(), judge, normalizes);
    }

    /** Returns the same registry, with schemas registered, looked up and checked as the config {@code normalize} does. */
    public SchemaRegistry normalizing() {
        return new SchemaRegistry(session, judge, true);
    }

    /** Returns every registration, delete and change of a config, mode or chain, oldest first, with its author. */
    public List<RegistryChange> history() {
        return session.read(state -> state.history().changes());
    }

    /** Returns the registry's spelling of a name that is given within a context. */
    public String qualify(String context, String name) {
        return Contexts.isQualified(name)
                ? session.read(state -> state.qualify(context, name))
                : Contexts.qualify(context, name);
    }

    /** Returns the subject that a name stands for: that of its {@linkplain SubjectConfig#alias alias}, or else itself. */
    public String resolve(String name) {
        return session.read(state -> state.followAlias(name));
    }

    /** Returns the subjects of other contexts that have an unqualified name, unless the default context has it. */
    public List<String> namesakes(String name) {
        return session.read(state -> state.namesakes(name));
    }

    /** Returns the subjects and contexts that have a config or a mode of their own, in order. */
    public List<String> configured() {
        return session.read(RegistryState::configured);
    }

    /**
     * Makes a schema the subject's next version, unless one of its live versions already has it. Returns the version. A
     * schema with an empty text stands for the latest version's, so that metadata and rules can be changed alone.
     */
    public SubjectVersion register(String subject, SchemaDefinition schema) {
        return register(subject, schema, ANY_VERSION);
    }

    /**
     * Registers a schema as a certain version. A new one gets its number in the property {@code confluent:version}.
     *
     * @param version the number, which must be the next unless that version has the schema; or {@link #LATEST}, to add
     *     a version unless the latest has the schema; or {@link #ANY_VERSION}
     */
    public SubjectVersion register(String subject, SchemaDefinition schema, int version) {
        Names.check(subject);
        if (version < LATEST) {
            throw new RegistryException(Reason.INVALID_VERSION, "Versions count from 1, so there is none " + version);
        }
        Session request = session.pinned();
        if (!schema.text().isBlank()) {
            return new Registration(subject, candidate(request, subject, schema, Scope.LIVE), version)
                    .run(request, judge, state -> {});
        }
        StoredVersion latest = request.read(state -> state.latest(subject))
                .orElseThrow(() -> new RegistryException(
                        Reason.INVALID_SCHEMA, "The schema is empty, and the subject has no version to take it from"));
        SchemaDefinition whole =
                latest.schema().source().withMetadata(schema.metadata()).withRuleSet(schema.ruleSet());
        return new Registration(subject, Candidate.read(request, subject, whole), version)
                .run(request, judge, state -> {
                    if (!state.latest(subject).map(StoredVersion::key).equals(Optional.of(latest.key()))) {
                        throw new RegistryException(
                                Reason.INVALID_SCHEMA, "The latest version changed meanwhile; try again");
                    }
                });
    }

    /**
     * Adds a version with the given id, without a compatibility check. The subject must be in {@link Mode#IMPORT}.
     *
     * @param version a number, or {@link #LATEST} for the next
     */
    public SubjectVersion importVersion(String subject, int version, int id, SchemaDefinition schema) {
        return importVersion(subject, version, id, null, schema);
    }

    /** Does what {@link #importVersion(String, int, int, SchemaDefinition)} does, and keeps the GUID if one is given. */
    public SubjectVersion importVersion(
            String subject, int version, int id, @Nullable String guid, SchemaDefinition schema) {
        Names.check(subject);
        ImportedVersion imported =
                new ImportedVersion(subject, version, id, guid, Candidate.read(session, subject, schema));
        return session.write(state -> {
            Decision<SubjectVersion> decision = imported.decide(state, false);
            if (!decision.entries().isEmpty() && state.mode(subject) != Mode.IMPORT) {
                throw new RegistryException(
                        Reason.NOT_PERMITTED,
                        Names.describe(subject) + " is not in IMPORT mode, so a schema cannot come with its id");
            }
            return decision;
        });
    }

    /** Returns why {@link #register} would find a schema incompatible, or nothing if it would not. */
    public List<RuleViolation> check(String subject, SchemaDefinition schema) {
        Session request = session.pinned();
        Candidate candidate = candidate(request, subject, schema, Scope.LIVE);
        return request.read(state -> {
                    VersionMatcher matcher = new VersionMatcher(state, subject, candidate);
                    return matcher.registered(ANY_VERSION).isPresent()
                            ? Optional.<CompatibilityBasis>empty()
                            : Optional.of(CompatibilityBasis.of(state, subject, matcher.inherited()));
                })
                .map(basis -> judge.violations(basis, candidate))
                .orElse(List.of());
    }

    /**
     * Checks a schema against one version only. For {@code LATEST} in a subject that has no live version, there is
     * nothing to compare with, and that is not an error.
     */
    public List<RuleViolation> check(String subject, int version, SchemaDefinition schema) {
        Session request = session.pinned();
        Candidate candidate = Candidate.read(request, subject, schema);
        CompatibilityBasis basis = request.read(state -> CompatibilityBasis.of(
                state,
                subject,
                new VersionMatcher(state, subject, candidate).inherited(),
                version == LATEST ? state.latest(subject) : Optional.of(state.version(subject, version, Scope.LIVE))));
        return judge.violations(basis, candidate);
    }

    /**
     * Returns the schema that has an id in the default context, also after a soft delete. An id never changes its
     * meaning, so one that this instance knows is answered from memory, even while the store is down. It follows that an
     * id which another instance has deleted permanently is answered until this one next reads the store.
     */
    public SchemaDefinition schema(int id) {
        return new SchemaFinder(session, subject -> true).byId(id, "").source();
    }

    /**
     * Does what {@link #schema(int)} does in any context, as if the registry had only the subjects that pass a test.
     *
     * @param subject picks the context: a qualified name its own, the empty name the default one, and any other the
     *     first in which that subject has the id, or else the default one
     */
    public IdentifiedSchema schema(int id, String subject, Predicate<String> subjects) {
        SchemaFinder finder = new SchemaFinder(session, subjects);
        RegisteredSchema found = finder.byId(id, subject);
        return finder.view(found, Contexts.qualify(found.key.context(), subject));
    }

    /** Returns the schema that has a GUID: from the given context if that has it, and else from any. */
    public IdentifiedSchema schema(String guid, String context, Predicate<String> subjects) {
        SchemaFinder finder = new SchemaFinder(session, subjects);
        return finder.view(finder.byGuid(guid, context, false).get(0), "");
    }

    /** Returns the ids that a GUID has, as if the registry had only the subjects that pass a test. */
    public List<ContextId> ids(String guid, Predicate<String> subjects) {
        return new SchemaFinder(session, subjects)
                .byGuid(guid, Contexts.DEFAULT, true).stream()
                        .map(schema -> schema.key)
                        .toList();
    }

    /** Returns the highest id that a context has given out or reserved, or 0. */
    public int highestId(String context) {
        return session.read(state -> state.schemas().highestId(context));
    }

    /** Returns the schema that has an id, as its language reads it with its references. */
    public ParsedSchema parsed(ContextId id) {
        return judge.parsed(
                new SchemaFinder(session, subject -> true).byId(id.id(), Contexts.qualify(id.context(), "")));
    }

    /** Returns the versions that have an id in the default context, by subject and number. */
    public List<SubjectVersion> versionsWith(int id, Scope scope) {
        return versionsWith(id, "", scope, subject -> true);
    }

    /** Returns the versions that have the schema which {@link #schema(int, String, Predicate)} finds. */
    public List<SubjectVersion> versionsWith(int id, String subject, Scope scope, Predicate<String> subjects) {
        Session request = session.pinned();
        return request.read(state -> views(
                new SchemaFinder(request, subjects)
                        .byId(id, subject).uses.values().stream()
                                .filter(use -> subjects.test(use.key().subject())),
                scope));
    }

    /** Returns the subject's version that has a schema, however that is spelled. */
    public SubjectVersion lookUp(String subject, SchemaDefinition schema, Scope scope) {
        Session request = session.pinned();
        Candidate candidate = candidate(request, subject, schema, scope);
        return request.read(state -> {
            state.subject(subject, scope);
            return new VersionMatcher(state, subject, candidate)
                    .lookUp(scope)
                    .orElseThrow(() -> noVersionWith(subject, "it"))
                    .view();
        });
    }

    /** Returns the subject's latest version whose metadata has all these properties. */
    public SubjectVersion latestWith(String subject, Map<String, String> properties, Scope scope) {
        return session.read(state -> state.subject(subject, scope).in(scope).descendingMap().values().stream()
                .filter(version -> version.schema()
                        .contract()
                        .metadata()
                        .properties()
                        .entrySet()
                        .containsAll(properties.entrySet()))
                .findFirst()
                .orElseThrow(() -> noVersionWith(subject, "that metadata"))
                .view());
    }

    /** Returns the subjects that start with a prefix, in order. A subject is deleted once all its versions are. */
    public List<String> subjects(String prefix, Scope scope) {
        return session.read(state -> state.startingWith(prefix)
                .filter(subject -> scope.covers(subject.getValue().isDeleted()))
                .map(Map.Entry::getKey)
                .toList());
    }

    /** Returns a subject's versions, oldest first. */
    public List<SubjectVersion> versions(String subject, Scope scope) {
        return session.read(state -> views(state.subject(subject, scope).versions(scope).stream(), scope));
    }

    /** Returns the versions of all subjects that start with a prefix, by subject and number. */
    public List<SubjectVersion> allVersions(String prefix, Scope scope) {
        return session.read(state -> views(
                state.startingWith(prefix).flatMap(subject -> subject.getValue().versions(scope).stream()), scope));
    }

    /** Returns a version by its number, or the {@link #LATEST}. */
    public SubjectVersion version(String subject, int version, Scope scope) {
        return session.read(state -> state.version(subject, version, scope).view());
    }

    /** Returns the ids of the live schemas that refer to a version. */
    public List<Integer> referencedBy(String subject, int version) {
        return referencedBy(subject, version, referrer -> true);
    }

    /** Does what {@link #referencedBy(String, int)} does, for the referring subjects that pass a test. */
    public List<Integer> referencedBy(String subject, int version, Predicate<String> referrers) {
        return session.read(state ->
                state
                        .referrers(state.version(subject, version, version == LATEST ? Scope.LIVE : Scope.ALL)
                                .key())
                        .stream()
                        .filter(schema -> schema.uses.values().stream()
                                .anyMatch(use -> !use.deleted()
                                        && referrers.test(use.key().subject())))
                        .map(RegisteredSchema::id)
                        .sorted()
                        .toList());
    }

    /**
     * Returns the subjects that a schema refers to, directly or not, nearest first, whether or not they exist.
     *
     * @param subject the one that has the schema or would get it, in whose context its references are
     */
    public List<String> referencedSubjects(String subject, SchemaDefinition schema) {
        return schema.references().isEmpty()
                ? List.of()
                : session.read(state -> References.subjects(state, Contexts.of(subject), schema.references()));
    }

    /** Returns the subjects that any of a subject's versions refers to, directly or not, nearest first. */
    public List<String> referencedSubjects(String subject) {
        return session.read(state ->
                References.subjects(Stream.ofNullable(state.subjects().get(subject))
                        .flatMap(found -> found.versions(Scope.ALL).stream())
                        .map(StoredVersion::schema)
                        .toList()));
    }

    /**
     * Deletes a subject's versions, with its own config and mode, and returns their numbers. When a permanent delete
     * returns, the store no longer has the text of any schema that it took the last version of.
     */
    public List<Integer> deleteSubject(String subject, boolean permanent) {
        return session.delete(permanent, state -> Deletion.ofSubject(state, subject, permanent));
    }

    /** Deletes a version, or the {@link #LATEST}, as {@link #deleteSubject} does, and returns its number. */
    public int deleteVersion(String subject, int version, boolean permanent) {
        return session.delete(permanent, state -> Deletion.ofVersion(state, subject, version, permanent));
    }

    /** Returns the subjects' upcaster chains. */
    public ChainRegistry chains() {
        return new ChainRegistry(session, judge);
    }

    public Policy policy(@Nullable String subject) {
        return session.read(state -> state.policy(subject));
    }

    /** Returns the config in force: each part is the subject's own, else its context's, else the registry's. */
    public SubjectConfig config(@Nullable String subject) {
        return session.read(state -> state.config(subject));
    }

    /** Returns what is set for the subject itself. */
    public SubjectConfig ownConfig(@Nullable String subject) {
        return session.read(state -> state.ownConfig(subject));
    }

    /** Sets the parts that are not null. The subject need not exist yet, and its versions are not judged again. */
    public void configure(@Nullable String subject, SubjectConfig config) {
        Stream.of(config.defaultRuleSet(), config.overrideRuleSet())
                .filter(Objects::nonNull)
                .forEach(RuleSet::requireValid);
        session.write(state -> ConfigUpdates.replace(state, subject, config.over(state.ownConfig(subject))));
    }

    /** Removes what is set for the subject itself, and returns it. */
    public SubjectConfig resetConfig(@Nullable String subject) {
        return session.write(state -> ConfigUpdates.replace(state, subject, SubjectConfig.UNSET));
    }

    /** Returns the mode in force: the subject's own, else its context's, else the registry's, else {@code READWRITE}. */
    public Mode mode(@Nullable String subject) {
        return session.read(state -> state.mode(subject));
    }

    public Optional<Mode> ownMode(@Nullable String subject) {
        return session.read(state -> state.ownMode(subject));
    }

    /** Sets a mode. {@code IMPORT} needs force where there are live versions. */
    public void setMode(@Nullable String subject, Mode mode, boolean force) {
        session.write(state -> ConfigUpdates.setMode(state, subject, mode, force));
    }

    /** Removes the subject's own mode, and returns it. */
    public Optional<Mode> resetMode(@Nullable String subject) {
        return session.write(state -> ConfigUpdates.setMode(state, subject, null, false));
    }

    Session session() {
        return session;
    }

    private Candidate candidate(Session request, String subject, SchemaDefinition schema, Scope scope) {
        Candidate sent = Candidate.read(request, subject, schema);
        return normalizes
                        || request.read(
                                state -> Objects.equals(state.config(subject).normalize(), true))
                ? Normalization.apply(request, judge, subject, scope, sent)
                : sent;
    }

    private static RegistryException noVersionWith(String subject, String what) {
        return new RegistryException(
                Reason.SCHEMA_NOT_FOUND,
                "Schema not found. " + Names.describe(subject) + " has no version with " + what);
    }

    private static List<SubjectVersion> views(Stream<StoredVersion> versions, Scope scope) {
        return versions.filter(version -> scope.covers(version.deleted()))
                .map(StoredVersion::view)
                .toList();
    }
}
