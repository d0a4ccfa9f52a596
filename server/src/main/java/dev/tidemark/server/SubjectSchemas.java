package dev.tidemark.server;

import dev.tidemark.registry.DeclaredSchema;
import dev.tidemark.registry.RegistryException;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.registry.SubjectVersion;
import dev.tidemark.schema.Change;
import java.util.List;
import java.util.Optional;

/** Reads registered schemas in Tidemark's model. */
record SubjectSchemas(SchemaRegistry registry) {
    /** Converts a version's schema, or throws {@link IllegalArgumentException} if the model cannot represent it. */
    DeclaredSchema read(SubjectVersion version) {
        return DeclaredSchema.of(registry.parsed(version.contextId()));
    }

    Optional<DeclaredSchema> find(SubjectVersion version) {
        try {
            return Optional.of(read(version));
        } catch (IllegalArgumentException | RegistryException unreadableOrJustDeleted) {
            return Optional.empty();
        }
    }

    List<Change> changes(SubjectVersion before, SubjectVersion after) {
        return before.equals(after)
                ? List.of()
                : find(before).flatMap(old -> find(after).map(old::changesTo)).orElse(List.of());
    }
}
