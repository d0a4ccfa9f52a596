package dev.tidemark.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.internal.Hashes;
import dev.tidemark.internal.json.JsonText;
import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.registry.SchemaDefinition.Reference;
import java.util.Comparator;
import java.util.List;

/**
 * A schema that a caller has sent, parsed.
 *
 * @param digest is the same for two schemas exactly when they should share an id
 */
record Candidate(References references, ParsedSchema parsed, String digest) {
    /** Reads a schema. Its references may name soft-deleted versions. */
    static Candidate read(RegistryLog log, SchemaDefinition source) {
        References references = source.references().isEmpty()
                ? new References(source, List.of())
                : log.read(state -> References.resolve(state, source, Scope.ALL));
        ParsedSchema parsed = ParsedSchema.parse(source, references.texts());
        return new Candidate(references, parsed, digest(references.source(), parsed));
    }

    SchemaDefinition source() {
        return references.source();
    }

    void requireFlawless() {
        parsed.flaw().ifPresent(flaw -> {
            throw new RegistryException(Reason.INVALID_SCHEMA, flaw);
        });
    }

    /** Refuses to go on if a version that it refers to has left the scope, or been replaced, since it was read. */
    void requireReferences(RegistryState state, Scope scope) {
        if (!References.resolve(state, source(), scope).equals(references)) {
            throw new RegistryException(
                    Reason.INVALID_SCHEMA, "A version that the schema refers to was replaced meanwhile; try again");
        }
    }

    private static String digest(SchemaDefinition source, ParsedSchema parsed) {
        // Quoted, since UTF-8 would turn all lone surrogates into one character.
        StringBuilder identity =
                new StringBuilder(source.type().name()).append(JsonText.quote(parsed.normalizedText()));
        source.references().stream()
                .sorted(Comparator.comparing(Reference::name))
                .forEach(reference -> identity.append(JsonText.quote(reference.name()))
                        .append(JsonText.quote(reference.subject()))
                        .append(reference.version()));
        return Hashes.of(identity.toString().getBytes(UTF_8));
    }
}
