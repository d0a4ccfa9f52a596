package example;

import dev.tidemark.publish.Publisher;
import dev.tidemark.publish.PublisherFactory;
import dev.tidemark.schema.Change;
import dev.tidemark.settings.Setting;
import dev.tidemark.settings.Settings;
import java.util.List;

/**
 * Prints each version. META-INF/services names this class, so publisher.type=CONSOLE finds it: in this program, and in
 * the tidemark command once the class is on TIDEMARK_CLASSPATH.
 */
public final class ConsolePublisherFactory implements PublisherFactory {
    private static final Setting<String> PREFIX =
            Setting.text("publisher.console.prefix", "What each line starts with.").withDefault(">");

    @Override
    public String name() {
        return "CONSOLE";
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(PREFIX);
    }

    @Override
    public Publisher create(Settings settings) {
        String prefix = settings.get(PREFIX);
        return version -> {
            System.out.println(prefix + " " + version.topic() + " is at version " + version.number());
            for (Change change : version.changes()) {
                System.out.println(prefix + "   " + change.kind() + " " + change.path());
            }
        };
    }
}
