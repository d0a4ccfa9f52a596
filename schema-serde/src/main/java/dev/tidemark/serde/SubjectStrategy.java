package dev.tidemark.serde;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/** How a schema's subject is named. */
enum SubjectStrategy {
    TOPIC("topic", "TopicNameStrategy"),
    RECORD("record", "RecordNameStrategy"),
    TOPIC_RECORD("topic-record", "TopicRecordNameStrategy");

    private final String word;
    private final String className;

    SubjectStrategy(String word, String className) {
        this.word = word;
        this.className = className;
    }

    /** Takes the names of Confluent's classes too, so that a configuration carries over. */
    static SubjectStrategy parse(String text) {
        String simpleName = text.strip().replaceFirst("^io\\.confluent\\.kafka\\.serializers\\.subject\\.", "");
        return Arrays.stream(values())
                .filter(each -> each.word.equalsIgnoreCase(simpleName) || each.className.equals(simpleName))
                .findFirst()
                .orElseThrow(IllegalArgumentException::new);
    }

    /** Returns the subject of a topic's messages, or null if that cannot be told without their schema. */
    @Nullable
    String subjectOfTopic(@Nullable String topic, String side) {
        return this == TOPIC && topic != null ? subject(topic, side, null) : null;
    }

    String subject(String topic, String side, @Nullable String recordName) {
        if (this != RECORD && topic == null) {
            throw new SerializationException("The subject strategy " + word + " needs a topic");
        }
        if (this != TOPIC && recordName == null) {
            throw new SerializationException("The subject strategy " + word
                    + " needs an Avro record, a Protobuf message, or a JSON Schema with a title");
        }
        return switch (this) {
            case TOPIC -> topic + "-" + side;
            case RECORD -> requireNonNull(recordName);
            case TOPIC_RECORD -> topic + "-" + recordName;
        };
    }
}
