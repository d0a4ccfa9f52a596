package dev.tidemark.protobuf;

/**
 * An option that no descriptor can hold, since it is not defined or its value does not fit.
 *
 * @param scope the full name of the element that has it
 */
record UnreadOption(String scope, String name, String value, String cause) {
    String flaw() {
        return "the option " + name + " of " + (scope.isEmpty() ? "the file" : scope) + " cannot be read: " + cause;
    }
}
