package dev.tidemark.publish.hive;

import dev.tidemark.publish.Publisher;
import dev.tidemark.publish.PublisherFactory;
import dev.tidemark.settings.Setting;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import java.util.List;

/** The {@code HIVE} publisher, which keeps a table for each topic and evolves it in place. */
public final class HivePublisherFactory implements PublisherFactory {
    static final String NAME = "HIVE";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Setting<?>> settings() {
        return HiveSettings.ALL;
    }

    @Override
    public Publisher create(Settings settings) {
        return new HivePublisher(settings, null);
    }

    /** Creates a publisher that also keeps each table's comments in step with the store's notes. */
    @Override
    public Publisher create(Settings settings, SchemaStore store) {
        return new HivePublisher(settings, store);
    }
}
