package dev.tidemark.language;

import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A schema that a {@link SchemaLanguage} has read, with those that it refers to. Immutable. */
public interface ParsedSchema {
    /** What a writer is taken to have written. The two differ only in a language whose objects can be open. */
    enum Strictness {
        /** Anything that its schema admits. */
        STRICT,
        /** Only what its schema describes, which is true of an inferred schema. */
        TOLERANT
    }

    /** The use of a schema. A field with a default is always there for a writer, and optional for a reader. */
    enum Role {
        READER,
        WRITER
    }

    /**
     * The kinds, fields and presence of a schema's records, written as plain JSON.
     *
     * @param recursions the paths at which a type contains itself and was cut off so soon that a change to its outermost
     *     level cannot be told from a change to every level. No upcasting step is verified against such a schema.
     */
    record Structure(Schema schema, List<SchemaPath> recursions) {}

    /**
     * Returns the same text for all spellings of the schema. A registry stores a digest of it, so it must never change
     * between releases.
     */
    String normalizedText();

    /**
     * Returns the text that a registry stores and serves in place of the one that was read, if that was a form for
     * machines, such as a Protobuf descriptor in Base64. It has the same {@link #normalizedText}.
     */
    default Optional<String> readableText() {
        return Optional.empty();
    }

    /**
     * Returns the text that stands for the one that was read when a client asks for {@code normalize=true}, or nothing
     * if the language has no such form. It is a schema of the same meaning, with the same references.
     */
    default Optional<String> canonicalText() {
        return Optional.empty();
    }

    /**
     * Returns the text as Confluent's registry would store it, if that may differ from the one that was read. A new
     * schema's GUID is a hash of it, so that both registries give a schema the same one.
     */
    default Optional<String> printedText() {
        return Optional.empty();
    }

    /**
     * Returns the schema in a form that a client names with {@code ?format=}, or nothing if the language has no form of
     * that name. A registry then serves the stored text.
     */
    default Optional<String> inFormat(String format) {
        return Optional.empty();
    }

    /** Returns a defect, such as an illegal name, that bars registering the schema but not importing or reading it. */
    default Optional<String> flaw() {
        return Optional.empty();
    }

    /**
     * Returns why this schema cannot read all of a writer's data: nothing only if it can, else up to 100 reasons.
     *
     * @param writer a schema of the same language
     * @param edited the paths to leave out, if an upcasting step rewrites the data on its way to this reader
     */
    List<Incompatibility> cannotRead(ParsedSchema writer, Strictness strictness, @Nullable EditedPaths edited);

    /**
     * Converts the schema, so that it can be shown, searched and diffed like an inferred one.
     *
     * @throws IllegalArgumentException if it is too large, or says something that a {@link Schema} cannot
     */
    Structure structure(Role role);

    /** Tells whether an upcaster chain, which edits fields by name, can make up for a change to such a schema. */
    default boolean takesChains() {
        return true;
    }

    /**
     * Returns the language's own words for the types of which the {@link #structure} says too little, such as {@code enum
     * Color {RED, BLUE}} for a string. They are shown to people, and compared only with each other.
     */
    default Map<SchemaPath, String> declaredTypes() {
        return Map.of();
    }
}
