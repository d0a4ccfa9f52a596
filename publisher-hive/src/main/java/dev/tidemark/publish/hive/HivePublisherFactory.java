package dev.tidemark.publish.hive;

import dev.tidemark.publish.Publisher;
import dev.tidemark.publish.PublisherFactory;
import dev.tidemark.settings.Setting;
import dev.tidemark.settings.Settings;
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
        return new HivePublisher(settings);
    }
}
