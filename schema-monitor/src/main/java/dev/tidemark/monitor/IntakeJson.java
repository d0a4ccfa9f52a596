package dev.tidemark.monitor;

import dev.tidemark.activity.Traffic;
import dev.tidemark.counts.Rules;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.JsonValue;
import dev.tidemark.json.WitnessJson;
import dev.tidemark.monitor.internal.detect.ReadWindow;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.ProfileSum;
import dev.tidemark.profile.RejectReason;
import dev.tidemark.profile.Rejection;
import dev.tidemark.transfer.ProfileBytes;
import java.time.Instant;
import java.util.Base64;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * The stored form of an {@link Intake}. Its batches are merged into one, so a commit that is finished after a crash gives
 * the same counts, and places an incident less exactly.
 */
final class IntakeJson {
    private IntakeJson() {}

    static JsonObject write(Intake intake, Rules rules) {
        JsonObject json = new JsonObject();
        List<Intake.Batch> batches = intake.batches();
        if (!batches.isEmpty()) {
            json.text("time", batches.get(0).time().toString())
                    .number("recordTime", batches.get(batches.size() - 1).recordTime())
                    .put("sampled", batches.stream().anyMatch(Intake.Batch::sampled))
                    .text("profile", Base64.getEncoder().encodeToString(ProfileBytes.write(sum(batches, rules))));
        }
        intake.readings().stream().reduce(ReadWindow::plus).ifPresent(reading -> json.put("read", write(reading)));
        if (!intake.traffic().isEmpty()) {
            json.text(
                    "traffic",
                    Base64.getEncoder().encodeToString(intake.traffic().toBytes()));
        }
        intake.schemas().write(json);
        return json;
    }

    private static Profile sum(List<Intake.Batch> batches, Rules rules) {
        if (batches.size() == 1) {
            return batches.get(0).profile();
        }
        ProfileSum sum = new ProfileSum(rules);
        batches.forEach(batch -> sum.add(batch.profile()));
        return sum.take();
    }

    private static JsonObject write(ReadWindow reading) {
        JsonObject rejected = new JsonObject();
        reading.rejected().forEach((reason, count) -> rejected.number(reason.name(), count));
        return new JsonObject()
                .number("accepted", reading.accepted())
                .put("rejected", rejected)
                .array(
                        "examples",
                        reading.examples(),
                        example -> new JsonObject()
                                .text("reason", example.reason().name())
                                .put("witness", WitnessJson.write(example.place()))
                                .text("detail", example.detail())
                                .number("bytes", example.bytes()))
                .put("limits", reading.limits());
    }

    static Intake read(JsonValue json, Rules rules) {
        Intake intake = new Intake();
        json.find("profile").ifPresent(bytes -> {
            Profile profile = ProfileBytes.read(Base64.getDecoder().decode(bytes.text()), rules);
            intake.add(
                    Intake.Batch.of(
                            profile,
                            Instant.parse(json.get("time").text()),
                            0,
                            json.find("recordTime").map(JsonValue::number).orElse(0L),
                            json.find("sampled").map(JsonValue::flag).orElse(false)),
                    profile.records() > 0);
        });
        json.find("read").ifPresent(reading -> intake.add(reading(reading)));
        json.find("traffic")
                .ifPresent(packed ->
                        intake.traffic().add(Traffic.of(Base64.getDecoder().decode(packed.text()))));
        intake.schemas().read(json);
        return intake;
    }

    private static ReadWindow reading(JsonValue json) {
        Map<RejectReason, Long> rejected = new EnumMap<>(RejectReason.class);
        json.get("rejected")
                .forEachMember((reason, count) -> rejected.put(RejectReason.valueOf(reason), count.number()));
        List<Rejection> examples = json.get("examples").elements().stream()
                .map(example -> new Rejection(
                        RejectReason.valueOf(example.get("reason").text()),
                        WitnessJson.read(example.get("witness")),
                        example.get("detail").text(),
                        example.get("bytes").number()))
                .toList();
        return new ReadWindow(
                json.get("accepted").number(),
                rejected,
                examples,
                0,
                json.get("limits").texts());
    }
}
