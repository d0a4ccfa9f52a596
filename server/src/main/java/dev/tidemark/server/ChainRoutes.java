package dev.tidemark.server;

import static dev.tidemark.server.SubjectCall.reading;
import static dev.tidemark.server.SubjectCall.writing;

import dev.tidemark.json.JsonObject;
import dev.tidemark.registry.ChainVersion;
import dev.tidemark.registry.RegistryException;
import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.registry.StepVerdict;
import dev.tidemark.server.internal.Answer;
import dev.tidemark.server.internal.Route;
import dev.tidemark.server.internal.RouteGroup;
import dev.tidemark.text.JsonText;
import dev.tidemark.upcast.Chain;
import dev.tidemark.upcast.ChainException;
import dev.tidemark.upcast.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The routes of a subject's upcaster chains. */
record ChainRoutes(SchemaRegistry registry) implements RouteGroup {
    @Override
    public List<Route> routes() {
        return List.of(
                Route.of("GET /subjects/{subject}/chains", "List the versions of a subject's upcaster chain.")
                        .answers(
                                "Numbers",
                                reading(
                                        registry,
                                        request -> Answer.json(
                                                request.registry().chains().versions(request.subject())))),
                Route.of("POST /subjects/{subject}/chains", "Verify a chain, and make it the subject's latest.")
                        .takes("Chain")
                        .answers("ChainVersion", writing(registry, ChainRoutes::register)),
                Route.of("GET /subjects/{subject}/chains/{version}", "Get a chain by its number, or the latest.")
                        .answers(
                                "ChainVersion",
                                reading(
                                        registry,
                                        request -> answer(request.registry()
                                                .chains()
                                                .version(request.comparedSubject(), request.version())))));
    }

    private static Answer register(SubjectCall request) {
        Chain chain;
        try {
            chain = Chain.parse(request.call().bodyText());
        } catch (ChainException e) {
            throw new RegistryException(Reason.INVALID_CHAIN, "Invalid chain: " + e.getMessage());
        }
        if (!chain.subject().equals(request.comparedSubject())) {
            throw new RegistryException(
                    Reason.INVALID_CHAIN,
                    "The chain is of the subject " + JsonText.quote(chain.subject()) + ", and was sent to "
                            + JsonText.quote(request.subject()));
        }
        return answer(request.registry().chains().register(chain));
    }

    private static Answer answer(ChainVersion version) {
        List<JsonObject> steps = new ArrayList<>();
        for (int i = 0; i < version.steps().size(); i++) {
            Step step = version.chain().steps().get(i);
            StepVerdict verdict = version.steps().get(i);
            steps.add(new JsonObject()
                    .number("from", step.from())
                    .number("to", step.to())
                    .text("status", verdict.status().name().toLowerCase(Locale.ROOT))
                    .put("reasons", verdict.reasons())
                    .put("reasonsDown", verdict.reasonsDown())
                    .put("lossesUp", verdict.lossesUp())
                    .put("lossesDown", step.lossesDown()));
        }
        // Like a schema, the chain is sent as a string, so that no client's parser rounds a numeric default.
        return Answer.json(new JsonObject()
                .text("subject", version.chain().subject())
                .number("version", version.version())
                .text("chain", version.chain().toJson())
                .put("steps", steps));
    }
}
