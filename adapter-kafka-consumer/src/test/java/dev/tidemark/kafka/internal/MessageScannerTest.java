package dev.tidemark.kafka.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.internal.read.ReadLog;
import dev.tidemark.internal.read.ReadOptions;
import dev.tidemark.internal.read.TopicSums;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.Profiler;
import dev.tidemark.settings.Settings;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MessageScannerTest {
    private static final String TOPIC = "events";
    private static final int PARTITIONS = 3;
    private static final long END = 30_000;

    /** The polls come far faster than they are scanned, so they are joined, and fill the room for waiting ones. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void pollsThatPileUpGiveTheCountsAndWitnessesOfOneAtATime(boolean sliced) {
        Random random = new Random(1);
        Profiler oneAtATime = new Profiler();
        List<Polled> polls = new ArrayList<>();
        long[] next = new long[PARTITIONS];
        for (int poll = 0; poll < 400; poll++) {
            Polled polled = new Polled();
            for (int partition = 0; partition < PARTITIONS; partition++) {
                List<ConsumerRecord<ByteBuffer, ByteBuffer>> messages = new ArrayList<>();
                for (int left = random.nextInt(200); left > 0; left--) {
                    byte[] value = ("{\"id\":7,\"in\":{\"k" + random.nextInt(50) + "\":"
                                    + (random.nextInt(2_000) == 0 ? "null" : "1") + "}}")
                            .getBytes(UTF_8);
                    long offset = next[partition]++;
                    messages.add(new ConsumerRecord<>(TOPIC, partition, offset, null, ByteBuffer.wrap(value)));
                    if (offset < END) {
                        oneAtATime.add(value, TOPIC, partition, offset);
                    }
                }
                polled.add(new TopicPartition(TOPIC, partition), messages, END);
            }
            polls.add(polled);
        }
        ReadOptions options = ReadOptions.of(Settings.defaults());
        ReadLog log = new ReadLog();
        MessageScanner scanner = new MessageScanner(options, UTF_8, log);
        if (sliced) {
            log.expect(PARTITIONS * END);
            scanner.sliceBacklogs();
        }

        polls.forEach(scanner::scan);
        TopicSums sums = new TopicSums(options.rules());
        scanner.drain((topic, slice) -> sums.add(slice.profiles()));

        Profile scanned = sums.take().get(TOPIC);
        Profile before = new Profiler().add("{\"in\":{\"k0\":1}}").profile();
        assertThat(scanned.records()).isEqualTo(PARTITIONS * END);
        assertThat(scanned.toPaths()).isEqualTo(oneAtATime.profile().toPaths());
        assertThat(before.diff(scanned).changes())
                .isNotEmpty()
                .isEqualTo(before.diff(oneAtATime.profile()).changes());
    }
}
