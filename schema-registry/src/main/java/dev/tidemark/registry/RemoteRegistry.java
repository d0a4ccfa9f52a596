package dev.tidemark.registry;

import dev.tidemark.json.JsonCursor;
import dev.tidemark.registry.SchemaDefinition.Reference;
import dev.tidemark.registry.client.RegistryClient;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * All that another registry holds, read once.
 *
 * @param versions each after those that it refers to
 * @param highestIds by context, permanently deleted ids included if the source tells of them
 * @param chains by subject, oldest first
 * @param leftBehind what cannot be copied, a line for each owner
 */
record RemoteRegistry(
        List<String> subjects,
        List<Version> versions,
        Map<String, Integer> highestIds,
        Map<String, List<String>> chains,
        RemoteSettings settings,
        Set<String> leftBehind) {
    record Version(VersionKey key, SchemaMessage message, boolean deleted) {
        ContextId id() {
            return new ContextId(Contexts.of(key.subject()), message.id());
        }
    }

    static RemoteRegistry read(RegistryClient client) {
        RemoteRoutes routes = new RemoteRoutes(client, new LinkedHashSet<>());
        List<String> subjects = client.list("/subjects?deleted=true", JsonCursor::text);
        Set<String> liveSubjects = Set.copyOf(client.list("/subjects?deleted=false", JsonCursor::text));
        RemoteSettings settings = RemoteSettings.read(routes, subjects);
        Map<VersionKey, Version> versions = new TreeMap<>();
        Map<String, List<String>> chains = new LinkedHashMap<>();
        for (String subject : subjects) {
            boolean isAlias =
                    !Objects.toString(settings.config(subject).alias(), "").isEmpty();
            (isAlias ? behindAlias(client, subject) : versions(client, subject, liveSubjects.contains(subject)))
                    .forEach(version -> versions.put(version.key(), version));
            chains.put(subject, isAlias ? List.of() : chains(routes, subject));
        }
        if (!routes.ifOffered(() -> client.get("/dek-registry/v1/keks", json -> json.list(JsonCursor::text)))
                .orElse(List.of())
                .isEmpty()) {
            routes.leftBehind().add("the keys of its DEK registry, which clients need in order to encrypt and decrypt");
        }
        return new RemoteRegistry(
                subjects,
                dependenciesFirst(versions),
                highestIds(routes, versions.values()),
                chains,
                settings,
                routes.leftBehind());
    }

    private static List<Version> versions(RegistryClient client, String subject, boolean isLive) {
        String path = "/subjects/" + RegistryClient.encodeSubject(subject) + "/versions";
        // List all versions before listing the live ones, so that a version added in between does not seem deleted.
        List<Integer> numbers = client.list(path + "?deleted=true", JsonCursor::intValue);
        Set<Integer> live = isLive ? Set.copyOf(client.list(path + "?deleted=false", JsonCursor::intValue)) : Set.of();
        return numbers.stream()
                .map(number -> new Version(
                        new VersionKey(subject, number),
                        client.get(path + "/" + number + "?deleted=true", SchemaMessage::read),
                        !live.contains(number)))
                .toList();
    }

    /** The routes of a name that is an alias lead to another subject, so its own versions show only in the list of all. */
    private static List<Version> behindAlias(RegistryClient client, String subject) {
        String path = "/schemas?subjectPrefix=" + RegistryClient.encodeSubject(subject) + "&deleted=";
        List<SchemaMessage> all = client.list(path + true, SchemaMessage::read);
        Set<SchemaMessage> live = Set.copyOf(client.list(path + false, SchemaMessage::read));
        return all.stream()
                .filter(message -> subject.equals(message.subject()))
                .map(message ->
                        new Version(new VersionKey(subject, message.version()), message, !live.contains(message)))
                .toList();
    }

    private static List<String> chains(RemoteRoutes routes, String subject) {
        String path = "/subjects/" + RegistryClient.encodeSubject(subject) + "/chains";
        return routes
                .ifOffered(() -> routes.client().get(path, json -> json.list(JsonCursor::intValue)))
                .orElse(List.of())
                .stream()
                .map(number -> routes.client()
                        .get(
                                path + "/" + number,
                                json -> json.needed(
                                        RemoteRoutes.member(json, "chain", JsonCursor::text)
                                                .orElse(null),
                                        "chain")))
                .toList();
    }

    private static Map<String, Integer> highestIds(RemoteRoutes routes, Collection<Version> versions) {
        Map<String, Integer> highest = new TreeMap<>();
        versions.forEach(
                version -> highest.merge(version.id().context(), version.id().id(), Math::max));
        highest.replaceAll((context, id) -> {
            String owner = Contexts.owner(context);
            String path = "/schemas/ids/" + id + "?fetchMaxId=true"
                    + (owner == null ? "" : "&subject=" + RegistryClient.encodeSubject(owner));
            return routes.ifOffered(() ->
                            routes.client().get(path, json -> RemoteRoutes.member(json, "maxId", JsonCursor::intValue)))
                    .flatMap(maxId -> maxId)
                    .filter(maxId -> maxId > id)
                    .orElse(id);
        });
        return highest;
    }

    private static List<Version> dependenciesFirst(Map<VersionKey, Version> versions) {
        Map<VersionKey, Version> ordered = new LinkedHashMap<>();
        Set<VersionKey> entered = new HashSet<>();
        Deque<Version> pending = new ArrayDeque<>(versions.values());
        while (!pending.isEmpty()) {
            Version version = pending.element();
            if (entered.add(version.key())) {
                for (Reference reference : version.message().schema().references()) {
                    String subject = Contexts.qualify(version.id().context(), reference.subject());
                    Version needed = versions.get(new VersionKey(subject, reference.version()));
                    if (needed != null && !entered.contains(needed.key())) {
                        pending.push(needed);
                    }
                }
            } else {
                ordered.putIfAbsent(version.key(), pending.remove());
            }
        }
        return List.copyOf(ordered.values());
    }
}
