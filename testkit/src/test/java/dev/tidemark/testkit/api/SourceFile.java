package dev.tidemark.testkit.api;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * The public and protected declarations of one Java file, as they are written. The file is only parsed, so no module's
 * libraries are needed, and every JDK gives the same text.
 */
final class SourceFile {
    private static final Set<String> ANNOTATIONS_SHOWN = Set.of("Nullable", "Deprecated", "FunctionalInterface");
    private static final Set<String> OF_EVERY_OBJECT = Set.of("equals", "hashCode", "toString");
    private static final Pattern TYPE_NAME = Pattern.compile("(?<![.\\w])[A-Z]\\w*");
    /** Names from these packages are shown without them. */
    private static final Pattern FAMILIAR =
            Pattern.compile("(java|org\\.jspecify|dev\\.tidemark)\\.(?!.*internal\\.).*");

    private final CompilationUnitTree unit;
    private final SourcePositions positions;
    private final String source;
    private final Map<String, String> imports = new HashMap<>();
    private final List<String> declarations;

    private SourceFile(CompilationUnitTree unit, SourcePositions positions) throws IOException {
        this.unit = unit;
        this.positions = positions;
        this.source = unit.getSourceFile().getCharContent(false).toString();
        for (ImportTree line : unit.getImports()) {
            String name = line.getQualifiedIdentifier().toString();
            if (!FAMILIAR.matcher(name).matches()) {
                imports.put(name.substring(name.lastIndexOf('.') + 1), name);
            }
        }
        this.declarations = findDeclarations();
    }

    static List<SourceFile> parse(List<Path> paths) throws IOException {
        if (paths.isEmpty()) {
            return List.of();
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            JavacTask task = (JavacTask) compiler.getTask(
                    null, files, null, List.of("-proc:none"), null, files.getJavaFileObjectsFromPaths(paths));
            List<SourceFile> parsed = new ArrayList<>();
            for (CompilationUnitTree unit : task.parse()) {
                parsed.add(new SourceFile(unit, Trees.instance(task).getSourcePositions()));
            }
            return parsed;
        }
    }

    String packageName() {
        return unit.getPackageName().toString();
    }

    /** Returns the name of the file's type. */
    String name() {
        return Path.of(unit.getSourceFile().toUri()).getFileName().toString().replace(".java", "");
    }

    /** Returns a line for each declaration that code in another package can reach. */
    List<String> declarations() {
        return declarations;
    }

    private List<String> findDeclarations() {
        List<String> lines = new ArrayList<>();
        for (Tree tree : unit.getTypeDecls()) {
            if (tree instanceof ClassTree type && isVisible(type.getModifiers(), false)) {
                addType(type, "", lines);
            }
        }
        return lines;
    }

    private static boolean isVisible(ModifiersTree modifiers, boolean inInterface) {
        Set<Modifier> flags = modifiers.getFlags();
        return inInterface
                ? !flags.contains(Modifier.PRIVATE)
                : flags.contains(Modifier.PUBLIC) || flags.contains(Modifier.PROTECTED);
    }

    private void addType(ClassTree type, String indent, List<String> lines) {
        int afterModifiers = Math.max(start(type), end(type.getModifiers()));
        lines.add(indent + text(type, type.getModifiers(), source.indexOf('{', afterModifiers)));
        String inner = indent + "    ";
        if (type.getKind() == Tree.Kind.CLASS && type.getMembers().stream().noneMatch(SourceFile::isConstructor)) {
            lines.add(inner + "public " + type.getSimpleName() + "()");
        }
        boolean inInterface = type.getKind() == Tree.Kind.INTERFACE;
        for (Tree member : type.getMembers()) {
            if (member instanceof ClassTree nested && isVisible(nested.getModifiers(), inInterface)) {
                addType(nested, inner, lines);
            } else if (member instanceof VariableTree field && isVisible(field.getModifiers(), inInterface)) {
                lines.add(inner + describe(field, type));
            } else if (member instanceof MethodTree method
                    && isVisible(method.getModifiers(), inInterface)
                    && !OF_EVERY_OBJECT.contains(method.getName().toString())) {
                int end = method.getBody() == null ? end(method) - 1 : start(method.getBody());
                String text = text(method, method.getModifiers(), end);
                // A record's compact constructor says no more than its header.
                if (text.contains("(")) {
                    lines.add(inner + text);
                }
            }
        }
    }

    private static boolean isConstructor(Tree member) {
        return member instanceof MethodTree method && method.getReturnType() == null;
    }

    private String describe(VariableTree field, ClassTree owner) {
        if (owner.getKind() == Tree.Kind.ENUM
                && field.getInitializer() instanceof NewClassTree created
                && owner.getSimpleName().contentEquals(created.getIdentifier().toString())) {
            return field.getName().toString();
        }
        String text = text(field, field.getModifiers(), end(field) - 1);
        // A literal is compiled into its users, so its value is promised too.
        return field.getInitializer() instanceof LiteralTree ? text : text.replaceFirst(" =.*", "");
    }

    private String text(Tree tree, ModifiersTree modifiers, int end) {
        String text = source.substring(start(tree), end);
        for (AnnotationTree annotation : modifiers.getAnnotations()) {
            if (!ANNOTATIONS_SHOWN.contains(annotation.getAnnotationType().toString())) {
                text = text.replace(source.substring(start(annotation), end(annotation)), "");
            }
        }
        String oneLine = text.replaceAll("\\s+", " ")
                .replace("( ", "(")
                .replace("synchronized ", "")
                .strip();
        return TYPE_NAME.matcher(oneLine).replaceAll(name -> imports.getOrDefault(name.group(), name.group()));
    }

    private int start(Tree tree) {
        return (int) positions.getStartPosition(unit, tree);
    }

    private int end(Tree tree) {
        return (int) positions.getEndPosition(unit, tree);
    }
}
