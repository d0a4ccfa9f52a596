package dev.tidemark.serde;

import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.tidemark.language.JacksonMessages;
import dev.tidemark.registry.client.SchemaId;
import dev.tidemark.text.Failures;
import dev.tidemark.text.JsonText;
import java.io.EOFException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/** The serializers' exceptions. */
final class SerdeExceptions {
    private SerdeExceptions() {}

    static <T> T configured(@Nullable T state) {
        if (state == null) {
            throw new IllegalStateException("configure() has not been called; Kafka calls it only on what it creates");
        }
        return state;
    }

    static KafkaException writing(String topic, Throwable cause) {
        return of("Cannot write a message for " + JsonText.printable(String.valueOf(topic)), cause);
    }

    static KafkaException reading(String topic, SchemaId id, Throwable cause) {
        return of(
                "Cannot read a message on " + JsonText.printable(String.valueOf(topic)) + " with schema " + id, cause);
    }

    static KafkaException reading(String topic, Throwable cause) {
        return of("Cannot read a message on " + JsonText.printable(String.valueOf(topic)), cause);
    }

    private static KafkaException of(String what, Throwable cause) {
        if (cause instanceof KafkaException explained) {
            return explained;
        }
        String why = Failures.describe(cause);
        if (cause instanceof StackOverflowError) {
            why = "it is nested too deeply";
        } else if (cause instanceof EOFException || cause instanceof JsonEOFException) {
            why = "it ends too soon";
        }
        // Avro's refusal of an untrusted class is a configuration error. It must not be a SerializationException, on
        // which error handlers skip the message.
        return cause instanceof SecurityException
                ? new KafkaException(what + ": " + why, cause)
                : new SerializationException(what + ": " + JacksonMessages.tidy(why), cause);
    }
}
