package dev.tidemark.kafka.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.registry.client.MessageFrame;
import dev.tidemark.registry.client.SchemaId;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Runs a format on a payload that lies between other bytes, as it does in a fetch. */
final class Payloads {
    private static final JsonOutput OUTPUT = new JsonOutput(100, 64 << 20);

    private Payloads() {}

    /** Returns the JSON, with single quotes. */
    static String json(PayloadFormat format, byte[] payload) throws IOException {
        byte[] fetch = new byte[payload.length + 6];
        Arrays.fill(fetch, (byte) 2);
        System.arraycopy(payload, 0, fetch, 3, payload.length);
        int end = 3 + payload.length;
        MessageFrame frame = MessageFrame.read(fetch, 3, end, MessageFrame.write(SchemaId.of(1), List.of(0)));
        return UTF_8.decode(format.toJson(frame, fetch, end, OUTPUT)).toString().replace('"', '\'');
    }

    /** Damages a payload in many ways, each of which must give a record or an {@link IOException}. */
    static void assertSurvivesDamage(PayloadFormat format, byte[] payload) {
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 3000; round++) {
            byte[] damaged =
                    Arrays.copyOf(payload, round % 10 == 0 ? random.nextInt(1, payload.length) : payload.length);
            for (int i = random.nextInt(3); i >= 0; i--) {
                damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            }
            try {
                assertThat(json(format, damaged)).startsWith("{").endsWith("}");
            } catch (IOException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(300, 2900);
    }
}
