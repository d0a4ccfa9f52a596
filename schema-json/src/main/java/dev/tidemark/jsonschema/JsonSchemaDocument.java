package dev.tidemark.jsonschema;

import dev.tidemark.jsonschema.internal.Draft;
import dev.tidemark.jsonschema.internal.JsonForm;
import dev.tidemark.jsonschema.internal.JsonNode;
import dev.tidemark.jsonschema.internal.JsonType;
import dev.tidemark.jsonschema.internal.SchemaGraph;
import dev.tidemark.jsonschema.internal.compatibility.Subschemas;
import dev.tidemark.language.EditedPaths;
import dev.tidemark.language.Incompatibility;
import dev.tidemark.language.ParsedSchema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A JSON Schema of draft 4 to 2020-12 that a registry accepts, with the documents that it refers to. Immutable. */
public final class JsonSchemaDocument implements ParsedSchema {
    private final SchemaGraph graph;
    private final Subschemas subschemas;

    private JsonSchemaDocument(SchemaGraph graph) {
        this.graph = graph;
        this.subschemas = new Subschemas(graph);
    }

    /**
     * Reads a schema. One that names no draft in {@code $schema} is read as draft 7.
     *
     * @param references the texts of the documents that it refers to, directly or not, by the names that {@code $ref}
     *     gives them
     * @throws IllegalArgumentException naming the keyword and its line, if a text is not a valid schema or a
     *     {@code $ref} points to nothing
     */
    public static JsonSchemaDocument parse(String text, Map<String, String> references) {
        return new JsonSchemaDocument(SchemaGraph.strict(text, references));
    }

    /**
     * Returns one text that means the same as a registered schema with its references, and names its draft, for readers
     * that would assume another. Its keywords are not validated, since another maker's registry may have let them in.
     */
    public static String standalone(String text, Map<String, String> references) {
        String whole = references.isEmpty() ? text : Bundle.of(text, references).text();
        JsonNode json = JsonNode.parse(whole);
        if (json.type != JsonType.OBJECT || Draft.namedBy(json).isPresent()) {
            return whole;
        }
        json.members.put("$schema", JsonNode.string(Draft.OF_REGISTRIES.address));
        return JsonForm.COMPACT.of(json);
    }

    /** Returns the text without white space. */
    public String compactText() {
        return JsonForm.COMPACT.of(graph.root());
    }

    /** Returns the text without white space and with each object's keys in order. */
    @Override
    public String normalizedText() {
        return JsonForm.SORTED.of(graph.root());
    }

    @Override
    public Optional<String> canonicalText() {
        return Optional.of(normalizedText());
    }

    @Override
    public Optional<String> printedText() {
        return Optional.of(compactText());
    }

    public Optional<String> title() {
        return Optional.ofNullable(graph.root().members.get("title")).map(title -> title.text);
    }

    @Override
    public List<Incompatibility> cannotRead(ParsedSchema writer, Strictness strictness, @Nullable EditedPaths edited) {
        return subschemas.cannotRead(
                ((JsonSchemaDocument) writer).subschemas, strictness == Strictness.TOLERANT, edited);
    }

    @Override
    public Structure structure(Role role) {
        JsonSchemaImport imported = new SchemaAssembler(graph).assemble();
        return new Structure(imported.schema(), imported.recursions());
    }
}
