package dev.tidemark.server;

import dev.tidemark.language.ParsedSchema.Role;
import dev.tidemark.registry.RegistryException;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.registry.SubjectVersion;
import dev.tidemark.schema.Change;
import dev.tidemark.schema.Schema;
import java.util.List;
import java.util.Optional;

/** Converts registered schemas to Tidemark's model, so that they are shown, searched and diffed like inferred ones. */
record SubjectSchemas(SchemaRegistry registry) {
    /** Converts a version's schema, or throws {@link IllegalArgumentException} if the model cannot represent it. */
    Schema read(SubjectVersion version) {
        return registry.parsed(version.contextId()).structure(Role.READER).schema();
    }

    Optional<Schema> find(SubjectVersion version) {
        try {
            return Optional.of(read(version));
        } catch (IllegalArgumentException | RegistryException unreadableOrJustDeleted) {
            return Optional.empty();
        }
    }

    List<Change> changes(SubjectVersion before, SubjectVersion after) {
        return before.equals(after)
                ? List.of()
                : find(before)
                        .flatMap(old -> find(after).map(next -> old.diff(next).changes()))
                        .orElse(List.of());
    }
}
