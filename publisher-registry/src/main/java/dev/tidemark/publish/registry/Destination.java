package dev.tidemark.publish.registry;

import dev.tidemark.internal.json.JsonText;
import dev.tidemark.publish.PublishException;

/** A registry, as the publisher uses it. */
interface Destination {
    int NOT_PERMITTED_IN_THIS_MODE = 42205;

    /**
     * Registers a schema, which changes nothing if the subject has it already. A subject that this creates for JSON
     * Schema gets the tolerant rule first, unless someone has chosen a rule for it or for the whole registry. One that
     * exists keeps its rule: others may rely on that.
     */
    void register(String subject, SchemaFormat format, String text) throws PublishException;

    /** Tells a schema that will never be taken from a fault that can be mended, such as a read-only subject. */
    static PublishException failure(String subject, int errorCode, String message) {
        String text = "Not registered under " + JsonText.printable(subject) + ": " + message;
        int status = errorCode > 999 ? errorCode / 100 : errorCode;
        boolean never = status == 409
                || status == 413
                || status == 414
                || status == 400
                || (status == 422 && errorCode != NOT_PERMITTED_IN_THIS_MODE);
        return never ? PublishException.refused(text, null) : PublishException.retry(text, null);
    }
}
