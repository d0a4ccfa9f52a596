package dev.tidemark.registry.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MessageFrameTest {
    private static final HexFormat HEX = HexFormat.of();

    @ParameterizedTest
    @CsvSource({
        "258, '', 0000000102",
        "258, 0, 000000010200",
        "258, 0 0, 0000000102040000",
        "258, 1 64 2147483647, 000000010206028001feffffff0f",
        "f0e1d2c3-0000-4000-8000-0000000000ff, 1, 01f0e1d2c30000400080000000000000ff0202"
    })
    void aFrameIsTheSameInFrontOfThePayloadAndInAHeader(String name, String path, String hex) {
        SchemaId id = name.contains("-") ? SchemaId.of(UUID.fromString(name)) : SchemaId.of(Integer.parseInt(name));
        List<Integer> indexes = path.isEmpty()
                ? List.of()
                : Stream.of(path.split(" ")).map(Integer::valueOf).toList();
        assertThat(HEX.formatHex(MessageFrame.write(id, indexes))).isEqualTo(hex);

        byte[] amidOthers = HEX.parseHex("ffff" + hex + "2aff");
        MessageFrame prefix = MessageFrame.read(amidOthers, 2, amidOthers.length - 1, null);
        MessageFrame header = MessageFrame.read(new byte[9], 2, 9, HEX.parseHex(hex));
        if (!indexes.isEmpty()) {
            prefix = prefix.withIndexes();
            header = header.withIndexes();
        }

        assertThat(List.of(prefix.schemaId(), header.schemaId())).containsOnly(id);
        assertThat(List.of(prefix.indexes(), header.indexes())).containsOnly(indexes);
        assertThat(List.of(prefix.payloadStart(), header.payloadStart())).containsExactly(amidOthers.length - 2, 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "00000001", "0100000001", "7b2261223a317d"})
    void otherBytesAreNoPrefixAndABrokenHeader(String hex) {
        byte[] bytes = HEX.parseHex(hex);
        assertThat(MessageFrame.read(bytes, 0, bytes.length, null)).isNull();
        assertThatThrownBy(() -> MessageFrame.read(new byte[9], 0, 9, bytes)).hasMessageContaining("holds neither");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "01", "0402", "0201", "0280", "feffffff0f", "02feffffff7f", "02808080808000"})
    void brokenIndexesAreRefusedWithoutReadingPastTheMessage(String hex) {
        byte[] bytes = HEX.parseHex("0000000001" + hex + "0000");
        MessageFrame frame = MessageFrame.read(bytes, 0, bytes.length - 2, null);
        assertThatThrownBy(frame::withIndexes)
                .isExactlyInstanceOf(IllegalArgumentException.class)
                .hasMessageEndingWith("are broken");
    }
}
