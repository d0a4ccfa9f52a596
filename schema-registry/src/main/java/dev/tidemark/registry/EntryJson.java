package dev.tidemark.registry;

import dev.tidemark.json.JsonCursor;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.JsonValue;
import dev.tidemark.registry.SchemaDefinition.Reference;
import dev.tidemark.store.Authorship;
import dev.tidemark.text.JsonText;
import dev.tidemark.upcast.Chain;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The stored form of the log's entries. */
final class EntryJson {
    private EntryJson() {}

    static JsonObject write(Entry entry) {
        if (entry instanceof Entry.SchemaAdded added) {
            SchemaDefinition source = added.source();
            JsonObject json = withId(kind("schema"), "id", added.key())
                    .put("guids", added.guids())
                    .text("digest", added.digest())
                    .text("type", source.type())
                    .text("text", source.text())
                    .array("references", source.references(), EntryJson::writeReference);
            return withContract(json, DataContract.of(source));
        }
        if (entry instanceof Entry.SchemaErased erased) {
            return withId(kind("erased-schema"), "id", erased.key())
                    .put("guids", erased.guids())
                    .text("structure", erased.structureHash())
                    .text("fingerprint", erased.fingerprint());
        }
        if (entry instanceof Entry.SchemaCompleted completed) {
            JsonObject json = withId(kind("completed-schema"), "id", completed.key());
            return withContract(json.text("guid", completed.guid()), completed.contract());
        }
        if (entry instanceof Entry.VersionAdded added) {
            return withId(withKey(kind("version"), added.key()), "id", added.schema());
        }
        if (entry instanceof Entry.VersionsDeleted deleted) {
            return kind(deleted.permanent() ? "permanent-delete" : "soft-delete")
                    .text("subject", deleted.subject())
                    .put("versions", deleted.versions());
        }
        if (entry instanceof Entry.ConfigSet set) {
            return kind("config")
                    .text("subject", set.subject())
                    .put("config", set.config().toJson("compatibility"));
        }
        if (entry instanceof Entry.ModeSet set) {
            return kind("mode").text("subject", set.subject()).text("mode", Objects.toString(set.mode(), null));
        }
        if (entry instanceof Entry.IdsReserved reserved) {
            return withId(kind("reserved-ids"), "upTo", reserved.upTo());
        }
        if (entry instanceof Entry.VersionsReserved reserved) {
            return withKey(kind("reserved-versions"), reserved.upTo());
        }
        if (entry instanceof Entry.ErasuresDue due) {
            return kind("erasures-due").array("positions", due.positions(), EntryJson::writePosition);
        }
        if (entry instanceof Entry.ErasuresDone done) {
            return kind("erasures-done").array("positions", done.positions(), EntryJson::writePosition);
        }
        if (entry instanceof Entry.SegmentEnded) {
            return kind("end");
        }
        if (entry instanceof Entry.ChainAdded added) {
            return kind("chain").text("text", added.chain().toJson());
        }
        throw new AssertionError(entry);
    }

    /** @throws IllegalArgumentException if it is not an entry that this release knows */
    static Entry read(JsonValue json) {
        String kind = json.get("kind").text();
        return switch (kind) {
            case "schema" ->
                new Entry.SchemaAdded(
                        readId(json, "id"),
                        json.find("guids").map(JsonValue::texts).orElse(List.of()),
                        json.get("digest").text(),
                        new SchemaDefinition(
                                json.get("type").text(),
                                json.get("text").text(),
                                list(json.get("references"), EntryJson::readReference),
                                metadata(json).orElse(null),
                                ruleSet(json).orElse(null)));
            case "erased-schema" ->
                new Entry.SchemaErased(
                        readId(json, "id"),
                        json.get("guids").texts(),
                        json.get("structure").text(),
                        json.get("fingerprint").text());
            case "completed-schema" ->
                new Entry.SchemaCompleted(
                        readId(json, "id"),
                        json.get("guid").text(),
                        new DataContract(
                                metadata(json).orElse(Metadata.EMPTY),
                                ruleSet(json).orElse(RuleSet.EMPTY)));
            case "version" -> new Entry.VersionAdded(readKey(json), readId(json, "id"));
            case "soft-delete", "permanent-delete" ->
                new Entry.VersionsDeleted(
                        json.get("subject").text(),
                        list(json.get("versions"), EntryJson::integer),
                        kind.equals("permanent-delete"));
            case "config" -> new Entry.ConfigSet(subject(json), readConfig(json));
            case "mode" -> new Entry.ModeSet(subject(json), constant(json, "mode", Mode.class));
            case "reserved-ids" -> new Entry.IdsReserved(readId(json, "upTo"));
            case "reserved-versions" -> new Entry.VersionsReserved(readKey(json));
            case "erasures-due" -> new Entry.ErasuresDue(list(json.get("positions"), EntryJson::readPosition));
            case "erasures-done" -> new Entry.ErasuresDone(list(json.get("positions"), EntryJson::readPosition));
            case "end" -> new Entry.SegmentEnded();
            case "chain" -> new Entry.ChainAdded(Chain.parse(json.get("text").text()));
            default ->
                throw new IllegalArgumentException("this release of Tidemark does not know entries of the kind "
                        + JsonText.quote(kind) + "; upgrade Tidemark");
        };
    }

