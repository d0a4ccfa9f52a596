package dev.tidemark.registry;

import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.registry.RemoteRegistry.Version;
import dev.tidemark.registry.client.RegistryClient;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.Failures;
import dev.tidemark.text.JsonText;
import dev.tidemark.upcast.Chain;
import dev.tidemark.upcast.ChainException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Copies another registry: the ids, GUIDs, versions, references, metadata, rules and soft deletes of all its contexts,
 * and its configs, aliases, chains and subjects' modes. The mode of the registry or a context is not copied, since a
 * source is usually made read-only for the move.
 */
public final class RegistryImport {
    /** What applies where nothing is set. */
    private static final SubjectConfig DEFAULTS = new SubjectConfig(
            CompatibilityLevel.BACKWARD,
            JsonRule.STRICT,
            null,
            false,
            false,
            false,
            "",
            Metadata.EMPTY,
            Metadata.EMPTY,
            RuleSet.EMPTY,
            RuleSet.EMPTY);

    /**
     * What an import did.
     *
     * @param source the other registry's address, without credentials
     * @param copied how many versions it added
     * @param present how many the target already had
     * @param skipped the versions that it left out and why, a line each
     * @param leftBehind whatever else the source has, and was not copied, a line each
     */
    public record Result(
            String source, int subjects, int copied, int present, List<String> skipped, List<String> leftBehind) {}

    private final RemoteRegistry source;
    private final Session session;
    private final List<String> skipped = new ArrayList<>();
    private final List<String> leftBehind;
    private int copied;
    private int present;

    private RegistryImport(RemoteRegistry source, SchemaRegistry target) {
        this.source = source;
        this.session = target.session();
        this.leftBehind = new ArrayList<>(source.leftBehind());
    }

    /**
     * Copies what the target lacks, so an import can be run again after an interruption, or to catch up. The source is
     * only read. A schema that this registry cannot hold is skipped, and its id is given to no other.
     *
     * @param from {@code schema.registry.url}, and the other settings for reaching that registry
     * @throws dev.tidemark.registry.client.RegistryClientException before writing anything, if the source cannot
     *     be read
     * @throws RegistryException before writing anything, if the target is read-only or has given one of the source's ids
     *     or versions to another schema
     */
    public static Result copy(Settings from, SchemaRegistry to) {
        RegistryClient client = RegistryClient.of(from);
        RemoteRegistry source = RemoteRegistry.read(client);
        RegistryImport copy = new RegistryImport(source, to);
        source.versions().forEach(copy::checkFits);
        source.highestIds().forEach(copy::reserveIds);
        source.versions().forEach(copy::copyVersion);
        source.chains().forEach(copy::copyChains);
        copy.copyConfigs();
        source.settings()
                .modes()
                .forEach((name, mode) ->
                        copy.write("mode", name, state -> ConfigUpdates.setMode(state, name, mode, true)));
        return new Result(
                client.toString(),
                source.subjects().size(),
                copy.copied,
                copy.present,
                List.copyOf(copy.skipped),
                List.copyOf(copy.leftBehind));
    }

    private void checkFits(Version version) {
        Session request = session.pinned();
        try {
            boolean taken = request.read(state -> state.schemas().get(version.id()) != null
                    || state.retiredFingerprint(version.id()) != null
                    || state.find(version.key()).isPresent());
            ImportedVersion imported = taken ? read(request, version) : null;
            request.read(state -> {
                if (imported == null
                        || !decide(state, version, imported).entries().isEmpty()) {
                    state.requireWritable(version.key().subject());
                }
                return true;
            });
        } catch (RegistryException e) {
            String cause = e.reason() == Reason.NOT_PERMITTED
                    ? Failures.describe(e)
                    : "That id or version has already been given to another schema";
            throw new RegistryException(
                    Reason.NOT_PERMITTED,
                    "Cannot import " + version.key() + ", with the id "
                            + version.id().id() + ". " + cause + ". Nothing was written");
        }
    }

