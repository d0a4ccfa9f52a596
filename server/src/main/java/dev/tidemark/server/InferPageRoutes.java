package dev.tidemark.server;

import dev.tidemark.files.FileText;
import dev.tidemark.json.JsonObject;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.Profiler;
import dev.tidemark.profile.ReadSummary;
import dev.tidemark.profile.Rejection;
import dev.tidemark.server.internal.Answer;
import dev.tidemark.server.internal.Call;
import dev.tidemark.server.internal.HttpError;
import dev.tidemark.server.internal.Parameter;
import dev.tidemark.server.internal.Route;
import dev.tidemark.server.internal.RouteGroup;
import dev.tidemark.text.Failures;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Infers the schema of records that a user submits on the web page. Uses the default settings, and stores nothing. */
final class InferPageRoutes implements RouteGroup {
    private static final Parameter FILE = Parameter.text("file", "The file's name.");
    private static final Parameter CUT = Parameter.flag("cut", "Whether the body is only the start of the file.");

    /**
     * The start of a file's text.
     *
     * @param whole false if more follows that is too long to read
     * @param fault why the rest cannot be unpacked
     */
    private record Text(ByteArrayInputStream bytes, int length, boolean whole, Optional<String> fault) {}

    @Override
    public List<Route> routes() {
        return List.of(
                Route.of("GET /ui/data/infer", "For the page alone.")
                        .forAnyCaller()
                        .answers(
                                "Any", call -> Answer.json(new JsonObject().number("mostBytes", call.mostBodyBytes()))),
                Route.of("POST /ui/data/infer", "For the page alone.")
                        .onlyReads()
                        .forAnyCaller()
                        .takes("Any")
                        .answers("Any", InferPageRoutes::infer));
    }

    private static Answer infer(Call call) {
        Text text = unpack(call);
        Profiler profiler = new Profiler();
        try {
            profiler.add(text.bytes());
        } catch (IOException e) {
            throw new HttpError(400, Failures.describe(e));
        }
        Profile profile = profiler.profile();
        ReadSummary summary = profiler.summary();
        JsonObject json = new JsonObject()
                .number("rejected", summary.rejectedRecords())
                .array("rejections", summary.firstRejections(), InferPageRoutes::toJson)
                .put("onlyBytes", text.whole() ? null : text.length())
                .put(
                        "gaps",
                        Stream.concat(summary.gaps().stream(), text.fault().stream())
                                .toList());
        return Answer.json(PathRows.of(profile.schema(), profile, List.of()).addTo(json));
    }

    /** Unpacks no more than a plain body may hold. Calls take turns, since a decompressor can ask for much memory. */
    private static synchronized Text unpack(Call call) {
        int most = call.mostBodyBytes();
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        Optional<String> fault = Optional.empty();
        try (InputStream in = FileText.open(
                new ByteArrayInputStream(call.bodyBytes()), call.text(FILE).orElse(""))) {
            byte[] buffer = new byte[8192];
            for (int read = 0; read >= 0 && text.size() <= most; read = in.read(buffer)) {
                text.write(buffer, 0, read);
            }
        } catch (IOException e) {
            fault = Optional.of("The rest cannot be unpacked: " + Failures.describe(e));
        }
        byte[] bytes = text.toByteArray();
        if (!call.flag(CUT) && bytes.length <= most) {
            return new Text(new ByteArrayInputStream(bytes), bytes.length, true, fault);
        }
        int end = Math.min(most, bytes.length);
        int lineEnd = end;
        while (lineEnd > 0 && bytes[lineEnd - 1] != '\n') {
            lineEnd--;
        }
        int length = lineEnd > 0 ? lineEnd : end;
        return new Text(new ByteArrayInputStream(bytes, 0, length), length, false, Optional.empty());
    }

    private static JsonObject toJson(Rejection rejection) {
        return new JsonObject()
                .number("line", rejection.place().line().orElseThrow())
                .text("reason", rejection.reason().toString())
                .text("detail", rejection.detail());
    }
}
