package dev.tidemark.registry;

import static dev.tidemark.registry.Schemas.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.language.EditedPaths;
import dev.tidemark.language.Incompatibility;
import dev.tidemark.language.ParsedSchema;
import dev.tidemark.language.SchemaLanguage;
import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.registry.SchemaDefinition.Reference;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.store.Document;
import dev.tidemark.store.memory.MemoryStore;
import dev.tidemark.upcast.Chain;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class LanguagePluginTest {
    private final MemoryStore store = new MemoryStore();
    private final SchemaRegistry registry = SchemaRegistry.on(store);

    /** A schema is the names of its string fields, with spaces between. It also has the fields of its references. */
    public static final class Columns implements SchemaLanguage {
        @Override
        public String schemaType() {
            return "COLUMNS";
        }

        @Override
        public ParsedSchema parse(String text, Map<String, String> references) {
            String all = (text + " " + String.join(" ", references.values())).strip();
            if (!all.matches("[a-z ]+")) {
                throw new IllegalArgumentException("A column's name has only small letters");
            }
            return new Header(new TreeSet<>(List.of(all.split(" +", -1))));
        }
    }

    private record Header(Set<String> names) implements ParsedSchema {
        @Override
        public String normalizedText() {
            return String.join(" ", names);
        }

        @Override
        public List<Incompatibility> cannotRead(
                ParsedSchema writer, Strictness strictness, @Nullable EditedPaths edited) {
            return names.stream()
                    .filter(name -> !((Header) writer).names.contains(name))
                    .map(SchemaPath.root()::field)
                    .filter(path -> edited == null || edited.relationOf(path) == EditedPaths.Relation.APART)
                    .map(path -> new Incompatibility(path.toString(), "COLUMN_MISSING", "it was never written"))
                    .toList();
        }

        @Override
        public Structure structure(Role role) {
            Schema.Builder struct = Schema.builder();
            names.forEach(name -> struct.field(name, Schema.of(Kind.STRING), true));
            return new Structure(struct.build(), List.of());
        }
    }

    private static SchemaDefinition columns(String text, Reference... references) {
        return new SchemaDefinition("columns", text, List.of(references));
    }

    @Test
    void aLanguageOnTheClassPathGetsIdsReferencesLevelsAndChains() {
        int id = registry.register("s", columns("a b")).id();

        assertThat(SchemaRegistry.on(store).register("t", columns("b  a")).id()).isEqualTo(id);
        assertThat(registry.schema(id).type()).isEqualTo("COLUMNS");
        assertThat(assertRefused(Reason.INVALID_SCHEMA, () -> registry.register("s", columns("A"))))
                .hasMessageContaining("only small letters");
        assertThat(registry.check("s", columns("c", new Reference("base", "t", 1))))
                .extracting(violation -> violation.path() + " " + violation.rule())
                .containsExactly("$.c COLUMN_MISSING");
        assertRefused(Reason.INCOMPATIBLE, () -> registry.register("s", columns("a c")));

        registry.chains().register(Chain.parse("""
                {"subject":"s","steps":[{"from":1,"to":2,"ops":[{"op":"move","path":"$.b","to":"$.c"}]}]}"""));
        assertThat(registry.register("s", columns("a c")).version()).isEqualTo(2);
    }

    @Test
    void aStoredSchemaWhoseLanguageIsGoneIsServedAndLeavesOtherSubjectsAlone() {
        int id = registry.register("s", columns("a")).id();
        String segment = Segment.name(1);
        Document stored = store.read(segment).orElseThrow();
        String renamed = new String(stored.content(), UTF_8).replace("COLUMNS", "GONE");
        store.write(segment, renamed.getBytes(UTF_8), stored.revision());

        SchemaRegistry reopened = SchemaRegistry.on(store);

        assertThat(reopened.schema(id)).isEqualTo(new SchemaDefinition("GONE", "a", List.of()));
        assertThat(reopened.register("t", Schemas.record("a:int")).id()).isEqualTo(id + 1);
        assertThat(assertRefused(Reason.INVALID_SCHEMA, () -> reopened.parsed(new ContextId(Contexts.DEFAULT, id))))
                .hasMessage("The schema type \"GONE\" is not supported; available: AVRO, COLUMNS, JSON");
    }
}
