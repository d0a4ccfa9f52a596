package dev.tidemark.fs.s3;

import dev.tidemark.text.JsonText;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URISyntaxException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Puts the SDK's failures into words that name the cause and the next step. The caller names the location. The words
 * have no request id, so that a watch reports a lasting failure once.
 */
final class S3Failures {
    static final int FORBIDDEN = 403;
    static final int NOT_FOUND = 404;
    static final int CONFLICT = 409;
    static final int PRECONDITION_FAILED = 412;
    static final int RANGE_NOT_SATISFIABLE = 416;

    private S3Failures() {}

    /** Returns the HTTP status with which S3 refused a request, given what {@link #of} made of that, or else 0. */
    static int status(IOException failure) {
        return failure.getCause() instanceof S3Exception refusal ? refusal.statusCode() : 0;
    }

    /** Takes the IAM action that the request needs. */
    static IOException of(RuntimeException failure, S3Location location, String action) {
        IOException described;
        if (failure instanceof AbortedException) {
            described = new InterruptedIOException("the read was interrupted");
        } else if (isMalformedEndpoint(failure)) {
            described = new IOException(
                    "the endpoint must be http://HOST:PORT or https://HOST:PORT; check AWS_ENDPOINT_URL");
        } else if (failure instanceof S3Exception refusal) {
            described = refused(refusal, location, action);
        } else {
            described = new IOException(JsonText.printable(AwsDefaults.unanswered(failure, "S3")));
        }
        described.initCause(failure);
        return described;
    }

    /** The SDK has no exception for this, and fails in one of two ways while it makes a client. */
    private static boolean isMalformedEndpoint(RuntimeException failure) {
        return failure.getCause() instanceof URISyntaxException
                || (failure instanceof NullPointerException
                        && String.valueOf(failure.getMessage()).contains("endpointOverride"));
    }

    private static IOException refused(S3Exception refusal, S3Location location, String action) {
        AwsErrorDetails details = refusal.awsErrorDetails();
        String code = details == null ? "" : Objects.toString(details.errorCode(), "");
        String said = details == null ? "" : Objects.toString(details.errorMessage(), "");
        if (refusal.statusCode() == NOT_FOUND && !code.equals("NoSuchBucket")) {
            return new NoSuchFileException(location.toString());
        }
        String words = switch (code) {
            case "NoSuchBucket" -> "there is no bucket " + location.bucket() + "; check its name, and AWS_ENDPOINT_URL";
            case "ExpiredToken", "TokenRefreshRequired" -> AwsDefaults.EXPIRED;
            case "InvalidAccessKeyId" ->
                "the server does not know the access key; check AWS_ACCESS_KEY_ID or AWS_PROFILE, and"
                        + " AWS_ENDPOINT_URL";
            case "SignatureDoesNotMatch" ->
                "the secret key does not belong to the access key; check AWS_SECRET_ACCESS_KEY or AWS_PROFILE";
            case "InvalidToken" -> "the session token is not valid; check AWS_SESSION_TOKEN";
            case "RequestTimeTooSkewed" -> "this machine's clock is too far from the server's; set it";
            case "InvalidObjectState" -> "it is archived, as in Glacier; restore it first";
            case "PermanentRedirect", "AuthorizationHeaderMalformed" ->
                "the bucket is in another region; set AWS_REGION to that one";
            default -> byStatus(refusal, (code + " " + said).strip(), action);
        };
        return new IOException(JsonText.printable(words));
    }

    private static String byStatus(S3Exception refusal, String said, String action) {
        if (refusal.statusCode() == FORBIDDEN) {
            // AWS names the policy that refuses, or the KMS key.
            return "access is denied; the credentials need " + action + " there"
                    + (said.contains("not authorized") ? " (" + said + ")" : "");
        }
        return refusal.isThrottlingException()
                ? "the server still throttles after every retry; lower --threads, or raise AWS_MAX_ATTEMPTS"
                : ("the server answered " + refusal.statusCode() + " " + said).strip();
    }
}
