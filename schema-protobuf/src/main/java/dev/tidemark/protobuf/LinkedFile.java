package dev.tidemark.protobuf;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import java.util.ArrayList;
import java.util.List;

/**
 * A file whose names are resolved against its imports.
 *
 * @param optionFiles define options that it may use without importing their types
 * @param unreadOptions those that are left out of the descriptor
 */
record LinkedFile(FileDescriptor descriptor, List<FileDescriptor> optionFiles, List<UnreadOption> unreadOptions) {

    /** Links a draft, with the help of which the file is resolved, and then links the result. */
    static LinkedFile link(FileDescriptorProto file, List<FileDescriptor> imports, List<FileDescriptor> optionFiles) {
        FileDescriptor draft = build(file, imports);
        LinkedFile linked = new LinkedFile(draft, optionFiles, List.of()).resolve(draft);
        // How a file's own options are encoded depends on the options of their definitions, which are known only now.
        return OptionReader.extendsAny(draft.getExtensions(), draft.getMessageTypes()) ? linked.resolve(draft) : linked;
    }

    OptionReader options() {
        List<FileDescriptor> files = new ArrayList<>(List.of(descriptor));
        files.addAll(optionFiles);
        return new OptionReader(files);
    }

    private LinkedFile resolve(FileDescriptor draft) {
        Resolver resolver = new Resolver(options());
        return new LinkedFile(
                build(resolver.resolve(draft), draft.getDependencies()), optionFiles, resolver.unreadOptions());
    }

    private static FileDescriptor build(FileDescriptorProto file, List<FileDescriptor> imports) {
        LinkGuard.check(file);
        try {
            return FileDescriptor.buildFrom(file, imports.toArray(FileDescriptor[]::new));
        } catch (DescriptorValidationException e) {
            String place = e.getProblemSymbolName().equals(file.getName()) ? "" : e.getProblemSymbolName() + ": ";
            throw new IllegalArgumentException(place + e.getDescription(), e);
        }
    }
}
