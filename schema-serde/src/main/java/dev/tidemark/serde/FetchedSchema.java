package dev.tidemark.serde;

import dev.tidemark.registry.client.RegistryClient;
import dev.tidemark.registry.client.RemoteSchema;
import dev.tidemark.registry.client.SchemaId;
import java.util.Map;

/** A schema from the registry, with all the schemas that it refers to. It is a cheap key, equal only to itself. */
final class FetchedSchema {
    private final SchemaId id;
    private final RemoteSchema remote;
    private final Map<String, String> references;

    FetchedSchema(SchemaId id, RemoteSchema remote, RegistryClient client) {
        this.id = id;
        this.remote = remote;
        references = client.referencedTexts(remote);
    }

    /** Returns the id or the GUID, whichever it was asked for by. */
    SchemaId id() {
        return id;
    }

    RemoteSchema remote() {
        return remote;
    }

    String text() {
        return remote.text();
    }

    /** Returns the referenced schemas' texts by name, in dependency order. */
    Map<String, String> references() {
        return references;
    }
}
