package dev.tidemark.publish.registry;

import dev.tidemark.avro.AvroExport;
import dev.tidemark.protobuf.ProtobufExport;
import dev.tidemark.publish.Publisher;
import dev.tidemark.publish.PublisherFactory;
import dev.tidemark.registry.client.RegistryClient;
import dev.tidemark.registry.client.RegistryClientSettings;
import dev.tidemark.settings.Setting;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import java.util.ArrayList;
import java.util.List;

/** Creates the publisher that registers each inferred schema as a version of a subject. */
public final class RegistryPublisherFactory implements PublisherFactory {
    private static final Setting<SchemaFormat> FORMAT = Setting.choice(
                    "publisher.registry.format", SchemaFormat.class, "The language of the schemas that are registered.")
            .withDefault("json-schema");

    private static final Setting<String> SUBJECT = Setting.text(
                    "publisher.registry.subject", "The subject of a topic's schemas. `{topic}` stands for the topic.")
            .withDefault("{topic}-value");

    @Override
    public String name() {
        return "REGISTRY";
    }

    @Override
    public List<Setting<?>> settings() {
        List<Setting<?>> all = new ArrayList<>(List.of(FORMAT, SUBJECT));
        all.addAll(RegistryClientSettings.all());
        all.addAll(AvroExport.settings());
        all.addAll(ProtobufExport.settings());
        return all;
    }

    /** Creates a publisher for the registry that {@code schema.registry.url} names. */
    @Override
    public Publisher create(Settings settings) {
        return publisher(new RemoteDestination(RegistryClient.of(settings)), settings);
    }

    /** Creates a publisher for the registry that {@code schema.registry.url} names, or else for the one in the store. */
    @Override
    public Publisher create(Settings settings, SchemaStore store) {
        return settings.find(RegistryClientSettings.URL).isPresent()
                ? create(settings)
                : publisher(new LocalDestination(store), settings);
    }

    private static Publisher publisher(Destination destination, Settings settings) {
        SchemaFormat format = settings.get(FORMAT);
        String subject = settings.get(SUBJECT);
        settings.check(AvroExport.settings());
        settings.check(ProtobufExport.settings());
        return version -> destination.register(
                subject.replace("{topic}", version.topic()), format, format.write(version.schema(), settings));
    }
}
