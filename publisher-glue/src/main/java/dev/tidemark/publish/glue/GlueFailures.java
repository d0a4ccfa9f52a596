package dev.tidemark.publish.glue;

import dev.tidemark.fs.s3.AwsDefaults;
import dev.tidemark.publish.PublishException;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.JsonText;
import java.util.Objects;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.glue.model.AlreadyExistsException;
import software.amazon.awssdk.services.glue.model.ConcurrentModificationException;
import software.amazon.awssdk.services.glue.model.EntityNotFoundException;

/**
 * Puts the SDK's failures into words that name the cause and the next step. The words have no request id, so that a watch
 * reports a lasting failure once.
 */
final class GlueFailures {
    private static final int MAX_MESSAGE_LENGTH = 500;

    private GlueFailures() {}

    /** Only input that Glue rejects is a refusal. All else passes, or a person can mend it. */
    static PublishException of(SdkException failure, String action, Settings settings) {
        if (!(failure instanceof AwsServiceException answer)) {
            String words = failure instanceof AbortedException
                    ? "it was interrupted"
                    : failure instanceof ApiCallTimeoutException
                            ? "no answer came within " + GlueSettings.TIMEOUT.key()
                                    + "; check the network, the endpoint and the region"
                            : AwsDefaults.unanswered(failure, "Glue");
            return PublishException.retry(shown("Glue's " + action + " failed: " + words, settings), failure);
        }
        AwsErrorDetails details = answer.awsErrorDetails();
        String code = details == null ? "" : Objects.toString(details.errorCode(), "");
        String said = details == null ? "" : Objects.toString(details.errorMessage(), "");
        // A rejected value is quoted whole, and the rule that it broke comes after it.
        said = shortened(settings.redact(said));
        return isInvalidInput(code)
                ? PublishException.refused(shown("Glue refused " + action + ": " + said, settings), failure)
                : PublishException.retry(
                        shown("Glue's " + action + " failed: " + explain(answer, code, said, action), settings),
                        failure);
    }

    static boolean isInvalidInput(String code) {
        return code.equals("InvalidInputException") || code.equals("ValidationException");
    }

    /** Returns whether another writer, or an earlier try whose answer was lost, got there first. */
    static boolean isLostRace(PublishException failure) {
        Throwable cause = failure.getCause();
        return cause instanceof ConcurrentModificationException
                || cause instanceof AlreadyExistsException
                || cause instanceof EntityNotFoundException;
    }

    private static String explain(AwsServiceException answer, String code, String said, String action) {
        if (answer.isThrottlingException()) {
            return "it still throttles after every retry; raise AWS_MAX_ATTEMPTS, or the account's quota";
        }
        return switch (code) {
            case "AccessDeniedException" ->
                "access is denied; the credentials need glue:" + action
                        + ", and a grant if Lake Formation governs the database (" + said + ")";
            case "ExpiredTokenException", "ExpiredToken" -> AwsDefaults.EXPIRED;
            case "UnrecognizedClientException" ->
                "AWS does not know the access key or the session token; check AWS_PROFILE or AWS_ACCESS_KEY_ID";
            case "InvalidSignatureException" ->
                "the signature is wrong; check AWS_SECRET_ACCESS_KEY, the region and this machine's clock (" + said
                        + ")";
            case "GlueEncryptionException" ->
                "the catalog is encrypted; the credentials need kms:Decrypt, kms:Encrypt and kms:GenerateDataKey on its"
                        + " key (" + said + ")";
            case "ResourceNumberLimitExceededException" ->
                "a quota is used up; delete what is not needed, or have it raised (" + said + ")";
            case "ConcurrentModificationException" -> "others keep changing the table (" + said + ")";
            default -> ("it answered " + answer.statusCode() + " " + code + " " + said).strip();
        };
    }

    static String shortened(String text) {
        int half = MAX_MESSAGE_LENGTH / 2;
        return text.length() <= MAX_MESSAGE_LENGTH
                ? text
                : text.substring(0, half) + " ... " + text.substring(text.length() - half);
    }

    static String shown(String text, Settings settings) {
        return JsonText.printable(settings.redact(text).replace('\n', ' '));
    }
}
