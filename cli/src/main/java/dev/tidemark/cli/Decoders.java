package dev.tidemark.cli;

import dev.tidemark.kafka.KafkaSource;
import dev.tidemark.kafka.MessageDecoder;
import dev.tidemark.kafka.registry.RegistryDecoder;
import dev.tidemark.settings.Settings;
import java.util.Optional;

/** Makes the decoder of Avro and Protobuf messages. */
final class Decoders {
    private Decoders() {}

    /** Loads none of a decoder's classes unless there is a registry. */
    static Optional<MessageDecoder> decoder(Settings settings) {
        return settings.find(KafkaSource.REGISTRY).map(unused -> RegistryDecoder.of(settings));
    }
}
