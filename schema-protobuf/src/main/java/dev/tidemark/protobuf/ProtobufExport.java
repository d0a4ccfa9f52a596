package dev.tidemark.protobuf;

import dev.tidemark.export.Export;
import dev.tidemark.note.Note;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.Setting;
import dev.tidemark.settings.Settings;
import java.util.List;
import java.util.Map;

/**
 * Writes a proto3 file that can hold every record seen. A field's number depends only on its key and its type, so it is
 * the same in every version and every run, and each version reads the data of those before. Loads no Protobuf library.
 */
public final class ProtobufExport {
    private static final Setting<String> NAME = Setting.of(
                    "export.protobuf.name",
                    "a Protobuf name, such as com.example.Order",
                    ProtobufExport::fullName,
                    "The name of the outermost Protobuf message, after the package if there is to be one.")
            .withDefault("Event");

    /** protoc refuses a longer package. */
    private static final int LONGEST_NAME = 511;

    private ProtobufExport() {}

    /** Returns the settings that {@link #export} reads. */
    public static List<Setting<?>> settings() {
        return List.of(NAME);
    }

    public static Export export(Schema schema, Settings settings) {
        return export(schema, Map.of(), settings);
    }

    /** Writes a schema with its notes as the comments of its fields, and the topic's as that of the outermost message. */
    public static Export export(Schema schema, Map<SchemaPath, Note> notes, Settings settings) {
        return ExportedMessages.of(schema, notes, settings.get(NAME));
    }

    private static String fullName(String text) {
        if (text.length() > LONGEST_NAME || !text.matches("[A-Za-z_]\\w*(\\.[A-Za-z_]\\w*)*")) {
            throw new IllegalArgumentException();
        }
        return text;
    }
}
