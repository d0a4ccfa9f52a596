package dev.tidemark.protobuf;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.tidemark.language.EditedPaths;
import dev.tidemark.language.Incompatibility;
import dev.tidemark.language.ParsedSchema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.text.Failures;
import dev.tidemark.text.JsonText;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One {@code .proto} file with those that it imports, read from text or from its descriptor. Immutable. */
public final class ProtobufDocument implements ParsedSchema {
    private static final int LONGEST_CAUSE = 500;

    private final LinkedFile file;
    private final boolean fromText;
    private final String normalizedText;

    private ProtobufDocument(LinkedFile file, boolean fromText) {
        this.file = file;
        this.fromText = fromText;
        this.normalizedText = NormalForm.of(file);
    }

    /**
     * Reads a schema. One with a {@link #flaw} is read too, since other registries hold such schemas.
     *
     * @param text {@code .proto} text, or a {@code FileDescriptorProto} in Base64
     * @param references the files that it imports, directly or not, by the names in the imports and in either form
     * @throws IllegalArgumentException if it is not a schema; the message is safe to print
     */
    public static ProtobufDocument parse(String text, Map<String, String> references) {
        return read(() -> new Linker(references).link(Linker.ROOT, text), !DescriptorReader.isBase64(text));
    }

    /** Returns the schema of a descriptor, such as that of a generated class. */
    public static ProtobufDocument of(FileDescriptor descriptor) {
        FileDescriptorProto unnamed =
                descriptor.toProto().toBuilder().setName(Linker.ROOT).build();
        return read(
                () -> LinkedFile.link(unnamed, descriptor.getDependencies(), List.of(BuiltInFiles.confluentOptions())),
                false);
    }

    /** Tells whether a file, such as {@code google/protobuf/timestamp.proto}, can be imported without a reference. */
    public static boolean isBuiltIn(String importName) {
        return BuiltInFiles.has(importName);
    }

    private static ProtobufDocument read(Supplier<LinkedFile> linker, boolean fromText) {
        try {
            return new ProtobufDocument(linker.get(), fromText);
        } catch (RuntimeException e) {
            // protobuf-java trusts its descriptors, and answers some broken ones with exceptions of other kinds.
            throw new IllegalArgumentException("Cannot read the Protobuf schema: " + brief(Failures.describe(e)), e);
        } catch (LinkageError e) {
            throw new IllegalStateException(
                    "Reading Protobuf schemas needs protobuf-java 4.36 or later. Spark, Hive and Hadoop bring older ones; put the newer first on the class path",
                    e);
        }
    }

    /** Returns the file, under the name {@code default}. Its nested types are in protoc's order, map entries included. */
    public FileDescriptor descriptor() {
        return file.descriptor();
    }

    /**
     * Returns the schema as {@code .proto} text without comments. If text cannot say all of it, as when the definition of
     * an option is missing, returns {@link #serialized}.
     */
    public String text() {
        return exactText().orElseGet(this::serialized);
    }

    /** Returns the file's {@code FileDescriptorProto} in Base64. */
    public String serialized() {
        return Base64.getEncoder().encodeToString(descriptor().toProto().toByteArray());
    }

    @Override
    public String normalizedText() {
        return normalizedText;
    }

    @Override
    public Optional<String> readableText() {
        return fromText ? Optional.empty() : exactText();
    }

    @Override
    public Optional<String> canonicalText() {
        return exactText();
    }

    @Override
    public Optional<String> inFormat(String format) {
        return format.equals("serialized") ? Optional.of(serialized()) : Optional.empty();
    }

    /** Returns why protoc refuses the schema, where its records can be read all the same. */
    @Override
    public Optional<String> flaw() {
        return Stream.concat(
                        file.unreadOptions().stream().map(UnreadOption::flaw), Validation.flaws(descriptor()).stream())
                .findFirst()
                .map(flaw -> "The Protobuf schema is not valid: " + brief(flaw));
    }

    /** Compares by wire format. No paths are left out, since a reader parses the bytes before any step can edit them. */
    @Override
    public List<Incompatibility> cannotRead(ParsedSchema writer, Strictness strictness, @Nullable EditedPaths edited) {
        return WireCompatibility.check(descriptor(), ((ProtobufDocument) writer).descriptor());
    }

    @Override
    public Structure structure(Role role) {
        return ProtobufImport.of(descriptor()).structure();
    }

    /** Fields go by number, so two steps that each fit could still give a removed field's number to another. */
    @Override
    public boolean takesChains() {
        return false;
    }

    @Override
    public Map<SchemaPath, String> declaredTypes() {
        return ProtobufImport.of(descriptor()).declaredTypes();
    }

    /** The text is read back, so that a schema is never stored as one that differs from it. */
    private Optional<String> exactText() {
        String text = TextWriter.write(file);
        try {
            FileDescriptorProto read =
                    TextReader.read(text).toBuilder().setName(Linker.ROOT).build();
            LinkedFile again =
                    LinkedFile.link(read, descriptor().getDependencies(), List.of(BuiltInFiles.confluentOptions()));
            return Optional.of(text).filter(same -> NormalForm.of(again).equals(normalizedText));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static String brief(String cause) {
        int half = LONGEST_CAUSE / 2;
        return JsonText.printable(
                cause.length() > LONGEST_CAUSE
                        ? cause.substring(0, half) + "..." + cause.substring(cause.length() - half)
                        : cause);
    }
}
