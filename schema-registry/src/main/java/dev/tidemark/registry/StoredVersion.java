package dev.tidemark.registry;

/** A version as it was when it was read. */
record StoredVersion(VersionKey key, RegisteredSchema schema, boolean deleted) {
    int number() {
        return key.version();
    }

    SubjectVersion view() {
        return new SubjectVersion(key.subject(), key.version(), schema.id(), schema.guid(), schema.source(), deleted);
    }
}
