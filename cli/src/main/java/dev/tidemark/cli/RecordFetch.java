package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.config.KafkaSettings;
import dev.tidemark.files.FileRecords;
import dev.tidemark.history.Arrival;
import dev.tidemark.kafka.KafkaSource;
import dev.tidemark.monitor.DerivedTopics;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.profile.Profiler;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.Witness;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.text.JsonText;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the record that caused a schema change (its witness) from a file or from Kafka. The file may have been
 * replaced or the topic recreated since, so this warns if the record does not show the change.
 */
final class RecordFetch {
    /** A zero byte and a four-byte schema id. */
    private static final int REGISTRY_PREFIX = 5;

    private final SchemaStore store;
    private final Settings settings;
    private final Terminal terminal;
    private final String topic;

    RecordFetch(SchemaStore store, Settings settings, Terminal terminal, String topic) {
        this.store = store;
        this.settings = settings;
        this.terminal = terminal;
        this.topic = topic;
    }

    /** Returns the record as text that is safe to print. {@code file} is the value of {@code --file}, if given. */
    String fetch(Witness witness, Arrival arrival, @Nullable String file) {
        Predicate<String> shows = record -> shows(record, arrival);
        String record = witness.line().isPresent() ? fromFile(witness, file, shows) : fromKafka(witness);
        if (!shows.test(record)) {
            terminal.warn("This record does not show " + arrival.path() + " as " + arrival.aspect()
                    + ". Its source has changed since, or it was read with other settings, such as records");
        }
        return printable(record);
    }

    /** Returns an alert's witness as text that is safe to print. */
    String fetch(Witness witness, @Nullable String file) {
        return printable(witness.line().isPresent() ? fromFile(witness, file, record -> true) : fromKafka(witness));
    }

    private static String printable(String record) {
        return record.chars().anyMatch(c -> Character.isISOControl(c) && "\t\r\n".indexOf(c) < 0)
                ? JsonText.quote(record)
                : record;
    }

    private String fromKafka(Witness witness) {
        if (settings.find(KafkaSettings.BOOTSTRAP_SERVERS).isEmpty()) {
            throw new WrongCallException("The record is in Kafka (" + witness + "); give --bootstrap-servers");
        }
        byte[] value = Decoders.decoder(settings)
                .map(decoder -> KafkaSource.fetch(witness, settings, decoder))
                .orElseGet(() -> KafkaSource.fetch(witness, settings));
        int skipped =
                value.length > REGISTRY_PREFIX && value[0] == 0 && value[REGISTRY_PREFIX] != 0 ? REGISTRY_PREFIX : 0;
        return new String(value, skipped, value.length - skipped, settings.get(ReadOptions.ENCODING));
    }

    private String fromFile(Witness witness, @Nullable String file, Predicate<String> shows) {
        List<String> files = file != null
                ? List.of(file)
                : DerivedTopics.streamsOf(store, topic).stream()
                        .flatMap(stream -> FileRecords.locate(witness, store, stream).stream())
                        .toList();
        if (files.isEmpty()) {
            throw new SourceException(
                    "Cannot fetch " + witness + ": the store does not know where that is; name the file with --file");
        }
        return first(witness, files, shows)
                .or(() -> first(witness, files, record -> true))
                .orElseThrow(() -> new SourceException("Cannot fetch " + witness + ": no record starts on that line of "
                        + JsonText.printable(files.get(0)) + " any longer"));
    }

    private Optional<String> first(Witness witness, List<String> files, Predicate<String> test) {
        return files.stream()
                .flatMap(file -> FileRecords.fetch(witness, file, settings, test).stream())
                .findFirst();
    }

    private boolean shows(String record, Arrival arrival) {
        Schema own = new Profiler(
                        settings.with(ReadOptions.SPLIT_BY.key(), "").with(ReadOptions.SAMPLE_RATIO.key(), "1"))
                .add(record.getBytes(UTF_8))
                .schema();
        return arrival.isShownBy(own);
    }
}
