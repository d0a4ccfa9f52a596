package dev.tidemark.serde;

import dev.tidemark.upcast.UpcastException;
import dev.tidemark.upcast.Upcaster;
import java.io.IOException;
import java.util.OptionalInt;
import org.apache.kafka.common.header.Headers;

/**
 * How the messages of one schema are converted to the wanted version. Versions outside the chain's range are taken to
 * be compatible with its nearest end. For example, with a chain from 2 to 4, version 1 is read as 2 by schema
 * resolution, upcast to 4, and then read as a wanted version 5.
 *
 * @param from the version at which the messages enter the chain; empty if their schema id does not determine it
 * @param entry the schema at that version
 * @param exit the schema at which they leave the chain
 */
record UpcastPlan(
        Upcaster upcaster,
        OptionalInt from,
        PayloadCodec writer,
        PayloadCodec entry,
        PayloadCodec exit,
        PayloadCodec wanted) {

    boolean keepsSchema() {
        return writer.id().equals(wanted.id());
    }

    /** Returns the payload at the wanted version, or the same array if it needs no conversion. */
    byte[] convert(byte[] payload, Headers headers) throws IOException {
        if (writer.getClass() != wanted.getClass()) {
            throw new UpcastException(
                    "its schema " + writer.id() + " is not of the same type as the wanted schema " + wanted.id());
        }
        if (from.isPresent() && from.getAsInt() == upcaster.version()) {
            return adopt(writer, wanted, payload);
        }
        byte[] json = entry.toJson(adopt(writer, entry, payload));
        byte[] converted = from.isPresent()
                ? upcaster.convert(json, from.getAsInt())
                : VersionHeader.convert(upcaster, json, headers);
        return adopt(exit, wanted, exit.fromJson(converted));
    }

    private static byte[] adopt(PayloadCodec writer, PayloadCodec reader, byte[] payload) throws IOException {
        return writer.id().equals(reader.id()) ? payload : reader.adopt(writer, payload);
    }
}
