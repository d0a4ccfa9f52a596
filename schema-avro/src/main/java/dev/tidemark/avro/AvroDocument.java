package dev.tidemark.avro;

import dev.tidemark.language.EditedPaths;
import dev.tidemark.language.Incompatibility;
import dev.tidemark.language.JacksonMessages;
import dev.tidemark.language.ParsedSchema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.text.Failures;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** An Avro schema read from text, with the named types that other texts define for it. Immutable. */
public final class AvroDocument implements ParsedSchema {

    private final Schema schema;
    private final List<Schema> referencedTypes;
    private final String normalizedText;
    private final @Nullable String flaw;

    private AvroDocument(Schema schema, List<Schema> referencedTypes, @Nullable String flaw) {
        this.schema = schema;
        this.referencedTypes = referencedTypes;
        this.normalizedText = schema.toString();
        this.flaw = flaw;
    }

    /**
     * Reads a schema. One with a {@link #flaw} is read too, since older tools have written data with such schemas.
     *
     * @param references the schemas whose types it uses, by any names, each after those that it uses itself
     * @throws IllegalArgumentException if it is not a schema; the message is safe to print
     */
    public static AvroDocument parse(String text, Map<String, String> references) {
        Collection<String> referenced = new LinkedHashSet<>(references.values());
        try {
            return read(text, referenced, null);
        } catch (IllegalArgumentException strictFailure) {
            return read(text, referenced, Failures.describe(strictFailure));
        }
    }

    private static AvroDocument read(String text, Collection<String> referenced, @Nullable String flaw) {
        try {
            Schema.Parser parser =
                    new Schema.Parser(flaw == null ? NameValidator.UTF_VALIDATOR : NameValidator.NO_VALIDATION);
            parser.setValidateDefaults(flaw == null);
            referenced.forEach(parser::parse);
            List<Schema> referencedTypes = referenced.isEmpty()
                    ? List.of()
                    : List.copyOf(parser.getTypes().values());
            return new AvroDocument(parser.parse(text), referencedTypes, flaw);
        } catch (RuntimeException e) {
            // Avro's parser answers bad input with several kinds of exception, NullPointerException among them.
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw new IllegalArgumentException(
                    "Cannot read the Avro schema: " + JacksonMessages.tidy(Failures.describe(cause)), e);
        } catch (StackOverflowError e) {
            // Avro recurses, and a chain of named types is not bounded by the depth of the text.
            throw new IllegalArgumentException("Cannot read the Avro schema: its types are nested too deeply", e);
        }
    }

    public Schema schema() {
        return schema;
    }

    /** Returns the schema in a normalized form. Unlike Avro's canonical form, it keeps defaults, aliases and docs. */
    @Override
    public String normalizedText() {
        return normalizedText;
    }

    @Override
    @SuppressWarnings("deprecation") // Nothing else prints a schema with its referenced types left as names.
    public Optional<String> printedText() {
        return Optional.of(referencedTypes.isEmpty() ? normalizedText : schema.toString(referencedTypes, false));
    }

    @Override
    public Optional<String> canonicalText() {
        return printedText().map(AvroNormalForm::of);
    }

    /** Returns why a strict parser refuses the schema, if one does: an illegal name, or a default of the wrong type. */
    @Override
    public Optional<String> flaw() {
        return Optional.ofNullable(flaw);
    }

    @Override
    public List<Incompatibility> cannotRead(ParsedSchema writer, Strictness strictness, @Nullable EditedPaths edited) {
        return AvroCompatibility.check(schema, ((AvroDocument) writer).schema, edited);
    }

    @Override
    public Structure structure(Role role) {
        return new Structure(AvroImport.of(schema, role == Role.READER), List.of());
    }

    @Override
    public Map<SchemaPath, String> declaredTypes() {
        return AvroDeclaredTypes.of(schema, structure(Role.READER).schema());
    }
}
