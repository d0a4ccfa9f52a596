package dev.tidemark.publish.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.jsonschema.JsonSchemaExport;
import dev.tidemark.note.Note;
import dev.tidemark.note.TopicNotes;
import dev.tidemark.profile.Profiler;
import dev.tidemark.publish.PublishException;
import dev.tidemark.publish.Publisher;
import dev.tidemark.registry.JsonRule;
import dev.tidemark.registry.Mode;
import dev.tidemark.registry.SchemaDefinition;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.registry.Scope;
import dev.tidemark.registry.SubjectConfig;
import dev.tidemark.registry.SubjectVersion;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.server.TidemarkServer;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.testkit.PublisherContract;
import dev.tidemark.testkit.internal.Ports;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The contract over HTTP, and what is particular to this publisher both there and in the monitor's own store. */
class RegistryPublisherTest extends PublisherContract {
    private static final SchemaStore STORE = SchemaStore.open(Settings.of(Map.of("store.type", "HASH")));
    private static final SchemaRegistry REGISTRY = SchemaRegistry.on(STORE);
    private static final int PORT = Ports.free();
    private static final Settings REMOTE =
            Settings.of(Map.of("schema.registry.url", "http://127.0.0.1:" + PORT, "max.retries", "0"));

    private static TidemarkServer server;

    @BeforeAll
    static void start() {
        server = TidemarkServer.builder(STORE)
                .settings(Settings.defaults().with("server.port", String.valueOf(PORT)))
                .start();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Override
    protected Set<Capability> capabilities() {
        return Set.of(Capability.OUTAGES);
    }

    @Override
    protected Publisher open() {
        return new RegistryPublisherFactory().create(REMOTE);
    }

    @Override
    protected void assertArrived(SchemaVersion latest) {
        SchemaDefinition expected =
                SchemaDefinition.json(JsonSchemaExport.export(latest.schema()).text());
        assertThat(REGISTRY.lookUp(latest.topic() + "-value", expected, Scope.LIVE)
                        .deleted())
                .isFalse();
    }

    @Override
    protected void takeReceiverDown() {
        stop();
    }

    @Override
    protected void bringReceiverUp() {
        start();
    }

    @ParameterizedTest
    @CsvSource({
        "true, json-schema",
        "false, json-schema",
        "true, avro",
        "false, avro",
        "true, protobuf",
        "false, protobuf"
    })
    void eachVersionOfAGrowingSchemaIsRegistered(boolean remote, String format) {
        String topic = "growing-" + format + remote;
        Settings settings = (remote ? REMOTE : Settings.defaults())
                .with("publisher.registry.format", format)
                .with("publisher.registry.subject", "seen.{topic}");
        try (Publisher publisher = new RegistryPublisherFactory().create(settings, STORE)) {
            Profiler profiler = new Profiler();
            int number = 0;
            for (String record :
                    List.of("{\"id\":1}", "{\"id\":1.5,\"tags\":[\"a\"]}", "{\"id\":2,\"by\":{\"n\":1}}")) {
                publisher.publish(version(topic, ++number, profiler.add(record)));
            }
        } catch (PublishException e) {
            throw new AssertionError(e);
        }
        assertThat(REGISTRY.versions("seen." + topic, Scope.LIVE))
                .extracting(SubjectVersion::version)
                .containsExactly(1, 2, 3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSubjectThatExistsKeepsItsRule(boolean remote) {
        String topic = "owned" + remote;
        String subject = topic + "-value";
        REGISTRY.register(subject, SchemaDefinition.json("{\"type\":\"object\",\"properties\":{}}"));
        SchemaVersion version =
                version(topic, 1, new Profiler().add("{\"id\":null}").add("{}"));
        try (Publisher publisher =
                new RegistryPublisherFactory().create(remote ? REMOTE : Settings.defaults(), STORE)) {
            assertThatThrownBy(() -> publisher.publish(version))
                    .hasMessageContainingAll(subject, "$.id")
                    .isInstanceOfSatisfying(
                            PublishException.class,
                            e -> assertThat(e.isRefusal()).isTrue());
            REGISTRY.setMode(subject, Mode.READONLY, false);
            assertThatThrownBy(() -> publisher.publish(version))
                    .isInstanceOfSatisfying(
                            PublishException.class,
                            e -> assertThat(e.isRefusal()).isFalse());
        }
        assertThat(REGISTRY.ownConfig(subject).jsonRule()).isNull();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRuleThatWasChosenBeforeTheFirstVersionStays(boolean remote) throws PublishException {
        String topic = "chosen" + remote;
        REGISTRY.configure(topic + "-value", new SubjectConfig(null, JsonRule.STRICT));
        try (Publisher publisher =
                new RegistryPublisherFactory().create(remote ? REMOTE : Settings.defaults(), STORE)) {
            publisher.publish(version(topic, 1, new Profiler().add("{\"id\":1}")));
        }
        assertThat(REGISTRY.ownConfig(topic + "-value").jsonRule()).isEqualTo(JsonRule.STRICT);
    }

    @ParameterizedTest
    @CsvSource({"true, STRICT", "false, STRICT", "true, TOLERANT", "false, TOLERANT"})
    void aRuleThatWasChosenForTheWholeRegistryHolds(boolean remote, JsonRule rule) throws PublishException {
        String topic = "global" + remote + rule;
        REGISTRY.configure(null, new SubjectConfig(null, rule));
        try (Publisher publisher =
                new RegistryPublisherFactory().create(remote ? REMOTE : Settings.defaults(), STORE)) {
            publisher.publish(version(topic, 1, new Profiler().add("{\"id\":1}")));
        } finally {
            REGISTRY.resetConfig(null);
        }
        assertThat(REGISTRY.ownConfig(topic + "-value").jsonRule()).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"json-schema", "avro"})
    void aNoteMakesNoVersionOfTheSubject(String format) throws PublishException {
        SchemaVersion version = version("noted-" + format, 1, new Profiler().add("{\"id\":1}"));
        STORE.append(version);
        try (Publisher publisher = new RegistryPublisherFactory()
                .create(Settings.defaults().with("publisher.registry.format", format), STORE)) {
            publisher.publish(version);
            TopicNotes.of(STORE, version.topic()).put(SchemaPath.root(), new Note("Orders", List.of(), List.of()));
            publisher.publish(version);
        }
        assertThat(REGISTRY.versions(version.topic() + "-value", Scope.LIVE)).hasSize(1);
    }

    private static SchemaVersion version(String topic, int number, Profiler profiler) {
        return new SchemaVersion(topic, number, Instant.EPOCH, 0, profiler.schema(), List.of());
    }
}
