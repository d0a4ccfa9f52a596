package dev.tidemark.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/**
 * Copies picocli's jar for the launcher's cache, with its classes in Java 8's format. They come in Java 5's, which Java
 * cannot archive, and so would read and verify at every start. The arguments are the jar and the copy.
 */
final class BytecodeUpgrade {
    private BytecodeUpgrade() {}

    public static void main(String[] args) throws IOException {
        try (ZipInputStream in = new ZipInputStream(Files.newInputStream(Path.of(args[0])));
                ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(Path.of(args[1])))) {
            for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                String name = entry.getName();
                out.putNextEntry(new ZipEntry(name));
                out.write(name.matches("picocli/.*\\.class") ? upgraded(in.readAllBytes()) : in.readAllBytes());
            }
        }
    }

    private static byte[] upgraded(byte[] old) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        ClassVisitor versions = new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public void visit(int version, int access, String name, String signature, String parent, String[] faces) {
                super.visit(Math.max(version, Opcodes.V1_8), access, name, signature, parent, faces);
            }
        };
        new ClassReader(old).accept(versions, 0);
        return writer.toByteArray();
    }
}
