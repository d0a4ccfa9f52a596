package dev.tidemark.cli;

import static java.util.Objects.requireNonNull;

import dev.tidemark.contract.Contract;
import dev.tidemark.contract.Contracts;
import dev.tidemark.jsonschema.JsonSchemaDocument;
import dev.tidemark.registry.client.RegistryClient;
import dev.tidemark.registry.client.RegistryClientSettings;
import dev.tidemark.registry.client.RemoteSchema;
import dev.tidemark.registry.client.RemoteVersion;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.JsonText;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where the contract of {@code check} comes from. */
final class ContractFlags {
    /** A contract, with the name by which messages refer to it. */
    record Named(String name, Contract contract) {}

    private @Nullable Path file;
    private @Nullable String subject;
    private @Nullable Integer version;
    private @Nullable String registry;

    void declare(Syntax syntax) {
        syntax.flag("--contract", "FILE", Path.class, "A JSON Schema, of draft 4 to 2020-12.", value -> file = value);
        syntax.flag(
                "--subject",
                "SUBJECT",
                String.class,
                "In place of a file, the JSON Schema that is registered under this subject.",
                value -> subject = value);
        syntax.flag(
                "--subject-version",
                "N",
                Integer.class,
                "The subject's version (default: the latest).",
                value -> version = value);
        syntax.flag("--registry", "URL", String.class, "The registry that has the subject.", value -> registry = value);
        syntax.settings(this::addTo);
    }

    private void addTo(Flags flags) {
        if ((file == null) == (subject == null)) {
            throw new WrongCallException("Give either --contract FILE, or --subject SUBJECT with --registry URL");
        }
        if (subject == null && (registry != null || version != null)) {
            throw new WrongCallException("--registry and --subject-version go with --subject");
        }
        if (version != null && version < 1) {
            throw new WrongCallException("--subject-version counts from 1");
        }
        if (registry != null) {
            flags.set(RegistryClientSettings.URL.key(), "--registry", registry);
        }
    }

    Named load(Settings settings) {
        if (subject == null) {
            Path path = requireNonNull(file);
            return compile(JsonText.printable(path.toString()), () -> Contracts.read(path), settings);
        }
        if (settings.find(RegistryClientSettings.URL).isEmpty()) {
            throw new WrongCallException("--subject needs --registry URL");
        }
        RegistryClient client = RegistryClient.of(settings);
        RemoteVersion found = version == null ? client.latest(subject) : client.version(subject, version, false);
        String name = JsonText.printable(subject) + ", version " + found.version();
        RemoteSchema schema = found.schema();
        if (!schema.type().equals(RemoteSchema.JSON)) {
            throw new WrongCallException("The subject " + name + ", is of type " + JsonText.printable(schema.type())
                    + "; check takes only a JSON Schema");
        }
        Map<String, String> references = client.referencedTexts(schema);
        return compile(name, () -> JsonSchemaDocument.standalone(schema.text(), references), settings);
    }

    /**
     * Turns off {@code format} assertions for a registry's subject, to match the serializers, unless the user set them.
     */
    Settings withDefaults(Settings settings) {
        String key = Contracts.ASSERT_FORMATS.key();
        return subject == null || settings.keys().contains(key) ? settings : settings.with(key, "false");
    }

    private static Named compile(String name, Supplier<String> text, Settings settings) {
        try {
            Contract contract = Contract.compile(text.get());
            if (settings.get(Contracts.VALIDATE)) {
                contract.validator(settings);
            }
            return new Named(name, contract);
        } catch (IllegalArgumentException e) {
            throw new WrongCallException("Cannot use the contract " + name + ": " + e.getMessage());
        }
    }
}
