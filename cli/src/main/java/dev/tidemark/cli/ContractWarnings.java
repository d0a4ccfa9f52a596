package dev.tidemark.cli;

import dev.tidemark.contract.Contracts;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.text.JsonText;
import dev.tidemark.text.Suggestions;
import java.util.List;

/** Warns where the contracts of {@code watch} check less than the user may expect. */
final class ContractWarnings {
    private ContractWarnings() {}

    static void ofKeywords(Settings settings, Terminal terminal) {
        boolean validating = settings.get(Contracts.VALIDATE);
        Contracts.of(settings)
                .byTopic()
                .forEach((topic, contract) -> UncheckedKeywords.warnings(
                                JsonText.printable(Contracts.key(topic)),
                                UncheckedKeywords.of(contract, validating),
                                Contracts.VALIDATE.key() + "=true")
                        .forEach(terminal::warn));
    }

    /** Warns of contracts for unknown topics. A contract under a misspelled name would never report a violation. */
    static void ofTopics(Settings settings, SchemaStore store, Terminal terminal) {
        List<String> named = settings.family(Contracts.OF_TOPIC).entrySet().stream()
                .filter(entry -> !entry.getValue().isEmpty() && !entry.getKey().equals(Contracts.ANY_TOPIC))
                .map(entry -> entry.getKey())
                .toList();
        List<String> topics = named.isEmpty() ? List.of() : store.topics();
        for (String topic : named) {
            if (!topics.isEmpty()
                    && topics.stream().noneMatch(known -> known.equals(topic) || known.startsWith(topic + "."))) {
                terminal.warn(settings.place(Contracts.key(topic))
                        + " names a topic that the store does not have; it has " + Suggestions.some(topic, topics));
            }
        }
    }
}
