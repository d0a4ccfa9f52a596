package dev.tidemark.server;

import dev.tidemark.json.Timestamps;
import dev.tidemark.server.internal.Call;
import dev.tidemark.server.internal.HttpError;
import dev.tidemark.server.internal.Parameter;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.text.JsonText;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Finds the version of a topic that a request names. If there is none, the error says which versions exist. */
record TopicVersions(SchemaStore store, String topic) {
    static final Parameter AT =
            Parameter.text("at", "The version that was current at this time, as in 2026-01-05T10:00:00Z.");
    static final Parameter VERSION = Parameter.text("version", "This version, in place of `at`.");

    List<SchemaVersion> all() {
        List<SchemaVersion> versions = store.versions(topic);
        if (versions.isEmpty()) {
            throw notFound();
        }
        return versions;
    }

    HttpError notFound() {
        return new HttpError(40401, describe() + " not found");
    }

    SchemaVersion chosen(Call call) {
        Optional<String> at = call.text(AT);
        if (at.isPresent() && call.text(VERSION).isPresent()) {
            throw new HttpError(400, "Give version or at, but not both");
        }
        return at.isPresent()
                ? asOf(instant("at", at.get()))
                : numbered(call.text(VERSION).orElse("latest"));
    }

    SchemaVersion numbered(String text) {
        List<SchemaVersion> versions = all();
        int number = text.equalsIgnoreCase("latest")
                ? versions.size()
                : Call.parseInteger(text)
                        .orElseThrow(() -> new HttpError(
                                400, "A version is a number from 1, or latest, not " + JsonText.quote(text)));
        if (number < 1 || number > versions.size()) {
            throw new HttpError(
                    40402, describe() + " has no version " + number + "; its versions are 1 to " + versions.size());
        }
        return versions.get(number - 1);
    }

    private SchemaVersion asOf(Instant instant) {
        return store.versionAt(topic, instant)
                .orElseThrow(() -> new HttpError(
                        40402,
                        describe() + " had no version at " + instant + "; its first is from "
                                + Timestamps.format(all().get(0).time())));
    }

    static Instant instant(String name, String text) {
        // A zone's plus sign arrives as a space unless it was encoded.
        String spelled = text.replaceFirst(" (?=\\d\\d:\\d\\d$)", "+");
        return Timestamps.parse(name, spelled, reason -> new HttpError(400, reason));
    }

    private String describe() {
        return "Topic " + JsonText.quote(topic);
    }
}
