package dev.tidemark.registry;

import java.util.List;

/** The registry refuses a call, and has written nothing. The message is safe to print. */
public final class RegistryException extends RuntimeException {
    /** Why, with the protocol's error code. */
    public enum Reason {
        SUBJECT_NOT_FOUND(40401),
        VERSION_NOT_FOUND(40402),
        SCHEMA_NOT_FOUND(40403),
        SUBJECT_SOFT_DELETED(40404),
        SUBJECT_NOT_SOFT_DELETED(40405),
        VERSION_SOFT_DELETED(40406),
        VERSION_NOT_SOFT_DELETED(40407),
        NO_SUBJECT_LEVEL(40408),
        NO_SUBJECT_MODE(40409),
        CHAIN_NOT_FOUND(40490),
        INCOMPATIBLE(409),
        INVALID_SCHEMA(42201),
        INVALID_VERSION(42202),
        INVALID_LEVEL(42203),
        INVALID_MODE(42204),
        NOT_PERMITTED(42205),
        STILL_REFERENCED(42206),
        INVALID_SUBJECT(42208),
        INVALID_RULE_SET(42210),
        INVALID_CHAIN(42290),
        /** A user's rule threw. */
        RULE_FAILED(500);

        private final int errorCode;

        Reason(int errorCode) {
            this.errorCode = errorCode;
        }
    }

    private final Reason reason;
    private final List<RuleViolation> violations;

    public RegistryException(Reason reason, String message) {
        this(reason, message, List.of());
    }

    RegistryException(Reason reason, String message, List<RuleViolation> violations) {
        super(message);
        this.reason = reason;
        this.violations = List.copyOf(violations);
    }

    public Reason reason() {
        return reason;
    }

    /** Returns the protocol's code, whose first three digits are the HTTP status. */
    public int errorCode() {
        return reason.errorCode;
    }

    /** Returns the violations for which a schema was refused as incompatible; empty for any other reason. */
    public List<RuleViolation> violations() {
        return violations;
    }
}
