package dev.tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.history.TopicActivity;
import dev.tidemark.json.Timestamps;
import dev.tidemark.monitor.RunLoop;
import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.profile.Profiler;
import dev.tidemark.schema.Schema;
import dev.tidemark.status.RateSummary;
import dev.tidemark.store.Document;
import dev.tidemark.store.SchemaVersion;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The rights that these routes need are tested with all others, in {@link RouteAccessTest}. */
class IncidentRoutesTest {
    private static final String TOPIC = "/api/v1/topics/payments";

    @AutoClose
    private final Served served = new Served();

    @BeforeEach
    void fill() {
        KafkaStreams.payments(served.store, "payments");
    }

    private List<String> current() {
        List<String> found = new ArrayList<>();
        served.call("GET /api/v1/incidents")
                .json()
                .get("incidents")
                .forEach(incident -> found.add(incident.at("/raised/kind").asText()));
        return found;
    }

    @Test
    void eachActionShowsAtOnceEvenInALargeCatalog() {
        Schema schema = new Profiler().add("{}").schema();
        for (int i = 0; i < CatalogCache.MOST_ENTRIES_READ_ANEW; i++) {
            served.store.append(new SchemaVersion("t" + i, 1, Instant.EPOCH, 0, schema, List.of()));
        }
        assertThat(current()).hasSize(3).startsWith("CONFLICT");

        String until = Timestamps.format(Instant.now().plusSeconds(3600));
        JsonNode muted = served.call("PUT " + TOPIC + "/incidents/3/mute", "{'until':'" + until + "'}")
                .json();
        assertThat(muted.get("mutedUntil").asText()).isEqualTo(until);
        assertThat(current()).endsWith("CONFLICT");
        served.call("DELETE " + TOPIC + "/incidents/3/mute");
        assertThat(current()).startsWith("CONFLICT");

        JsonNode dismissed =
                served.call("POST " + TOPIC + "/incidents/3/dismiss").json();
        assertThat(dismissed.at("/cleared/author").asText()).isEqualTo("anonymous");
        assertThat(current()).hasSize(2).doesNotContain("CONFLICT");
        assertThat(served.call("GET " + TOPIC + "/incidents?limit=2").json())
                .map(each -> each.get("state").asText())
                .containsExactly("dismissed", "open");
        assertThat(served.call("GET " + TOPIC + "/incidents?before=2").json()).hasSize(1);

        for (int again = 0; again < 2; again++) {
            assertThat(served.call("POST " + TOPIC + "/revert", "{'to':2,'from':3}")
                            .json()
                            .get("version")
                            .asInt())
                    .isEqualTo(4);
        }
        assertThat(served.call("GET /api/v1/catalog?q=payments")
                        .json()
                        .at("/entries/0/version")
                        .asInt())
                .isEqualTo(4);
    }

    @Test
    void aWrongRequestNamesItsFaultAndChangesNothing() {
        String soon = "{'until':'" + Instant.now().plusSeconds(60) + "'}";
        served.call("POST " + TOPIC + "/incidents/1/dismiss");
        Document before = served.store.read("alerts/payments").orElseThrow();

        served.call("GET /api/v1/topics/none/incidents").fails(40401);
        served.call("GET /api/v1/topics/none/activity").fails(40401);
        assertThat(served.call("GET " + TOPIC + "/incidents/4").fails(40404)).contains("no incident 4");
        served.call("POST " + TOPIC + "/incidents/one/dismiss").fails(400);
        assertThat(served.call("POST " + TOPIC + "/incidents/1/dismiss").fails(409))
                .contains("no longer open");
        served.call("PUT " + TOPIC + "/incidents/1/mute", soon).fails(409);
        assertThat(served.call("PUT " + TOPIC + "/incidents/2/mute", "{'until':'tomorrow'}")
                        .fails(400))
                .contains("until takes");
        served.call("PUT " + TOPIC + "/incidents/2/mute", "{}").fails(400);
        served.call("PUT " + TOPIC + "/incidents/2/mute", "{'until':'+99999-01-01T00:00:00Z'}")
                .fails(422);
        assertThat(served.call("POST " + TOPIC + "/revert", "{'to':9}").fails(40402))
                .contains("1 to 3");
        assertThat(served.call("POST " + TOPIC + "/revert", "{'to':1,'form':2}").fails(400))
                .contains("form");
        served.call("POST " + TOPIC + "/revert", "{'to':1,'from':2}").fails(409);
        served.call("POST " + TOPIC + "/incidents/2/dismiss", "", "Origin: https://elsewhere.example")
                .fails(403);

        assertThat(served.store.read("alerts/payments").orElseThrow().revision())
                .isEqualTo(before.revision());
        assertThat(served.store.versions("payments")).hasSize(3);
    }

    @Test
    void aSilentTopicsRateIsZeroAndItsHoursGoOn() {
        Instant later = KafkaStreams.timeOf(3600).plus(Duration.ofHours(12));
        try (SchemaMonitor monitor = SchemaMonitor.builder(served.store)
                .clock(Clock.fixed(later, ZoneOffset.UTC))
                .build()) {
            new RunLoop(monitor).feed("payments").setBacklog(Set.of());
            monitor.flush();
        }
        assertThat(current()).contains("TOPIC_SILENT");
        RateSummary rate =
                TopicActivity.read(served.store, "payments").rate(later).orElseThrow();
        assertThat(rate.hourly()).isZero();
        assertThat(rate.usual()).isBetween(114.0, 126.0);
        assertThat(rate.hours()).filteredOn(hour -> hour.records() == 0).hasSize(11);
    }

    @Test
    void aFieldsPeriodsHoldEveryRecordOnce() {
        JsonNode periods =
                served.call("GET " + TOPIC + "/field?path=$.amount").json().get("periods");
        assertThat(periods).hasSize(48);
        assertThat(periods.findValuesAsText("from")).isSorted();
        Map.of("chances", 3600, "number", 3400, "string", 200)
                .forEach((key, sum) -> assertThat(periods.findValues(key).stream()
                                .mapToInt(JsonNode::asInt)
                                .sum())
                        .as(key)
                        .isEqualTo(sum));
        assertThat(served.call("GET " + TOPIC + "/activity")
                        .json()
                        .get("stopped")
                        .fieldNames())
                .toIterable()
                .containsExactly("$.coupon");
    }
}
