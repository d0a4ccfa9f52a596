package dev.tidemark.server;

import dev.tidemark.avro.AvroExport;
import dev.tidemark.export.Export;
import dev.tidemark.export.SparkExport;
import dev.tidemark.history.TopicHistory;
import dev.tidemark.json.SchemaJson;
import dev.tidemark.jsonschema.JsonSchemaExport;
import dev.tidemark.note.Note;
import dev.tidemark.note.TopicNotes;
import dev.tidemark.profile.Profile;
import dev.tidemark.protobuf.ProtobufExport;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.server.internal.Answer;
import dev.tidemark.server.internal.HttpError;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.text.JsonText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The forms in which an inferred schema is served. */
final class TopicFormats {
    static final String DEFAULT = "json";

    private static final Set<String> IN_JSON = Set.of("json", "json-schema", "avro");

    private final Map<String, Function<SchemaVersion, Export>> formats = new LinkedHashMap<>();
    private final SchemaStore store;
    private final Settings settings;

    TopicFormats(SchemaStore store, Settings settings, Map<String, Function<SchemaVersion, Export>> added) {
        this.store = store;
        this.settings = settings;
        Function<SchemaVersion, Map<SchemaPath, Note>> notes =
                version -> TopicNotes.of(store, version.topic()).read();
        formats.put("json", version -> new Export(SchemaJson.write(version.schema()), List.of()));
        formats.put("json-schema", version -> JsonSchemaExport.export(version.schema(), notes.apply(version)));
        formats.put("avro", version -> AvroExport.export(version.schema(), notes.apply(version), settings));
        formats.put("protobuf", version -> ProtobufExport.export(version.schema(), notes.apply(version), settings));
        formats.put("tree", version -> new Export(version.schema().toTree(), List.of()));
        formats.put("paths", version -> new Export(counts(version).toPaths(), List.of()));
        formats.put("spark", version -> SparkExport.export(version.schema(), notes.apply(version), settings));
        formats.putAll(added);
    }

    Set<String> names() {
        return formats.keySet();
    }

    Export export(SchemaVersion version, String name) {
        Function<SchemaVersion, Export> format = formats.get(name);
        if (format == null) {
            throw new HttpError(
                    400, "There is no format " + JsonText.quote(name) + "; there are " + String.join(", ", names()));
        }
        try {
            return format.apply(version);
        } catch (SettingException e) {
            throw new HttpError(422, settings.redact(String.valueOf(e.getMessage())));
        }
    }

    Answer answer(SchemaVersion version, String name) {
        Export export = export(version, name);
        return new Answer(
                export.text(),
                IN_JSON.contains(name) ? null : "text/plain;charset=utf-8",
                Map.of(
                        "Tidemark-Version", Integer.toString(version.number()),
                        "Tidemark-Warnings", Integer.toString(export.warnings().size())));
    }

    /** Returns the stored counts that go with a version. */
    Profile counts(SchemaVersion version) {
        return new TopicHistory(store, store.current(version.topic()).orElse(version))
                .profile(version, Settings.defaults());
    }
}
