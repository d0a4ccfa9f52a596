package dev.tidemark.fs.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.fs.FileChangedException;
import dev.tidemark.fs.Volume;
import dev.tidemark.profile.ReadSummary;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.memory.MemoryStore;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.HeadObjectRequest;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

class ReadingTest {
    private final Prefix prefix = new Prefix();
    private final Random random = new Random(18);

    private byte[] upload(int size) {
        byte[] content = new byte[size];
        random.nextBytes(content);
        prefix.put("o", content);
        Traffic.reset();
        return content;
    }

    private SeekableByteChannel open() throws IOException {
        return prefix.volume().open(prefix.uri("o"));
    }

    private static byte[] read(SeekableByteChannel channel, long offset, int most) throws IOException {
        return Channels.newInputStream(channel.position(offset)).readNBytes(most);
    }

    private static List<String> ranges() {
        return Traffic.sent(GetObjectRequest.class).stream()
                .map(GetObjectRequest::range)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, RangeReader.BLOCK - 1, RangeReader.BLOCK, RangeReader.BLOCK + 1, 5_000_000})
    void anyReadsGiveTheObjectsBytes(int size) throws IOException {
        byte[] content = upload(size);
        for (int round = 0; round < 6; round++) {
            try (SeekableByteChannel channel = open()) {
                int offset = round == 0 ? size + 1 : 0;
                for (int step = 0; step < 8; step++) {
                    ByteBuffer into = step % 3 == 2
                            ? ByteBuffer.allocateDirect(1000)
                            : ByteBuffer.allocate(1 + random.nextInt(1 << random.nextInt(21)));
                    int read = channel.position(offset).read(into);
                    assertThat(Integer.signum(read)).isEqualTo(offset >= size ? -1 : 1);
                    assertThat(read < 0 || into.flip().equals(ByteBuffer.wrap(content, offset, read)))
                            .isTrue();
                    if (random.nextInt(4) == 0) {
                        assertThat(channel.size()).isEqualTo(size);
                    }
                    offset = random.nextBoolean() ? (int) channel.position() : random.nextInt(size + 2);
                }
            }
        }
    }

    @Test
    void aFooterCostsOneSmallRequestAndAWholeObjectAFew() throws IOException {
        byte[] content = upload(6_000_000);
        try (SeekableByteChannel channel = open()) {
            int size = (int) channel.size();
            assertThat(read(channel, size - 8, 8)).isEqualTo(Arrays.copyOfRange(content, size - 8, size));
            assertThat(read(channel, size - 9008, 9000)).isEqualTo(Arrays.copyOfRange(content, size - 9008, size - 8));
            assertThat(ranges()).containsExactly("bytes=-131072");

            Traffic.reset();
            assertThat(read(channel, 0, Integer.MAX_VALUE)).isEqualTo(content);
            assertThat(ranges()).hasSize(3).startsWith("bytes=0-131071", "bytes=131072-4325375");
        }
    }

    @Test
    void aDownloadThatBreaksGoesOnWhereItBroke() throws IOException {
        byte[] content = upload(3_000_000);
        Traffic.breakAfter = 500_000;
        try (SeekableByteChannel channel = open()) {
            assertThat(read(channel, 0, Integer.MAX_VALUE)).isEqualTo(content);
            assertThat(ranges()).hasSizeGreaterThan(5);

            Traffic.breakAfter = 0;
            assertThatThrownBy(() -> read(channel, 1_000_000, 1)).hasMessageContaining("keeps breaking off");
        }
    }

    @Test
    void twoVersionsAreNeverJoined() throws IOException {
        upload(1_000_000);
        Volume.Pin pin = prefix.volume().pin(prefix.uri("o"), FileChangedException::new);
        try (SeekableByteChannel first = pin.open();
                SeekableByteChannel second = pin.open()) {
            read(first, 0, 10);
            upload(1_000_000);
            assertThatThrownBy(() -> read(first, 0, 500_000)).isInstanceOf(FileChangedException.class);
            assertThatThrownBy(() -> read(second, 500_000, 1)).isInstanceOf(FileChangedException.class);
        }
    }

    /** Replaces an object of 100,000 records by one of 3 just before its second range is fetched. */
    private void replaceWhileRead() {
        prefix.put("t/a.json", "{\"old\":1}\n".repeat(100_000));
        AtomicBoolean replaced = new AtomicBoolean();
        Traffic.beforeEach = request -> {
            if (request instanceof GetObjectRequest get
                    && !get.range().startsWith("bytes=0-")
                    && !replaced.getAndSet(true)) {
                prefix.put("t/a.json", "{\"new\":1}\n".repeat(3));
            }
        };
    }

    @Test
    void inferReportsAnObjectThatChanges() {
        replaceWhileRead();
        assertThat(Runs.infer(prefix.uri()).gaps())
                .singleElement()
                .asString()
                .contains(prefix.uri("t/a.json"), "it changed while it was read");
    }

    @Test
    void aCrawlLeavesAnObjectThatChangesToTheNext() throws InterruptedException {
        replaceWhileRead();
        SchemaStore store = new MemoryStore();
        assertThat(Runs.crawl(prefix.uri(), store).isComplete()).isFalse();
        assertThat(Runs.crawl(prefix.uri(), store).summary().records()).isEqualTo(3);
        assertThat(store.current("t").orElseThrow().schema().fields())
                .extracting(field -> field.name())
                .containsExactly("new");
    }

    @Test
    void aWatchGoesOnWithTheNewVersionAndReportsTheRestOfTheOld() {
        replaceWhileRead();
        SchemaStore store = new MemoryStore();
        assertThat(Runs.watchOnce(prefix.uri(), store).gaps())
                .singleElement()
                .asString()
                .contains("overwritten before it was read to its end");
        assertThat(store.current("t").orElseThrow().schema().fields())
                .extracting(field -> field.name())
                .contains("new");
    }

    @Test
    void aRewriteWithinOneSecondIsSeen() {
        Instant second = Instant.ofEpochSecond(1_700_000_000);
        assertThat(Entries.file("a", 1, second, "\"1f\""))
                .isEqualTo(Entries.file("a", 1, second.plusMillis(7), "1f"))
                .isNotEqualTo(Entries.file("a", 1, second, "2f"));
    }

    @Test
    void aLargeObjectIsSharedAmongThreads() {
        prefix.put("big.json", ("{\"a\":\"" + "x".repeat(991) + "\"}\n").repeat(70_000));
        ReadSummary read = Runs.infer(prefix.uri("big.json"));
        assertThat(read.records()).isEqualTo(70_000);
        assertThat(read.gaps()).isEmpty();
        assertThat(ranges()).anyMatch(range -> range.startsWith("bytes=" + (32 << 20) + "-"));
    }

    @Test
    void writersThatAppendAtOnceLoseNothing() throws Exception {
        Volume volume = prefix.volume();
        List<Callable<String>> writers = IntStream.range(0, 12)
                .<Callable<String>>mapToObj(i -> () -> {
                    try (OutputStream out = volume.append(prefix.uri("o"))) {
                        out.write((i + "\n").getBytes(UTF_8));
                    }
                    return String.valueOf(i);
                })
                .toList();
        List<String> written = new ArrayList<>();
        ExecutorService pool = Executors.newFixedThreadPool(3);
        for (Future<String> line : pool.invokeAll(writers)) {
            written.add(line.get());
        }
        pool.shutdown();
        try (SeekableByteChannel channel = open()) {
            assertThat(new String(read(channel, 0, 1000), UTF_8).lines()).containsExactlyInAnyOrderElementsOf(written);
        }
    }

    @Test
    void anAppendKeepsTheObjectsTypeMetadataAndEncryption() throws IOException {
        prefix.create(
                "o",
                request -> request.contentType("application/x-ndjson")
                        .metadata(Map.of("owner", "ann"))
                        .serverSideEncryption("AES256"));
        try (OutputStream out = prefix.volume().append(prefix.uri("o"))) {
            out.write('1');
        }
        HeadObjectResponse after = prefix.head("o");
        assertThat(after.contentLength()).isOne();
        assertThat(after.contentType()).isEqualTo("application/x-ndjson");
        assertThat(after.metadata().values()).containsExactly("ann");
        assertThat(after.serverSideEncryptionAsString()).isEqualTo("AES256");
    }

    private void append(String line) throws IOException {
        try (OutputStream out = prefix.volume().append(prefix.uri("o"))) {
            out.write(line.getBytes(UTF_8));
        }
    }

    private String content() throws IOException {
        try (SeekableByteChannel channel = open()) {
            return new String(read(channel, 0, 1000), UTF_8);
        }
    }

    @Test
    void anAppendWhoseAnswerIsLostIsMadeOnce() throws IOException {
        append("a");
        AtomicInteger puts = new AtomicInteger();
        Traffic.refusal = new Traffic.Refusal(
                request -> request instanceof PutObjectRequest && puts.incrementAndGet() == 1, 500, "InternalError");
        append("b");
        append("b");

        assertThat(content()).isEqualTo("abb");
    }

    @Test
    void anObjectToAppendToIsCreatedWithoutTheRightToList() throws IOException {
        Traffic.refusal = new Traffic.Refusal(HeadObjectRequest.class::isInstance, 403, "Forbidden");
        append("a");

        assertThat(content()).isEqualTo("a");
        assertThatThrownBy(() -> append("b")).hasMessageContaining("need s3:GetObject");
    }
}
