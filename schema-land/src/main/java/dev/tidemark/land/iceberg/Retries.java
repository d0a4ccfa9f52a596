package dev.tidemark.land.iceberg;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.ValidationException;
import software.amazon.awssdk.awscore.exception.AwsServiceException;

/** Repeats work on a catalog through conflicts and outages. The work must be safe to repeat. */
final class Retries {
    private static final Duration IMPATIENT = Duration.ofSeconds(15);
    private static final Duration IMPATIENT_WITH_RIVALS = Duration.ofMinutes(2);
    private static final long LONGEST_PAUSE_MILLIS = 5000;

    /** Failures that another try would not mend. */
    private static final List<Class<?>> LASTING = List.of(
            ValidationException.class,
            IllegalArgumentException.class,
            UnsupportedOperationException.class,
            NullPointerException.class,
            ClassCastException.class,
            BadRequestException.class,
            ForbiddenException.class,
            NotAuthorizedException.class,
            NoSuchTableException.class,
            NotFoundException.class);

    /** The same among the answers of S3 and Glue, which Iceberg passes on as they are. Expired keys may be renewed. */
    private static final Set<String> LASTING_IN_AWS = Set.of(
            "AccessDenied",
            "AccessDeniedException",
            "InvalidAccessKeyId",
            "InvalidInputException",
            "NoSuchBucket",
            "SignatureDoesNotMatch",
            "UnrecognizedClientException",
            "ValidationException");

    private final BooleanSupplier patient;
    private final Consumer<RuntimeException> onOutage;

    Retries(BooleanSupplier patient, Consumer<RuntimeException> onOutage) {
        this.patient = patient;
        this.onOutage = onOutage;
    }

    <T> T call(Supplier<T> work) {
        long started = System.nanoTime();
        boolean reported = false;
        for (long pause = 20; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            try {
                return work.get();
            } catch (RuntimeException e) {
                boolean rival = e instanceof CommitFailedException || e instanceof AlreadyExistsException;
                Duration patience = rival ? IMPATIENT_WITH_RIVALS : IMPATIENT;
                if (isLasting(e) || (!patient.getAsBoolean() && System.nanoTime() - started > patience.toNanos())) {
                    throw e;
                }
                if (!reported && (!rival || pause == LONGEST_PAUSE_MILLIS)) {
                    reported = true;
                    onOutage.accept(e);
                }
                // At random, so that two instances do not keep colliding.
                sleep(ThreadLocalRandom.current().nextLong(pause / 2, pause), e);
            }
        }
    }

    private static boolean isLasting(RuntimeException failure) {
        return LASTING.stream().anyMatch(type -> type.isInstance(failure))
                || (failure instanceof AwsServiceException answer
                        && answer.awsErrorDetails() != null
                        && LASTING_IN_AWS.contains(
                                String.valueOf(answer.awsErrorDetails().errorCode())))
                || (failure instanceof IllegalStateException
                        && String.valueOf(failure.getMessage()).contains("UUID does not match"));
    }

    private static void sleep(long millis, RuntimeException failure) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure;
        }
    }
}
