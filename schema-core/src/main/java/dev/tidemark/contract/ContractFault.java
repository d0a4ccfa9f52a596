package dev.tidemark.contract;

import dev.tidemark.schema.SchemaPath;
import dev.tidemark.text.JsonText;

/** One thing that is wrong with a record: a violation of its contract, before it is counted. */
public record ContractFault(SchemaPath path, String rule, String detail) {
    /** The rule that a key breaks in an object that allows no other keys. Each such key has its own fault path. */
    public static final String CLOSED = "additionalProperties";

    private static final int LONGEST_QUOTE = 80;

    public static ContractFault missing(SchemaPath field) {
        return new ContractFault(field, "required", "required, but missing");
    }

    public static ContractFault notAllowed(SchemaPath path, String rule) {
        return new ContractFault(path, rule, "not allowed");
    }

    /** Quotes the start of a keyword's value, which is JSON. */
    public static ContractFault breaks(SchemaPath path, String keyword, String argument) {
        String quote = argument.length() > LONGEST_QUOTE ? argument.substring(0, LONGEST_QUOTE) + "..." : argument;
        return new ContractFault(path, keyword, "breaks " + keyword + " " + JsonText.printable(quote));
    }

    public static ContractFault noAlternative(SchemaPath path, String rule) {
        return new ContractFault(path, rule, "fits none of the alternatives of " + rule);
    }
}
