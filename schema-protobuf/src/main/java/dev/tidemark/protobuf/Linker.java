package dev.tidemark.protobuf;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.tidemark.text.Failures;
import dev.tidemark.text.JsonText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a file and those that it imports, each once. It looks only among its references and the built-in files. */
final class Linker {
    /** The name of every file that is not imported, as in Confluent's registry. A file's name is no part of its schema. */
    static final String ROOT = "default";

    private static final int LONGEST_CHAIN = 100;

    /** A failure that already names its file. */
    private static final class ImportException extends IllegalArgumentException {
        ImportException(String message) {
            super(message);
        }
    }

    private final Map<String, String> references;
    private final Map<String, FileDescriptor> linked = new HashMap<>();
    private final List<String> chain = new ArrayList<>();

    Linker(Map<String, String> references) {
        this.references = references;
    }

    LinkedFile link(String name, String text) {
        if (text.isBlank()) {
            throw new IllegalArgumentException("it is empty");
        }
        FileDescriptorProto file =
                DescriptorReader.isBase64(text) ? DescriptorReader.read(text) : TextReader.read(text);
        Set<String> names = new HashSet<>();
        List<FileDescriptor> imports = new ArrayList<>();
        for (String each : file.getDependencyList()) {
            if (!names.add(each)) {
                throw new IllegalArgumentException("it imports " + JsonText.quote(each) + " twice");
            }
            imports.add(imported(each));
        }
        List<FileDescriptor> optionFiles = new ArrayList<>();
        for (String each : file.getOptionDependencyList()) {
            // Generated code does not link these, so a client that sends a descriptor has none to send with it.
            if (references.containsKey(each) || BuiltInFiles.has(each)) {
                optionFiles.add(imported(each));
            }
        }
        optionFiles.add(BuiltInFiles.confluentOptions());
        return LinkedFile.link(file.toBuilder().setName(name).build(), imports, optionFiles);
    }

    private FileDescriptor imported(String name) {
        String text = references.get(name);
        if (text == null || BuiltInFiles.overrides(name)) {
            return BuiltInFiles.find(name)
                    .orElseThrow(() -> new IllegalArgumentException("it imports " + JsonText.quote(name)
                            + ", which is not built in; register that file, and add a reference of that name"));
        }
        FileDescriptor file = linked.get(name);
        if (file == null) {
            enter(name);
            try {
                file = link(name, text).descriptor();
            } catch (ImportException e) {
                throw e;
            } catch (IllegalArgumentException e) {
                throw new ImportException("in its import " + JsonText.quote(name) + ", " + Failures.describe(e));
            }
            chain.remove(chain.size() - 1);
            linked.put(name, file);
        }
        return file;
    }

    private void enter(String name) {
        if (chain.contains(name)) {
            throw new ImportException("its imports form a cycle: "
                    + String.join(" -> ", chain.subList(chain.indexOf(name), chain.size())) + " -> " + name);
        }
        if (chain.size() == LONGEST_CHAIN) {
            throw new ImportException("its imports are more than " + LONGEST_CHAIN + " files deep");
        }
        chain.add(name);
    }
}