    /** Comes first, so that a server which registers schemas meanwhile takes none of the source's ids. */
    private void reserveIds(String context, int highest) {
        session.write(state -> highest > state.schemas().highestId(context)
                ? Decision.of(true, new Entry.IdsReserved(new ContextId(context, highest)))
                : Decision.of(false));
    }

    private void copyVersion(Version version) {
        Session request = session.pinned();
        try {
            Names.check(version.key().subject());
            ImportedVersion imported = read(request, version);
            if (request.write(state -> decide(state, version, imported))) {
                copied++;
            } else {
                present++;
            }
        } catch (RegistryException e) {
            skipped.add(version.key() + ", with the id " + version.id().id() + ": " + e.getMessage());
        }
    }

    private static ImportedVersion read(Session request, Version version) {
        String subject = version.key().subject();
        SchemaMessage message = version.message();
        return new ImportedVersion(
                subject,
                version.key().version(),
                message.id(),
                message.guid(),
                Candidate.read(request, subject, message.schema()));
    }

    /** Answers whether the version is new here. */
    private static Decision<Boolean> decide(RegistryState state, Version version, ImportedVersion imported) {
        VersionKey key = version.key();
        Decision<SubjectVersion> added = imported.decide(state, true);
        List<Entry> entries = new ArrayList<>(added.entries());
        if (version.deleted() && !added.result().deleted()) {
            entries.add(new Entry.VersionsDeleted(key.subject(), List.of(key.version()), false));
        }
        return new Decision<>(state.find(key).isEmpty(), entries);
    }

    /** Chains keep their numbers, so those that are here already must be the source's first. */
    private void copyChains(String subject, List<String> texts) {
        if (texts.isEmpty()) {
            return;
        }
        write("upcaster chain", subject, state -> {
            List<Chain> theirs = texts.stream().map(Chain::parse).toList();
            List<Chain> ours = state.subject(subject, Scope.ALL).chains();
            int common = Math.min(ours.size(), theirs.size());
            if (!ours.subList(0, common).equals(theirs.subList(0, common))
                    || theirs.stream().anyMatch(chain -> !chain.subject().equals(subject))) {
                throw new RegistryException(Reason.INVALID_CHAIN, "it is another than the one here");
            }
            return new Decision<>(
                    true,
                    theirs.stream()
                            .skip(common)
                            .<Entry>map(Entry.ChainAdded::new)
                            .toList());
        });
    }

    /**
     * Copies the configs. If adopting the source's global one could affect the target's own subjects or override its own
     * config, it is set on each copied context, and on each copied subject of the default context, instead.
     */
    private void copyConfigs() {
        RemoteSettings settings = source.settings();
        SubjectConfig global = settings.global();
        boolean adopted = session.write(state -> {
            SubjectConfig own = state.ownConfig(null);
            if (own.over(DEFAULTS).equals(global.over(own).over(DEFAULTS))) {
                return Decision.of(true);
            }
            return own.over(global).equals(global.over(own))
                            && state.mode(null) != Mode.READONLY
                            && Set.copyOf(source.subjects())
                                    .containsAll(state.subjects().keySet())
                    ? Decision.of(true, new Entry.ConfigSet(null, global.over(own)))
                    : Decision.of(false);
        });
        Set<String> names = new TreeSet<>(settings.configured());
        if (!adopted) {
            source.subjects()
                    .forEach(name -> names.add(Objects.requireNonNullElse(Contexts.owner(Contexts.of(name)), name)));
        }
        for (String name : names) {
            boolean inherits = adopted || (Contexts.isQualified(name) && !Names.isContext(name));
            SubjectConfig config =
                    inherits ? settings.config(name) : settings.config(name).over(global);
            write("config", name, state -> ConfigUpdates.replace(state, name, config.over(state.ownConfig(name))));
        }
    }

    private <T> void write(String what, String name, Function<RegistryState, Decision<T>> decide) {
        try {
            session.write(decide);
        } catch (RegistryException | ChainException e) {
            leftBehind.add("the " + what + " of " + JsonText.quote(name) + ": " + e.getMessage());
        }
    }
}
