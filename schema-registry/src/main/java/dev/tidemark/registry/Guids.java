package dev.tidemark.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.text.JsonText;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Computes GUIDs as Confluent's registry does: the MD5 of a schema's text, references, metadata and rules, written as a
 * UUID. So a GUID in a message's header means the same before and after a move.
 */
final class Guids {
    private static final Pattern FORM = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final byte PRESENT = 1;

    private final MessageDigest md5;

    private Guids() {
        try {
            md5 = MessageDigest.getInstance("MD5");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has MD5", e);
        }
    }

    static String of(SchemaDefinition schema) {
        Guids hash = new Guids();
        hash.add(schema.text());
        for (SchemaDefinition.Reference reference : schema.references()) {
            hash.add(reference.name(), reference.subject());
            hash.md5.update(ByteBuffer.allocate(Integer.BYTES)
                    .putInt(reference.version())
                    .array());
        }
        if (schema.metadata() != null) {
            hash.add(schema.metadata());
        }
        if (schema.ruleSet() != null) {
            hash.md5.update(PRESENT);
            schema.ruleSet().rules().forEach(hash::add);
        }
        return hash.finish();
    }

    /**
     * Returns the GUID of a schema whose usual one is taken. That hash leaves out the schema's type and what its
     * references lead to, so two schemas can have the same.
     */
    static String alternative(String fingerprint) {
        Guids hash = new Guids();
        hash.add(fingerprint);
        return hash.finish();
    }

    /** Returns a GUID that a caller has given, in lower case, or refuses it. */
    static String parse(String text) {
        if (!FORM.matcher(text).matches()) {
            throw new RegistryException(
                    Reason.INVALID_SCHEMA,
                    "A GUID has 32 hexadecimal digits, as a UUID, and " + JsonText.quote(text) + " does not");
        }
        return text.toLowerCase(Locale.ROOT);
    }

    private void add(Metadata metadata) {
        md5.update(PRESENT);
        metadata.tags().forEach((path, tags) -> {
            add(path);
            tags.forEach(this::add);
        });
        metadata.properties().forEach(this::add);
        metadata.sensitive().forEach(this::add);
    }

    private void add(DataRule rule) {
        add(rule.text("name"), rule.text("doc"), rule.text("kind"), rule.text("mode"), rule.text("type"));
        rule.tags().forEach(this::add);
        rule.params().forEach(this::add);
        add(rule.text("expr"), rule.text("onSuccess"), rule.text("onFailure"));
        if (rule.disabled()) {
            md5.update(PRESENT);
        }
    }

    private void add(String... texts) {
        for (String text : texts) {
            md5.update(text.getBytes(UTF_8));
        }
    }

    private String finish() {
        ByteBuffer hash = ByteBuffer.wrap(md5.digest());
        return new UUID(hash.getLong(), hash.getLong()).toString();
    }
}
