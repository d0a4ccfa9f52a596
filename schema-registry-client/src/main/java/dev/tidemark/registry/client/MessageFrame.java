package dev.tidemark.registry.client;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Where a Kafka message names its schema, in Confluent's wire format. The name is byte 0 and a four-byte id, or byte 1
 * and a sixteen-byte GUID, both big-endian. It stands in a header, or else in front of the payload.
 *
 * <p>With Protobuf the name is followed by message indexes, which pick a message type of the schema. Only the schema's
 * type tells whether they are there, so {@link #withIndexes} reads them in a second step.
 */
public final class MessageFrame {
    public static final String KEY_HEADER = "__key_schema_id";
    public static final String VALUE_HEADER = "__value_schema_id";

    private static final int ID_SIZE = 5;
    private static final int GUID_SIZE = 17;
    private static final int LONGEST_VARINT = 5;
    private static final int MOST_INDEXES = 100;

    /** The indexes of a file's first message, which are written as the single byte 0. */
    private static final List<Integer> FIRST = List.of(0);

    private final SchemaId schemaId;
    private final List<Integer> indexes;
    private final boolean inHeader;
    private final int payloadStart;

    /** The header or the message, whichever has the frame. What has not been read is from {@code at} to {@code end}. */
    private final byte[] bytes;

    private final int at;
    private final int end;

    private MessageFrame(
            SchemaId schemaId,
            List<Integer> indexes,
            boolean inHeader,
            int payloadStart,
            byte[] bytes,
            int at,
            int end) {
        this.schemaId = schemaId;
        this.indexes = indexes;
        this.inHeader = inHeader;
        this.payloadStart = payloadStart;
        this.bytes = bytes;
        this.at = at;
        this.end = end;
    }

    /**
     * Reads the frame of the message between {@code from} and {@code to}, without copying it.
     *
     * @param header the value of the last {@link #VALUE_HEADER} or {@link #KEY_HEADER}, if the message has one
     * @return null if the message names no schema
     * @throws IllegalArgumentException if the header holds neither an id nor a GUID
     */
    public static @Nullable MessageFrame read(byte[] message, int from, int to, byte @Nullable [] header) {
        if (header == null) {
            int size = sizeAt(message, from, to);
            return size == 0
                    ? null
                    : new MessageFrame(idAt(message, from), List.of(), false, from + size, message, from + size, to);
        }
        int size = sizeAt(header, 0, header.length);
        if (size == 0) {
            throw new IllegalArgumentException("its schema id header, of " + header.length
                    + " bytes, holds neither byte 0 and an id nor byte 1 and a GUID");
        }
        return new MessageFrame(idAt(header, 0), List.of(), true, from, header, size, header.length);
    }

    /** Returns what is put in the header, or in front of the payload. Only Protobuf has indexes. */
    public static byte[] write(SchemaId schemaId, List<Integer> indexes) {
        ByteBuffer out = ByteBuffer.allocate(GUID_SIZE + LONGEST_VARINT * (1 + indexes.size()));
        if (schemaId instanceof SchemaId.Guid named) {
            out.put((byte) 1)
                    .putLong(named.guid().getMostSignificantBits())
                    .putLong(named.guid().getLeastSignificantBits());
        } else {
            out.put((byte) 0).putInt(((SchemaId.Numeric) schemaId).number());
        }
        if (indexes.equals(FIRST)) {
            out.put((byte) 0);
        } else if (!indexes.isEmpty()) {
            putVarint(out, indexes.size());
            indexes.forEach(index -> putVarint(out, index));
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    public SchemaId schemaId() {
        return schemaId;
    }

    public boolean isInHeader() {
        return inHeader;
    }

    /** Returns where the payload starts in the message's array. For Protobuf, ask {@link #withIndexes} first. */
    public int payloadStart() {
        return payloadStart;
    }

    /** Returns the position of a Protobuf type among its file's messages, then among those nested in that, and so on. */
    public List<Integer> indexes() {
        return indexes;
    }

    /**
     * Returns this frame with its Protobuf message indexes read.
     *
     * @throws IllegalArgumentException if they are broken
     */
    public MessageFrame withIndexes() {
        if (!indexes.isEmpty()) {
            return this;
        }
        ByteBuffer in = ByteBuffer.wrap(bytes, at, end - at);
        int count = varint(in);
        if (count > MOST_INDEXES) {
            throw brokenIndexes();
        }
        List<Integer> read = count == 0 ? FIRST : new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            read.add(varint(in));
        }
        int next = in.position();
        return new MessageFrame(
                schemaId, List.copyOf(read), inHeader, inHeader ? payloadStart : next, bytes, next, end);
    }

    /** Returns the size of the id or GUID that starts here, with its first byte, or 0 if none does. */
    private static int sizeAt(byte[] bytes, int from, int to) {
        if (to - from >= ID_SIZE && bytes[from] == 0) {
            return ID_SIZE;
        }
        return to - from >= GUID_SIZE && bytes[from] == 1 ? GUID_SIZE : 0;
    }

    private static SchemaId idAt(byte[] bytes, int from) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return bytes[from] == 0
                ? SchemaId.of(in.getInt(from + 1))
                : SchemaId.of(new UUID(in.getLong(from + 1), in.getLong(from + 1 + Long.BYTES)));
    }

    /** Reads a zigzag varint, which must not be negative. */
    private static int varint(ByteBuffer in) {
        long zigzag = 0;
        for (int i = 0; i < LONGEST_VARINT && in.hasRemaining(); i++) {
            byte next = in.get();
            zigzag |= (next & 0x7FL) << (7 * i);
            if (next >= 0) {
                if (zigzag % 2 != 0 || zigzag / 2 > Integer.MAX_VALUE) {
                    break;
                }
                return (int) (zigzag / 2);
            }
        }
        throw brokenIndexes();
    }

    private static void putVarint(ByteBuffer out, int value) {
        long zigzag = 2L * value;
        for (; zigzag > 0x7F; zigzag >>= 7) {
            out.put((byte) (zigzag | 0x80));
        }
        out.put((byte) zigzag);
    }

    private static IllegalArgumentException brokenIndexes() {
        return new IllegalArgumentException("its Protobuf message indexes, after the schema's id, are broken");
    }
}
