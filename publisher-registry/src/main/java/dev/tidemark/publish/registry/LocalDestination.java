package dev.tidemark.publish.registry;

import dev.tidemark.publish.PublishException;
import dev.tidemark.registry.Contexts;
import dev.tidemark.registry.JsonRule;
import dev.tidemark.registry.RegistryException;
import dev.tidemark.registry.SchemaDefinition;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.registry.Scope;
import dev.tidemark.registry.SubjectConfig;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.StoreException;
import dev.tidemark.text.Failures;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The registry in the monitor's own store, which {@code tidemark serve} serves. */
final class LocalDestination implements Destination {
    private final SchemaStore store;
    private @Nullable SchemaRegistry registry;

    LocalDestination(SchemaStore store) {
        this.store = store;
    }

    @Override
    public void register(String subject, SchemaFormat format, String text) throws PublishException {
        try {
            if (registry == null) {
                registry = SchemaRegistry.on(store);
            }
            SchemaRegistry request = registry.forRequest();
            String target = request.resolve(request.qualify(Contexts.DEFAULT, subject));
            if (format == SchemaFormat.JSON_SCHEMA
                    && !request.subjects(target, Scope.LIVE).contains(target)
                    && request.config(target).jsonRule() == null) {
                request.configure(target, new SubjectConfig(null, JsonRule.TOLERANT));
            }
            request.register(target, new SchemaDefinition(format.schemaType(), text, List.of()));
        } catch (RegistryException e) {
            throw Destination.failure(subject, e.errorCode(), Failures.describe(e));
        } catch (StoreException e) {
            throw PublishException.retry(Failures.describe(e), e);
        }
    }
}
