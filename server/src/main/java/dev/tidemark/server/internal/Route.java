package dev.tidemark.server.internal;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One operation: what serves it, who may call it, and all that the OpenAPI description says of it.
 *
 * <p>A route that declares no access gets the strictest that fits: a grant for the {@code {subject}} or {@code {topic}}
 * in its path, or else a grant for everything. So one that is added without a thought of grants shows nothing too much.
 *
 * @param path with parameters in braces
 * @param writes whether read-only credentials are refused; by default, for every method but GET
 * @param request the name of its body's schema in {@code components.json}, if it has a body
 * @param response the name of its answer's schema there
 */
public record Route(
        String method,
        String path,
        String summary,
        boolean writes,
        Access access,
        List<Parameter> query,
        @Nullable String request,
        String response,
        Function<Call, Answer> handler) {

    /** Starts a route, as in {@code Route.of("GET /subjects", "List the subjects.")}. */
    public static Builder of(String methodAndPath, String summary) {
        return new Builder(methodAndPath, summary);
    }

    /** Returns the same operation under {@code /contexts/{context}}, where its names are those of that context. */
    public Route inContext() {
        return new Route(
                method, "/contexts/{context}" + path, summary, writes, access, query, request, response, handler);
    }

    /** Runs the handler, for a caller who has passed the {@link #access} check. */
    Answer answer(Call call) {
        Answer answer = handler.apply(call);
        if (access == Access.Unnamed.FILTERED && !call.wasFiltered()) {
            throw new IllegalStateException(method + " " + path + " did not ask what its caller may read");
        }
        return answer;
    }

    /** Builds a route. Finish by calling {@link #answers}. */
    public static final class Builder {
        private final String method;
        private final String path;
        private final String summary;
        private boolean writes;
        private Access access;
        private List<Parameter> query = List.of();
        private @Nullable String request;

        private Builder(String methodAndPath, String summary) {
            int space = methodAndPath.indexOf(' ');
            this.method = methodAndPath.substring(0, space);
            this.path = methodAndPath.substring(space + 1);
            this.summary = summary;
            this.writes = !method.equals("GET");
            if (path.contains("{subject}")) {
                this.access = new Access.Named(Call::subject);
            } else if (path.contains("{topic}")) {
                this.access = new Access.Named(call -> call.path("topic"));
            } else {
                this.access = Access.Unnamed.EVERYTHING;
            }
        }

        /** Marks a POST that changes nothing. */
        public Builder onlyReads() {
            writes = false;
            return this;
        }

        /** Needs a grant for the subject or topic that a required parameter of the query names. */
        public Builder named(Parameter name) {
            access = new Access.Named(call -> call.required(name));
            return this;
        }

        /** Needs a grant for the name that a function takes from the request. The empty name stands for everything. */
        public Builder named(Function<Call, String> name) {
            access = new Access.Named(name);
            return this;
        }

        /** Marks a read whose handler leaves out what {@link Call#readable()} does not pass. */
        public Builder filtered() {
            access = Access.Unnamed.FILTERED;
            return this;
        }

        /** Marks a read that shows nothing of any subject or topic. */
        public Builder forAnyCaller() {
            access = Access.Unnamed.NOTHING;
            return this;
        }

        /** Needs a grant for everything, although the path names a subject or topic. */
        public Builder needsEverything() {
            access = Access.Unnamed.EVERYTHING;
            return this;
        }

        public Builder query(Parameter... parameters) {
            query = List.of(parameters);
            return this;
        }

        public Builder takes(String schema) {
            request = schema;
            return this;
        }

        public Route answers(String schema, Function<Call, Answer> handler) {
            return new Route(method, path, summary, writes, access, query, request, schema, handler);
        }
    }
}
