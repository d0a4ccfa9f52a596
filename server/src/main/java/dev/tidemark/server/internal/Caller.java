package dev.tidemark.server.internal;

import dev.tidemark.json.JsonObject;
import dev.tidemark.text.JsonText;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Who sent a request, and what they may read and write. Immutable. */
public final class Caller {
    /** Every caller of a server that has no credentials. */
    static final Caller ANONYMOUS = new Caller("anonymous", List.of(Grant.WRITE));

    /** Stands in for a store's error, which may name any subject or topic. */
    static final String STORE_PROBLEM = "Part of the store cannot be read; whoever may read everything is told why";

    private static final int FORBIDDEN = 40301;

    private final String name;
    private final List<Grant> grants;

    Caller(String name, List<Grant> grants) {
        this.name = name;
        this.grants = grants.stream().distinct().toList();
    }

    /** Returns the name that writes are recorded under. */
    public String name() {
        return name;
    }

    public boolean mayRead(String subjectOrTopic) {
        return may(false, subjectOrTopic);
    }

    public boolean mayWrite(String subjectOrTopic) {
        return may(true, subjectOrTopic);
    }

    public boolean readsEverything() {
        return may(false, "");
    }

    /** Returns the errors of a store as this caller may see them. */
    public List<String> problems(List<String> sentences) {
        return readsEverything() || sentences.isEmpty() ? sentences : List.of(STORE_PROBLEM);
    }

    /** Refuses the request unless the caller has this access to a name. Whether that exists makes no difference. */
    public void require(boolean writes, String subjectOrTopic) {
        if (!may(writes, subjectOrTopic)) {
            throw refusal(
                    writes,
                    subjectOrTopic.isEmpty() ? "everything, as this request needs" : JsonText.quote(subjectOrTopic));
        }
    }

    /** Refuses the request unless the caller may read some name that starts with a prefix. */
    public void requireAnyStartingWith(String prefix) {
        if (grants.stream().noneMatch(grant -> grant.prefix().startsWith(prefix))) {
            require(false, prefix);
        }
    }

    public void requireEverything(boolean writes) {
        require(writes, "");
    }

    /**
     * Refuses the request unless the caller may read each subject that a schema refers to.
     *
     * @param subjects nearest first, so that the refusal names only a subject that a readable schema names
     */
    public void requireReferences(Supplier<List<String>> subjects) {
        if (!readsEverything()) {
            for (String subject : subjects.get()) {
                if (!mayRead(subject)) {
                    throw refusal(false, JsonText.quote(subject) + ", which a schema refers to");
                }
            }
        }
    }

    JsonObject toJson() {
        return new JsonObject().text("name", name).array("grants", grants, Grant::toString);
    }

    private boolean may(boolean writes, String subjectOrTopic) {
        for (Grant grant : grants) {
            if ((grant.writes() || !writes) && subjectOrTopic.startsWith(grant.prefix())) {
                return true;
            }
        }
        return false;
    }

    private HttpError refusal(boolean writes, String what) {
        if (writes && grants.stream().noneMatch(Grant::writes)) {
            return new HttpError(FORBIDDEN, "These credentials are read-only");
        }
        return new HttpError(
                FORBIDDEN,
                JsonText.quote(name) + " may not " + (writes ? "write " : "read ") + what + "; their grants are "
                        + grants.stream().map(Grant::toString).collect(Collectors.joining(", ")));
    }
}