    static <T> List<T> list(JsonValue array, Function<JsonValue, T> reader) {
        return array.elements().stream().map(reader).toList();
    }

    static JsonObject withId(JsonObject json, String key, ContextId id) {
        return json.text("context", id.context().equals(Contexts.DEFAULT) ? null : id.context())
                .number(key, id.id());
    }

    static ContextId readId(JsonValue json, String key) {
        // Interned, since a few contexts have all the schemas.
        String context = json.find("context").map(name -> name.text().intern()).orElse(Contexts.DEFAULT);
        return new ContextId(context, integer(json.get(key)));
    }

    /** Writes the time in milliseconds, since parsing a date would slow every start. */
    static JsonObject withAuthor(JsonObject json, @Nullable Authorship by) {
        return by == null
                ? json
                : json.text("author", by.author()).number("millis", by.time().toEpochMilli());
    }

    static @Nullable Authorship readAuthor(JsonValue json) {
        return json.find("author")
                .map(author -> new Authorship(
                        author.text(), Instant.ofEpochMilli(json.get("millis").number())))
                .orElse(null);
    }

    static List<Long> writePosition(LogPosition position) {
        return List.of(position.segment(), (long) position.line());
    }

    static LogPosition readPosition(JsonValue json) {
        List<JsonValue> parts = json.elements();
        if (parts.size() != 2) {
            throw new IllegalArgumentException("a position is a segment and a line");
        }
        return new LogPosition(parts.get(0).number(), integer(parts.get(1)));
    }

    private static JsonObject withKey(JsonObject json, VersionKey key) {
        return json.text("subject", key.subject()).number("version", key.version());
    }

    private static JsonObject withContract(JsonObject json, DataContract contract) {
        return json.put(
                        "metadata",
                        contract.metadata().equals(Metadata.EMPTY)
                                ? null
                                : contract.metadata().toJson())
                .put(
                        "ruleSet",
                        contract.ruleSet().equals(RuleSet.EMPTY)
                                ? null
                                : contract.ruleSet().toJson());
    }

    private static Optional<Metadata> metadata(JsonValue json) {
        return json.find("metadata").map(value -> Metadata.read(cursor(value)));
    }

    private static Optional<RuleSet> ruleSet(JsonValue json) {
        return json.find("ruleSet").map(value -> RuleSet.read(cursor(value)));
    }

    private static SubjectConfig readConfig(JsonValue json) {
        Optional<JsonValue> config = json.find("config");
        if (config.isEmpty()) {
            // Format 1.
            return new SubjectConfig(
                    constant(json, "level", CompatibilityLevel.class), constant(json, "jsonRule", JsonRule.class));
        }
        try {
            return SubjectConfig.read(cursor(config.get()), key -> {
                throw new IllegalArgumentException("a config has the unknown key " + JsonText.quote(key));
            });
        } catch (RegistryException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static JsonCursor cursor(JsonValue value) {
        return JsonCursor.on(JsonObject.write(value));
    }

    private static JsonObject kind(String kind) {
        return new JsonObject().text("kind", kind);
    }

    private static JsonObject writeReference(Reference reference) {
        return new JsonObject()
                .text("name", reference.name())
                .text("subject", reference.subject())
                .number("version", reference.version());
    }

    private static Reference readReference(JsonValue json) {
        VersionKey key = readKey(json);
        return new Reference(json.get("name").text(), key.subject(), key.version());
    }

    private static VersionKey readKey(JsonValue json) {
        return new VersionKey(json.get("subject").text(), integer(json.get("version")));
    }

    private static @Nullable String subject(JsonValue json) {
        return json.find("subject").map(JsonValue::text).orElse(null);
    }

    private static <E extends Enum<E>> @Nullable E constant(JsonValue json, String name, Class<E> type) {
        return json.find(name).map(value -> Enum.valueOf(type, value.text())).orElse(null);
    }

    static int integer(JsonValue json) {
        return Integer.parseInt(Long.toString(json.number()));
    }
}
