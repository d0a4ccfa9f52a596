package dev.tidemark.publish.registry;

import dev.tidemark.publish.PublishException;
import dev.tidemark.registry.client.RegistryClient;
import dev.tidemark.registry.client.RegistryClientException;
import dev.tidemark.registry.client.RemoteSchema;
import dev.tidemark.text.Failures;
import java.util.List;

/** A registry that is reached over the Schema Registry REST API. */
record RemoteDestination(RegistryClient client) implements Destination {

    @Override
    public void register(String subject, SchemaFormat format, String text) throws PublishException {
        try {
            if (format == SchemaFormat.JSON_SCHEMA && isNew(subject)) {
                tolerate(subject);
            }
            client.register(subject, new RemoteSchema(format.schemaType(), text, List.of()), false);
        } catch (RegistryClientException e) {
            throw Destination.failure(
                    subject, e.errorCode() / 100 == e.status() ? e.errorCode() : e.status(), Failures.describe(e));
        }
    }

    private boolean isNew(String subject) {
        try {
            return client.versions(subject, false).isEmpty();
        } catch (RegistryClientException e) {
            if (e.status() == 404) {
                return true;
            }
            throw e;
        }
    }

    /**
     * Sets Tidemark's {@code tolerant} compatibility rule for a subject, unless a rule is set. Other registries ignore
     * or refuse the request, and apply their own rules.
     */
    private void tolerate(String subject) {
        try {
            if (client.jsonRule(subject).isEmpty()) {
                client.setJsonRule(subject, "tolerant");
            }
        } catch (RegistryClientException e) {
            if (e.isPassing()) {
                throw e;
            }
        }
    }
}
