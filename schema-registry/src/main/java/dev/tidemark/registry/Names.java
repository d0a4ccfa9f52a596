package dev.tidemark.registry;

import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.text.JsonText;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which names a subject can have, and how messages speak of one. */
final class Names {
    private static final int LONGEST = 1_024;

    private Names() {}

    /** Refuses a name that no URL could carry, since clients could then neither read nor delete the subject. */
    static void check(@Nullable String subject) {
        if (subject != null
                && (subject.isEmpty()
                        || subject.length() > LONGEST
                        || subject.equals(".")
                        || subject.equals("..")
                        || subject.codePoints()
                                .anyMatch(point -> Character.isISOControl(point)
                                        || Character.getType(point) == Character.SURROGATE))) {
            throw new RegistryException(
                    Reason.INVALID_SUBJECT,
                    "A subject's name has 1 to " + LONGEST
                            + " characters, none of them a control character, and is not . or ..");
        }
    }

    /** Refuses, for a new subject, a name that the routes would take for something else. */
    static void checkNew(String subject) {
        if (Contexts.unqualified(subject).isEmpty()
                || subject.startsWith(Contexts.WILDCARD)
                || !Contexts.qualify(Contexts.DEFAULT, subject).equals(subject)) {
            throw new RegistryException(
                    Reason.INVALID_SUBJECT,
                    JsonText.quote(subject)
                            + " is no subject's name; one in a context looks like :.sales:orders-value");
        }
    }

    /** Starts a sentence about a subject or a context, or about the registry if that is null. */
    static String describe(@Nullable String subject) {
        if (subject == null) {
            return "The registry";
        }
        return isContext(subject)
                ? "Context " + JsonText.quote(Contexts.of(subject))
                : "Subject " + JsonText.quote(subject);
    }

    static boolean isContext(String name) {
        return Contexts.isQualified(name) && Contexts.unqualified(name).isEmpty();
    }

    static <E extends Enum<E>> E constant(Class<E> type, String text, Reason reason, String what) {
        List<E> constants = Arrays.asList(type.getEnumConstants());
        return constants.stream()
                .filter(constant -> constant.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new RegistryException(
                        reason,
                        "There is no " + what + " " + JsonText.quote(text) + "; there are "
                                + constants.stream().map(Enum::name).collect(Collectors.joining(", "))));
    }
}
