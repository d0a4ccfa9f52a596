package dev.tidemark.jsonschema.internal.compatibility;

import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.json.JsonText;
import dev.tidemark.jsonschema.internal.Draft;
import dev.tidemark.jsonschema.internal.JsonNode;
import java.net.URI;
import java.net.URISyntaxException;

/**
 * What a schema's place says about how to read it.
 *
 * @param document the name under which its document was given; empty for the main one
 * @param resource the nearest schema around it that has an address, where {@code #/…} starts
 * @param declared whether {@code $schema} gave the draft
 */
record Scope(String document, JsonNode resource, String base, Draft draft, boolean declared) {
    /** Returns the address, without its fragment, that a reference made here stands for. */
    String resolve(String reference) {
        String address = reference.split("#", 2)[0];
        try {
            return address.isEmpty()
                    ? base
                    : new URI(base).resolve(new URI(address)).toString();
        } catch (URISyntaxException notEscaped) {
            // A registry's references can have any name.
            return address;
        }
    }

    static String fragment(String reference) {
        String[] halves = reference.split("#", 2);
        try {
            return halves.length == 1 ? "" : requireNonNull(new URI("#" + halves[1]).getFragment());
        } catch (URISyntaxException notEscaped) {
            return halves[1];
        }
    }

    /** Says in which document a fault lies. */
    IllegalArgumentException place(IllegalArgumentException fault) {
        return place(document, fault);
    }

    static IllegalArgumentException place(String document, IllegalArgumentException fault) {
        return document.isEmpty()
                ? fault
                : new IllegalArgumentException(
                        fault.getMessage() + ", in the reference " + JsonText.quote(document), fault);
    }
}
