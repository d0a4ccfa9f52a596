package dev.tidemark.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.json.Hashes;
import dev.tidemark.language.ParsedSchema;
import dev.tidemark.language.SchemaLanguages;
import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.registry.SchemaDefinition.Reference;
import dev.tidemark.text.JsonText;
import java.util.Comparator;
import java.util.List;

/**
 * A schema that a caller has sent for a subject in a context, parsed.
 *
 * @param digest is stored with the schema, and ignores white space and the order of keys
 * @param identity is the same for two schemas exactly when their texts and references should share an id
 */
record Candidate(String context, References references, ParsedSchema parsed, String digest, String identity) {
    /** Reads a schema. Its references may name soft-deleted versions. */
    static Candidate read(Session session, String subject, SchemaDefinition source) {
        String context = Contexts.of(subject);
        // An unknown type is refused as such, and not for references that could never have been registered.
        return of(
                context,
                source.references().isEmpty()
                                || SchemaLanguages.find(source.type()).isEmpty()
                        ? new References(source, List.of())
                        : session.read(state -> References.resolve(state, context, source, Scope.ALL)));
    }

    private static Candidate of(String context, References references) {
        ParsedSchema parsed = references.parse();
        String digest = digest(context, references.source(), parsed.normalizedText());
        return new Candidate(context, references, parsed, digest, identity(context, references.source(), digest));
    }

    /**
     * Returns the digest of a schema's {@link SchemaLanguage#matchingText}. A stored schema whose language is not on the
     * class path keeps its own digest, so that the rest of the registry stays usable.
     */
    static String identity(String context, SchemaDefinition source, String digest) {
        return SchemaLanguages.find(source.type())
                .flatMap(language -> language.matchingText(source.text()))
                .map(text -> digest(context, source, text))
                .orElse(digest);
    }

    /** Returns the same schema in another spelling. */
    Candidate withText(String text) {
        return text.equals(source().text())
                ? this
                : of(context, new References(source().withText(text), references.targets()));
    }

    /** Tells whether this is the given schema with its references written inline. */
    boolean inlines(RegisteredSchema schema) {
        return source().references().isEmpty()
                && !schema.referenced.isEmpty()
                && source().type().equals(schema.source().type())
                && SchemaLanguages.named(source().type()).inlinesReferences()
                && digest(schema.key.context(), schema.source(), parsed.normalizedText())
                        .equals(schema.digest);
    }

    SchemaDefinition source() {
        return references.source();
    }

    /** Returns the schema as it is stored, with the metadata and rules that it gets. */
    SchemaDefinition stored(DataContract contract) {
        return contract.on(parsed.readableText().map(source()::withText).orElse(source()));
    }

    String structureHash() {
        return RegisteredSchema.structureHash(digest, references.targets());
    }

    void requireFlawless() {
        references.requireOneSchemaPerName();
        parsed.flaw().ifPresent(flaw -> {
            throw new RegistryException(Reason.INVALID_SCHEMA, flaw);
        });
        DataContract.of(source()).ruleSet().requireValid();
    }

    /** Throws if a version that this schema refers to is no longer in the scope, or was replaced since it was read. */
    void requireReferences(RegistryState state, Scope scope) {
        List<StoredVersion> now =
                References.resolve(state, context, source(), scope).targets();
        if (!RegisteredSchema.structureHash(digest, now).equals(structureHash())) {
            throw new RegistryException(
                    Reason.INVALID_SCHEMA, "A version that the schema refers to was replaced meanwhile; try again");
        }
    }

    static String digest(String context, SchemaDefinition source, String normalizedText) {
        // Quoted, since UTF-8 would turn all lone surrogates into one character.
        StringBuilder identity = new StringBuilder(source.type()).append(JsonText.quote(normalizedText));
        source.references().stream()
                .sorted(Comparator.comparing(Reference::name))
                .forEach(reference -> identity.append(JsonText.quote(reference.name()))
                        .append(JsonText.quote(Contexts.relative(context, reference.subject())))
                        .append(reference.version()));
        return Hashes.of(identity.toString().getBytes(UTF_8));
    }
}
