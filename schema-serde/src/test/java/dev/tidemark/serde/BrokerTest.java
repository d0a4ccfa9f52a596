package dev.tidemark.serde;

import static dev.tidemark.serde.LiveRegistry.SHARED;
import static dev.tidemark.serde.LiveRegistry.json;
import static dev.tidemark.serde.LiveRegistry.order;
import static dev.tidemark.serde.LiveRegistry.record;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class BrokerTest {
    @Test
    @Timeout(300)
    void aConsumerWithAnotherSchemaReadsTheRightValues() throws Exception {
        Schema written =
                order("{'name':'id','type':'int'},{'name':'note','type':'string'},{'name':'total','type':'float'}");
        Schema wanted = order("{'name':'total','type':'double'},{'name':'currency','type':'string','default':'EUR'},"
                + "{'name':'id','type':'long'}");
        Map<String, Object> config = SHARED.config(
                "bootstrap.servers", SharedBroker.ADDRESS,
                "auto.offset.reset", "earliest",
                "key.serializer", JsonSchemaSerializer.class.getName(),
                "value.serializer", AvroSerializer.class.getName(),
                "key.deserializer", JsonSchemaDeserializer.class.getName(),
                "value.deserializer", AvroDeserializer.class.getName(),
                "key.schema.id.serializer", "header",
                "json.key.schema", json("{'properties':{'shop':{'type':'integer'},'till':{'type':'integer'}}}"),
                "json.key.reader.schema", json("{'properties':{'shop':{'type':'number'},'land':{'default':'NL'}}}"),
                "avro.value.reader.schema", wanted.toString());
        TopicPartition partition = new TopicPartition("orders", 0);
        try (KafkaProducer<Object, Object> producer = new KafkaProducer<>(config);
                KafkaConsumer<JsonNode, GenericRecord> consumer = new KafkaConsumer<>(config)) {
            producer.send(new ProducerRecord<>(
                            "orders", 0, Map.of("shop", 3, "till", 4), record(written, 7, "gift", 2.5f)))
                    .get();
            consumer.assign(List.of(partition));
            List<ConsumerRecord<JsonNode, GenericRecord>> records = List.of();
            while (records.isEmpty()) {
                records = consumer.poll(Duration.ofSeconds(1)).records(partition);
            }
            assertThat(records.get(0).value()).isEqualTo(record(wanted, 2.5, "EUR", 7L));
            assertThat(records.get(0).headers()).map(Header::key).containsExactly("__key_schema_id");
            assertThat(records.get(0).key()).hasToString(json("{'shop':3,'land':'NL'}"));
        }
    }
}
