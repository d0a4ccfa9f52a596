package dev.tidemark.files;

import dev.tidemark.format.FileFormat;
import dev.tidemark.format.FileFormats;
import dev.tidemark.format.StorageKeys;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gathers how files are stored, from their batches in order. */
final class StorageSum {
    private final Set<String> formats = new LinkedHashSet<>();
    private final Set<Map<String, String>> ways = new LinkedHashSet<>();
    private final Map<String, String> current = new HashMap<>();
    private boolean hasRecords;

    void add(Batch batch) {
        current.putAll(batch.tally().storage());
        hasRecords |= !batch.profiles().isEmpty();
        if (batch.state() == Batch.State.PART) {
            return;
        }
        if (hasRecords) {
            String found = current.remove(StorageKeys.FORMAT);
            formats.add(
                    found != null
                            ? found
                            : DataFileNames.format(batch.file().name()).name());
            ways.add(Map.copyOf(current));
        }
        current.clear();
        hasRecords = false;
    }

    /** Returns the way in which one table reads all the files, if there is one. */
    Optional<Map<String, String>> shared() {
        if (formats.size() != 1) {
            return Optional.empty();
        }
        FileFormat format = FileFormats.named(formats.iterator().next()).orElseThrow();
        Optional<Map<String, String>> shared = ways.stream().findFirst();
        for (Map<String, String> way : ways) {
            shared = shared.flatMap(table -> format.combine(table, way));
        }
        return shared;
    }
}
