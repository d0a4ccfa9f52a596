package dev.tidemark.protobuf;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.InvalidProtocolBufferException;
import java.util.Base64;
import java.util.regex.Pattern;

/** Reads a file's descriptor in Base64, which is how most clients outside Java send a schema. */
final class DescriptorReader {
    /** Any text that declares something has a brace or a semicolon, so it never matches. */
    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/=\\r\\n]+");

    private static final String NEITHER = "it is neither .proto text nor a FileDescriptorProto in Base64";

    private DescriptorReader() {}

    static boolean isBase64(String text) {
        return BASE64.matcher(text.strip()).matches();
    }

    static FileDescriptorProto read(String text) {
        FileDescriptorProto file;
        try {
            file = FileDescriptorProto.parseFrom(Base64.getMimeDecoder().decode(text.strip()));
        } catch (IllegalArgumentException | InvalidProtocolBufferException e) {
            boolean deep = String.valueOf(e.getMessage()).contains("too many levels of nesting");
            throw new IllegalArgumentException(deep ? LinkGuard.TOO_DEEP : NEITHER + ", or it is cut short", e);
        }
        // Most bytes parse as some message, such as a FileDescriptorSet, whose first file would pass for a name.
        if (file.toBuilder().clearName().build().getAllFields().isEmpty()) {
            throw new IllegalArgumentException(NEITHER + " that declares anything");
        }
        return file;
    }
}
