package dev.tidemark.land.iceberg;

/** A table or its catalog has failed, or cannot take the records. What was not committed is read again by the next run. */
public final class IcebergException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    IcebergException(String message) {
        super(message);
    }

    IcebergException(String message, Throwable cause) {
        super(message, cause);
    }
}
