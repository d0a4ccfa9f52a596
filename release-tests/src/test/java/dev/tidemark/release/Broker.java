package dev.tidemark.release;

import dev.tidemark.testkit.KafkaBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** The one Kafka broker that these tests share. Each test uses topics of its own. */
final class Broker {
    private static KafkaBroker broker;

    private Broker() {}

    static synchronized String address() {
        if (broker == null) {
            broker = KafkaBroker.start();
            Runtime.getRuntime().addShutdownHook(new Thread(broker::close));
        }
        return broker.bootstrapServers();
    }

    /** Sends the first file of the example shop. */
    static void sendOrders(String topic) throws IOException {
        send(topic, "none", Files.readAllLines(Release.ROOT.resolve("examples/shop/1-launch.ndjson")));
    }

    static void send(String topic, String compression, List<String> messages) throws IOException {
        Map<String, Object> config = Map.of("bootstrap.servers", address(), "compression.type", compression);
        try (var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
            for (String message : messages) {
                producer.send(new ProducerRecord<>(topic, message)).get();
            }
        } catch (InterruptedException | ExecutionException e) {
            throw new IOException("Could not send to " + topic, e);
        }
    }
}
