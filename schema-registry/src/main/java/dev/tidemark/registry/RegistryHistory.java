package dev.tidemark.registry;

import dev.tidemark.registry.RegistryChange.Action;
import dev.tidemark.store.Authorship;
import dev.tidemark.store.SchemaStore;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Who wrote what, in the log's order, and what each permanently deleted id stood for. Both grow for ever, so they are
 * no part of a snapshot: each compaction moves them to an {@link HistoryArchive archive}, which is read only when they are
 * asked for. The log's lock guards it.
 */
final class RegistryHistory {
    private final SchemaStore store;
    /** By the segment that each starts with: one for each segment that was replayed, and for each archive once read. */
    private final NavigableMap<Long, HistoryArchive> pages = new TreeMap<>();

    private final Map<ContextId, String> retired = new HashMap<>();
    /** One copy of each author's name, since a few authors make most writes. */
    private final Map<String, String> authors = new HashMap<>();

    private final long firstReplayed;
    private long firstInMemory;

    RegistryHistory(SchemaStore store, long firstReplayed) {
        this.store = store;
        this.firstReplayed = firstReplayed;
        this.firstInMemory = firstReplayed;
    }

    void add(Entry entry, @Nullable Authorship read, LogPosition at) {
        Authorship by =
                read == null ? null : new Authorship(authors.computeIfAbsent(read.author(), name -> name), read.time());
        List<RegistryChange> changes = page(at).changes();
        if (entry instanceof Entry.VersionAdded added) {
            VersionKey key = added.key();
            changes.add(new RegistryChange(Action.REGISTER, key.subject(), List.of(key.version()), null, by));
        } else if (entry instanceof Entry.VersionsDeleted deleted) {
            Action action = deleted.permanent() ? Action.PERMANENT_DELETE : Action.SOFT_DELETE;
            changes.add(new RegistryChange(action, deleted.subject(), deleted.versions(), null, by));
        } else if (entry instanceof Entry.ConfigSet set) {
            changes.add(new RegistryChange(Action.CONFIG, set.subject(), List.of(), words(set.config()), by));
        } else if (entry instanceof Entry.ModeSet set) {
            String mode = set.mode() == null ? null : set.mode().name();
            changes.add(new RegistryChange(Action.MODE, set.subject(), List.of(), mode, by));
        } else if (entry instanceof Entry.ChainAdded added) {
            changes.add(new RegistryChange(Action.CHAIN, added.chain().subject(), List.of(), null, by));
        }
    }

    void retire(ContextId id, String fingerprint, LogPosition at) {
        page(at).retired().put(id, fingerprint);
        retired.put(id, fingerprint);
    }

    List<RegistryChange> changes() {
        readArchives();
        return pages.values().stream().flatMap(page -> page.changes().stream()).toList();
    }

    /** Returns what a permanently deleted id stood for, so that not even an import gives it to another schema. */
    @Nullable
    String retiredFingerprint(ContextId id) {
        readArchives();
        return retired.get(id);
    }

    /** Returns a copy of all from a segment on, or empty if this state was loaded from a later snapshot. */
    Optional<HistoryArchive> since(long segment) {
        if (segment < firstReplayed) {
            return Optional.empty();
        }
        HistoryArchive archive = HistoryArchive.from(segment);
        for (HistoryArchive page : pages.tailMap(segment).values()) {
            archive.changes().addAll(page.changes());
            archive.retired().putAll(page.retired());
        }
        return Optional.of(archive);
    }

    private HistoryArchive page(LogPosition at) {
        return pages.computeIfAbsent(at.segment(), HistoryArchive::from);
    }

    private void readArchives() {
        while (firstInMemory > 1) {
            HistoryArchive archive = HistoryArchive.before(store, firstInMemory);
            pages.put(archive.firstSegment(), archive);
            archive.retired().forEach(retired::putIfAbsent);
            firstInMemory = archive.firstSegment();
        }
    }

    /** Names metadata and rules without their content, which may be sensitive and would outlive its subject. */
    private static @Nullable String words(SubjectConfig config) {
        StringJoiner words = new StringJoiner(", ");
        BiConsumer<String, @Nullable Object> valued = (name, value) -> {
            if (value != null) {
                words.add(value instanceof Metadata || value instanceof RuleSet ? name : (name + " " + value).strip());
            }
        };
        valued.accept("", config.level());
        valued.accept(
                "", config.jsonRule() == null ? null : config.jsonRule().name().toLowerCase(Locale.ROOT));
        valued.accept("alias", config.alias());
        valued.accept("normalize", config.normalize());
        valued.accept("validateFields", config.validateFields());
        valued.accept("validateRules", config.validateRules());
        valued.accept("compatibilityGroup", config.compatibilityGroup());
        valued.accept("defaultMetadata", config.defaultMetadata());
        valued.accept("overrideMetadata", config.overrideMetadata());
        valued.accept("defaultRuleSet", config.defaultRuleSet());
        valued.accept("overrideRuleSet", config.overrideRuleSet());
        return words.length() == 0 ? null : words.toString();
    }
}
