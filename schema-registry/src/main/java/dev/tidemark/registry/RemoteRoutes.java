package dev.tidemark.registry;

import dev.tidemark.json.JsonCursor;
import dev.tidemark.registry.client.RegistryClient;
import dev.tidemark.registry.client.RegistryClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Asks another registry for what it may not have, since each maker's has other routes.
 *
 * @param leftBehind gains a line for whatever turns out not to be copied
 */
record RemoteRoutes(RegistryClient client, Set<String> leftBehind) {
    private static final int NOT_IMPLEMENTED = 501;

    /** Each maker refuses an unknown route with another error, so any error that is not transient means none. */
    <T> Optional<T> ifOffered(Supplier<T> request) {
        try {
            return Optional.of(request.get());
        } catch (RegistryClientException e) {
            if (e.isPassing() && e.status() != NOT_IMPLEMENTED) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** As {@link #ifOffered}, for a route of the protocol, whose refusal of the credentials is reported. */
    <T> Optional<T> ifAllowed(String what, Supplier<T> request) {
        return ifOffered(() -> {
            try {
                return request.get();
            } catch (RegistryClientException e) {
                if (e.status() == 401 || e.status() == 403) {
                    leftBehind.add(what + ", which these credentials may not read");
                }
                throw e;
            }
        });
    }

    /** Reads an object for one of its members. */
    static <T> Optional<T> member(JsonCursor json, String wanted, Function<JsonCursor, T> reader) {
        List<T> found = new ArrayList<>();
        json.forEachMember(key -> {
            if (key.equals(wanted)) {
                found.add(reader.apply(json));
            } else {
                json.skip();
            }
        });
        return found.stream().findFirst();
    }
}
