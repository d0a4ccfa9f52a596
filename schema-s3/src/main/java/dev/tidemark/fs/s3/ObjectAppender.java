package dev.tidemark.fs.s3;

import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.function.Consumer;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

/**
 * Appends to an object when it is closed. S3 cannot append, so the object is read and written again, on the condition
 * that nobody has changed it in between. That suits a small, slowly growing file such as a changelog.
 */
final class ObjectAppender extends ByteArrayOutputStream {
    private static final int LARGEST_MIB = 32;
    private static final int ATTEMPTS = 20;
    private static final int NOT_SENT = -1;

    private final S3Requests requests;
    private final S3Location object;

    /**
     * Where a put that was sent more than once had its bytes. If the answer to a put is lost, the SDK sends it again, and is refused because the
     * first has changed the object. That looks like a lost race, until the bytes are found there.
     */
    private int sentAt = NOT_SENT;

    private ObjectAppender(S3Requests requests, S3Location object) {
        this.requests = requests;
        this.object = object;
    }

    /** Creates the object if need be, so that it can be read at once. */
    static ObjectAppender open(S3Requests requests, S3Location object) throws IOException {
        if (object.key().isEmpty()) {
            throw new IOException("it is a bucket; add the name of an object");
        }
        ObjectAppender appender = new ObjectAppender(requests, object);
        appender.append(new byte[0]);
        return appender;
    }

    @Override
    public void close() throws IOException {
        byte[] more = toByteArray();
        reset();
        if (more.length > 0) {
            append(more);
        }
    }

    private void append(byte[] more) throws IOException {
        sentAt = NOT_SENT;
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            try {
                appendOnce(more);
                return;
            } catch (IOException e) {
                if (!isLostRace(e)) {
                    throw e;
                }
            }
        }
        throw new IOException("other writers keep changing it");
    }

    private static boolean isLostRace(IOException failure) {
        int status = S3Failures.status(failure);
        return status == S3Failures.PRECONDITION_FAILED || status == S3Failures.CONFLICT;
    }

    private void appendOnce(byte[] more) throws IOException {
        try {
            if (more.length == 0) {
                requireObject();
            } else {
                rewrite(more);
            }
        } catch (NoSuchFileException e) {
            create(more);
        }
    }

    /** To one who may not list the bucket, S3 denies access to an object that is merely missing. */
    private void requireObject() throws IOException {
        try {
            requests.head(object);
        } catch (IOException e) {
            if (S3Failures.status(e) != S3Failures.FORBIDDEN) {
                throw e;
            }
            try {
                create(new byte[0]);
            } catch (IOException notCreated) {
                if (!isLostRace(notCreated)) {
                    throw notCreated;
                }
                requests.head(object);
            }
        }
    }

    private void create(byte[] content) throws IOException {
        put(content, 0, request -> request.ifNoneMatch("*"));
    }

    private void put(byte[] content, int addedAt, Consumer<PutObjectRequest.Builder> condition) throws IOException {
        try {
            requests.put(object, content, condition);
        } catch (IOException e) {
            if (e.getCause() instanceof SdkException refusal && requireNonNullElse(refusal.numAttempts(), 1) > 1) {
                sentAt = addedAt;
            }
            throw e;
        }
    }

    private void rewrite(byte[] more) throws IOException {
        ResponseInputStream<GetObjectResponse> body = requests.get(object, request -> {});
        GetObjectResponse old = body.response();
        if (old.contentLength() > LARGEST_MIB << 20) {
            body.abort();
            throw new IOException("it is over " + LARGEST_MIB + " MiB, and S3 takes all of it again for each addition;"
                    + " move it, and a new one is started");
        }
        int length = Math.toIntExact(old.contentLength());
        byte[] content = new byte[length + more.length];
        try (body) {
            if (body.readNBytes(content, 0, length) < length) {
                throw new IOException("its download broke off");
            }
        } catch (SdkException e) {
            throw S3Failures.of(e, object, "s3:GetObject");
        }
        int sentEnd = sentAt + more.length;
        if (sentAt != NOT_SENT && sentEnd <= length && Arrays.equals(content, sentAt, sentEnd, more, 0, more.length)) {
            return;
        }

        System.arraycopy(more, 0, content, length, more.length);
        // What a put leaves out falls back to the bucket's defaults, so a key of its own would no longer protect the
        // object.
        put(
                content,
                length,
                request -> request.ifMatch(old.eTag())
                        .contentType(old.contentType())
                        .metadata(old.metadata())
                        .serverSideEncryption(old.serverSideEncryptionAsString())
                        .ssekmsKeyId(old.ssekmsKeyId())
                        .bucketKeyEnabled(old.bucketKeyEnabled()));
    }
}
