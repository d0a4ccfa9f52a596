package dev.tidemark.profile;

import dev.tidemark.bytes.JsonInText;
import dev.tidemark.bytes.JsonSyntax;
import dev.tidemark.counts.Limit;
import dev.tidemark.internal.json.Lexer;
import dev.tidemark.internal.read.JsonInString;
import dev.tidemark.internal.read.Utf8Check;
import org.jspecify.annotations.Nullable;

/** Turns a parse failure into a {@code RejectReason} and a message. The message never quotes the record. */
final class RejectionText {
    record Verdict(RejectReason reason, String detail) {
        Verdict plus(String advice) {
            return new Verdict(reason, detail + advice);
        }
    }

    private RejectionText() {}

    /** Explains why the validator stopped at {@code wrong} in the value at {@code start}, in input that ends at {@code limit}. */
    static Verdict of(RecordRouter router, byte[] bytes, int start, int wrong, int limit) {
        JsonSyntax.Fault fault = router.validator.fault();
        if (fault == JsonSyntax.Fault.DEPTH) {
            return new Verdict(RejectReason.TOO_DEEP, "nested past " + Limit.DEPTH.describe(router.options.maxDepth()));
        }
        if (fault == JsonSyntax.Fault.KEY_LENGTH) {
            return new Verdict(
                    RejectReason.KEY_TOO_LONG,
                    "a key is longer than " + Limit.KEY_BYTES.describe(router.options.maxKeyBytes()));
        }
        if (bytes[start] != '{' && Utf8Check.looksBinary(bytes, start, limit)) {
            return new Verdict(RejectReason.BINARY, "these bytes are not text");
        }
        if (wrong >= limit) {
            return new Verdict(
                    RejectReason.TRUNCATED, start >= limit ? "it is empty" : "the input ends inside the record");
        }
        int lines = Lexer.countNewlines(bytes, start, wrong);
        String where = lines == 0
                ? " at byte " + (wrong - start + 1) + " of the record"
                : " on line " + (lines + 1) + " of the record";
        return fault == JsonSyntax.Fault.ENCODING
                ? new Verdict(RejectReason.NOT_UTF8, fault + where + " (name the charset with --encoding)")
                : new Verdict(RejectReason.MALFORMED, fault + where);
    }

    /** Returns what is wrong with the text of a string, or null if it is one or more valid values. */
    static @Nullable Verdict of(RecordRouter router, JsonInString json) {
        byte[] bytes = json.bytes();
        for (int at = json.start(); at < json.limit(); ) {
            int end = router.validator.skipValue(bytes, at, bytes[at] == '[' ? -1 : 0);
            if (end < 0) {
                Verdict verdict = of(router, bytes, at, ~end, json.limit());
                return new Verdict(verdict.reason(), "in the string's JSON, " + verdict.detail());
            }
            at = Lexer.skipWhitespace(bytes, end);
        }
        return null;
    }

    static Verdict tooLarge(ReadOptions options) {
        if (options.maxRecordBytes() == ReadOptions.HEAP_BYTES_FOR_A_RECORD) {
            return new Verdict(
                    RejectReason.TOO_LARGE,
                    "larger than a third of the heap, " + options.maxRecordBytes() + " bytes (raise -Xmx)");
        }
        return new Verdict(
                RejectReason.TOO_LARGE, "larger than " + Limit.RECORD_BYTES.describe(options.maxRecordBytes()));
    }

    /** Returns words to add to an error if the text is a log line with a prefix, else the empty string. */
    static String adviceOnPrefix(byte[] bytes, int start, int limit) {
        return JsonInText.hasPrefix(bytes, start, limit)
                ? " (to drop the text before the JSON, use --set " + ExtractorFactory.TYPE.key() + "=LOG_LINE)"
                : "";
    }

    static String notAnObject(ReadOptions options, byte[] bytes, int at) {
        String found = switch (bytes[at]) {
            case '"' ->
                options.records() == null && JsonInString.decode(bytes, at) != null
                        ? "a string that holds JSON (to decode it, use --records '$')"
                        : "a string";
            case '[' -> "an array";
            case 'n' -> "null";
            case 't', 'f' -> "a boolean";
            default -> "a number";
        };
        return "a record must be a JSON object, and this is " + found;
    }
}
