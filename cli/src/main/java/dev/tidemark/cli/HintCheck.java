package dev.tidemark.cli;

import dev.tidemark.counts.Rules;
import dev.tidemark.profile.Profile;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.JsonText;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Warns where type hints and data disagree. A topic's first schema has no diff that would show the conflict. */
final class HintCheck {
    private final List<SchemaPath> hinted;
    private final Terminal terminal;
    private final Set<String> reported = new HashSet<>();

    HintCheck(Settings settings, Terminal terminal) {
        this.hinted = Rules.of(settings).hints().paths();
        this.terminal = terminal;
    }

    void warnOfConflicts(String topic, Schema schema) {
        for (SchemaPath path : hinted) {
            Schema pinned = schema.at(path).orElse(Schema.empty());
            String unused = JsonText.printable(topic) + ": the hint for " + path
                    + " is not used, since the files declare its type";
            if (pinned.detail().declared() && !pinned.isPinned() && reported.add(unused)) {
                terminal.warn(unused);
            }
            for (Kind kind : pinned.kinds()) {
                String warning = JsonText.printable(topic) + ": CONFLICT at " + path + ": it is hinted " + pinned.type()
                        + ", but holds " + kind;
                if (pinned.isPinned() && !pinned.fits(kind) && reported.add(warning)) {
                    terminal.warn(warning);
                }
            }
        }
    }

    void warnOfUnused(Collection<Profile> profiles) {
        hinted.stream()
                .filter(path -> profiles.stream()
                        .allMatch(profile -> profile.schema().at(path).isEmpty()))
                .forEach(path -> terminal.warn("the hint for " + path + " matches no path in the data"));
    }
}
