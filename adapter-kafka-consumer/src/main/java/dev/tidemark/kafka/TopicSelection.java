package dev.tidemark.kafka;

import dev.tidemark.config.KafkaSettings;
import dev.tidemark.monitor.PublisherInstance;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.settings.Setting;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.JsonText;
import dev.tidemark.text.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which topics to read.
 *
 * @param named those that were named, which must exist
 * @param wanted matches every topic to read, the named ones included
 */
record TopicSelection(List<String> named, @Nullable Pattern pattern, Pattern wanted) {
    static final Setting<List<String>> TOPICS = Setting.list("topics", "The Kafka topics to read.");
    static final Setting<Pattern> PATTERN = Setting.of(
            "topic.pattern",
            "a regular expression",
            TopicSelection::parsePattern,
            "Reads every Kafka topic whose whole name matches, new ones too.");
    static final Setting<List<String>> BLACKLIST = Setting.list("topics.blacklist", "Kafka topics to leave out.");

    /** Throws {@link SettingException} if no topic is left to read, with the advice on how to name one. */
    static TopicSelection of(Settings settings, String advice) {
        List<String> blacklist = settings.get(BLACKLIST);
        List<String> named = settings.get(TOPICS).stream()
                .filter(topic -> !blacklist.contains(topic))
                .toList();
        Pattern pattern = settings.find(PATTERN).orElse(null);
        if (named.isEmpty() && pattern == null) {
            throw new SettingException(
                    "No Kafka topic to read: " + advice + (blacklist.isEmpty() ? "" : ", outside topics.blacklist"));
        }
        // Kafka's own topics start with two underscores, and hold no JSON.
        String matched = pattern == null ? "" : "|(?!__|(?:" + anyOf(blacklist) + ")$)(?:" + pattern + ")";
        return new TopicSelection(named, pattern, Pattern.compile(anyOf(named) + matched));
    }

    static Settings withoutChangelog(Settings settings) {
        List<PublisherInstance> changelogs = PublisherInstance.ofType("KAFKA", settings);
        if (changelogs.isEmpty()) {
            return settings;
        }
        List<String> blacklist = new ArrayList<>(settings.get(BLACKLIST));
        changelogs.forEach(instance -> blacklist.add(instance.read(own -> own.get(KafkaSettings.CHANGELOG))));
        return settings.with(BLACKLIST.key(), String.join(",", blacklist));
    }

    private static String anyOf(List<String> topics) {
        return topics.stream().map(Pattern::quote).collect(Collectors.joining("|"));
    }

    /**
     * Returns the wanted topics among those that exist, in name order.
     *
     * @param servers the brokers, as messages name them
     * @param mustMatch whether a pattern that matches nothing is an error, as opposed to something to wait for
     */
    List<String> among(Set<String> existing, String servers, boolean mustMatch) {
        for (String topic : named) {
            if (!existing.contains(topic)) {
                throw new SourceException(
                        "Kafka at " + servers + " has no topic " + JsonText.quote(topic) + visible(topic, existing));
            }
        }
        List<String> topics =
                existing.stream().filter(wanted.asMatchPredicate()).sorted().toList();
        if (topics.isEmpty() && mustMatch) {
            throw new SourceException(noMatchAt(servers) + visible(String.valueOf(pattern), existing));
        }
        return topics;
    }

    String noMatchAt(String servers) {
        return "No topic at " + servers + " matches " + JsonText.quote(String.valueOf(pattern));
    }

    private static String visible(String sought, Set<String> topics) {
        List<String> ordinary =
                topics.stream().filter(topic -> !topic.startsWith("__")).toList();
        return ordinary.isEmpty()
                ? "; this client can see no topics"
                : "; this client can see " + Suggestions.some(sought, ordinary);
    }

    private static Pattern parsePattern(String text) {
        try {
            return Pattern.compile(text);
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(
                    "it must be a regular expression such as orders.* (" + e.getDescription() + ")", e);
        }
    }
}
