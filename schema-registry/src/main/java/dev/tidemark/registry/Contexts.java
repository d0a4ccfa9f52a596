package dev.tidemark.registry;

import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.text.JsonText;
import org.jspecify.annotations.Nullable;

/**
 * The names of contexts, and of the subjects in them. A context, such as {@code .sales}, has its own subjects and ids.
 * Its subject {@code orders} has the qualified name {@code :.sales:orders}, and {@code :.sales:} names the context
 * itself, for its config and mode. The names in the {@link #DEFAULT} context have no prefix.
 */
public final class Contexts {
    public static final String DEFAULT = ".";

    /** Stands for all contexts at the start of a subject prefix. */
    public static final String WILDCARD = ":*:";

    private static final String START = ":.";
    private static final String DEFAULT_SPELLED_OUT = ":.:";

    private Contexts() {}

    /** Returns the context that a URL spells as {@code sales}, {@code .sales} or {@code :.sales:}. */
    public static String parse(String text) {
        int start = text.startsWith(":") ? 1 : 0;
        String bare = text.substring(start, Math.max(start, text.length() - (text.endsWith(":") ? 1 : 0)));
        if (bare.contains(":")) {
            throw new RegistryException(
                    Reason.INVALID_SUBJECT, "A context's name has no colon, and " + JsonText.quote(text) + " has");
        }
        return bare.startsWith(DEFAULT) ? bare : DEFAULT + bare;
    }

    /** Returns the context that a name is in. */
    public static String of(String name) {
        if (!isQualified(name)) {
            return DEFAULT;
        }
        int end = name.indexOf(':', START.length());
        return name.substring(1, end < 0 ? name.length() : end);
    }

    public static boolean isQualified(String name) {
        return name.startsWith(START);
    }

    /** Returns a name without its context. It is empty for the name of a context itself. */
    public static String unqualified(String name) {
        return isQualified(name) ? name.substring(Math.min(name.length(), of(name).length() + 2)) : name;
    }

    /**
     * Returns the one spelling under which the registry knows a name, and against which grants are checked.
     *
     * @param context where the name is, unless it has a context of its own
     */
    public static String qualify(String context, String name) {
        String rest = isQualified(name) || context.equals(DEFAULT) ? name : spellOut(context, name);
        int start = 0;
        while (rest.startsWith(DEFAULT_SPELLED_OUT, start)) {
            start += DEFAULT_SPELLED_OUT.length();
        }
        rest = rest.substring(start);
        if (!isQualified(rest)) {
            return rest;
        }
        return rest.equals(START) ? "" : ":" + of(rest) + ":" + unqualified(rest);
    }

    /** Returns a spelling of a name that means the same in every context. */
    public static String spellOut(String context, String name) {
        return isQualified(name) ? name : ":" + context + ":" + name;
    }

    /** Returns the shortest spelling of a name for use within a context. */
    static String relative(String context, String name) {
        String qualified = qualify(context, name);
        return of(qualified).equals(context) ? unqualified(qualified) : spellOut(DEFAULT, qualified);
    }

    /** Returns the name under which a context's config and mode are kept: null for the registry's own. */
    static @Nullable String owner(String context) {
        return context.equals(DEFAULT) ? null : spellOut(context, "");
    }
}
