package dev.tidemark.protobuf;

import dev.tidemark.language.ParsedSchema;
import dev.tidemark.language.SchemaLanguage;
import java.util.Map;
import java.util.Optional;

/** Protobuf as a language of the registry. */
public final class ProtobufLanguage implements SchemaLanguage {

    @Override
    public String schemaType() {
        return "PROTOBUF";
    }

    @Override
    public ParsedSchema parse(String text, Map<String, String> references) {
        return ProtobufDocument.parse(text, references);
    }

    @Override
    public Optional<String> fileEnding() {
        return Optional.of(".proto");
    }
}
