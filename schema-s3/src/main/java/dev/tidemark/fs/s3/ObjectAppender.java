package dev.tidemark.fs.s3;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/**
 * Appends to an object when it is closed. S3 cannot append, so the object is read and written again, on the condition
 * that nobody has changed it in between. That suits a small, slowly growing file such as a changelog.
 */
final class ObjectAppender extends ByteArrayOutputStream {
    private static final int LARGEST_MIB = 32;
    private static final int ATTEMPTS = 20;

    private final S3Requests requests;
    private final S3Location object;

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
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            try {
                appendOnce(more);
                return;
            } catch (IOException e) {
                int status = S3Failures.status(e);
                if (status != S3Failures.PRECONDITION_FAILED && status != S3Failures.CONFLICT) {
                    throw e;
                }
            }
        }
        throw new IOException("other writers keep changing it");
    }

    private void appendOnce(byte[] more) throws IOException {
        try {
            if (more.length == 0) {
                requests.head(object);
            } else {
                rewrite(more);
            }
        } catch (NoSuchFileException e) {
            requests.put(object, more, request -> request.ifNoneMatch("*"));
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
        System.arraycopy(more, 0, content, length, more.length);
        // What a put leaves out falls back to the bucket's defaults, so a key of its own would no longer protect the
        // object.
        requests.put(
                object,
                content,
                request -> request.ifMatch(old.eTag())
                        .contentType(old.contentType())
                        .metadata(old.metadata())
                        .serverSideEncryption(old.serverSideEncryptionAsString())
                        .ssekmsKeyId(old.ssekmsKeyId())
                        .bucketKeyEnabled(old.bucketKeyEnabled()));
    }
}
