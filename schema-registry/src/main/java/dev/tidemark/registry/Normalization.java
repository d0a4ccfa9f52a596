package dev.tidemark.registry;

import dev.tidemark.language.ParsedSchema;
import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.text.Failures;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What {@code normalize} does: all spellings of a schema become one, which is stored unless the subject has another. */
final class Normalization {
    private Normalization() {}

    /**
     * Returns the candidate as one of the subject's versions spells it, or else in its canonical text. So turning {@code
     * normalize} on adds no version for a schema that was registered without it.
     */
    static Candidate apply(Session session, CompatibilityChecker judge, String subject, Scope scope, Candidate sent) {
        Optional<String> canonical = canonicalText(sent.parsed());
        if (canonical.isEmpty()) {
            return sent;
        }
        List<RegisteredSchema> schemas = session.read(state -> Stream.ofNullable(
                        state.subjects().get(subject))
                .flatMap(found -> found.in(scope).descendingMap().values().stream())
                .map(StoredVersion::schema)
                .filter(schema -> schema.source().type().equals(sent.source().type()))
                .toList());
        if (schemas.stream().anyMatch(schema -> schema.identity.equals(sent.identity()) || sent.inlines(schema))) {
            return sent;
        }
        String wanted = Candidate.digest(sent.context(), sent.source(), canonical.get());
        return sent.withText(schemas.stream()
                .filter(schema -> canonicalHash(schema, judge).equals(wanted))
                .map(schema -> schema.source().text())
                .findFirst()
                .orElse(canonical.get()));
    }

    private static String canonicalHash(RegisteredSchema schema, CompatibilityChecker judge) {
        String hash = schema.canonicalHash;
        if (hash == null) {
            hash = Candidate.digest(
                    schema.key.context(),
                    schema.source(),
                    canonicalText(judge.parsed(schema)).orElse(""));
            schema.canonicalHash = hash;
        }
        return hash;
    }

    private static Optional<String> canonicalText(ParsedSchema parsed) {
        try {
            return parsed.canonicalText();
        } catch (IllegalArgumentException e) {
            throw new RegistryException(Reason.INVALID_SCHEMA, Failures.describe(e));
        }
    }
}
