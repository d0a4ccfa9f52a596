package dev.tidemark.fs.s3;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.checksums.DefaultChecksumAlgorithm;
import software.amazon.awssdk.checksums.SdkChecksum;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Every request that Tidemark makes of S3. The SDK retries each, and what still fails is an {@link IOException}. */
final class S3Requests {
    /** Gives the options of a bucket. */
    interface Options {
        Map<S3aOption, String> of(String bucket) throws IOException;
    }

    private static final String NOT_S3 =
            "the server does not answer as S3 does; check the port and path in AWS_ENDPOINT_URL";

    private final Options options;
    private final Map<String, S3Client> byBucket = new ConcurrentHashMap<>();

    S3Requests(Options options) {
        this.options = options;
    }

    /** Returns one page. Its keys travel URL-encoded, since XML cannot hold every character, and the SDK decodes them. */
    ListObjectsV2Response list(S3Location folder, Consumer<ListObjectsV2Request.Builder> more) throws IOException {
        ListObjectsV2Response page;
        try {
            page = send(
                    folder,
                    "s3:ListBucket",
                    s3 -> s3.listObjectsV2(request -> more.accept(request.bucket(folder.bucket())
                            .prefix(folder.prefix())
                            .encodingType(EncodingType.URL))));
        } catch (NoSuchFileException e) {
            // S3 gives a code with every 404 of a listing. Any web server gives one without.
            throw e.getCause() instanceof S3Exception refusal
                            && refusal.awsErrorDetails().errorCode() == null
                    ? new IOException(NOT_S3, e)
                    : e;
        }
        // The SDK takes any XML, such as a console's page, for a listing with no keys.
        if (page.name() == null && page.isTruncated() == null) {
            throw new IOException(NOT_S3);
        }
        return page;
    }

    HeadObjectResponse head(S3Location object) throws IOException {
        return send(
                object,
                "s3:GetObject",
                s3 -> s3.headObject(request -> request.bucket(object.bucket()).key(object.key())));
    }

    ResponseInputStream<GetObjectResponse> get(S3Location object, Consumer<GetObjectRequest.Builder> more)
            throws IOException {
        return send(
                object,
                "s3:GetObject",
                s3 -> s3.getObject(
                        request -> more.accept(request.bucket(object.bucket()).key(object.key()))));
    }

    void put(S3Location object, byte[] content, Consumer<PutObjectRequest.Builder> more) throws IOException {
        send(
                object,
                "s3:PutObject",
                s3 -> s3.putObject(
                        request -> more.accept(request.bucket(object.bucket())
                                .key(object.key())
                                .contentMD5(digest(object, content, content.length))),
                        RequestBody.fromBytes(content)));
    }

    /** Starts an upload in parts, and returns its id. */
    String startUpload(S3Location object, Map<String, String> metadata) throws IOException {
        return send(
                        object,
                        "s3:PutObject",
                        s3 -> s3.createMultipartUpload(request -> request.bucket(object.bucket())
                                .key(object.key())
                                .metadata(metadata)))
                .uploadId();
    }

    CompletedPart uploadPart(S3Location object, String upload, int number, byte[] content, int length)
            throws IOException {
        RequestBody body = RequestBody.fromContentProvider(
                () -> new ByteArrayInputStream(content, 0, length), length, "application/octet-stream");
        String tag = send(
                        object,
                        "s3:PutObject",
                        s3 -> s3.uploadPart(
                                request -> request.bucket(object.bucket())
                                        .key(object.key())
                                        .uploadId(upload)
                                        .contentMD5(digest(object, content, length))
                                        .partNumber(number),
                                body))
                .eTag();
        return CompletedPart.builder().partNumber(number).eTag(tag).build();
    }

    /**
     * A bucket that locks its objects refuses an upload without a checksum, and nothing else guards its bytes from end to
     * end. Every server knows MD5, except a directory bucket.
     */
    private static @Nullable String digest(S3Location object, byte[] content, int length) {
        if (object.isInDirectoryBucket()) {
            return null;
        }
        SdkChecksum md5 = SdkChecksum.forAlgorithm(DefaultChecksumAlgorithm.MD5);
        md5.update(content, 0, length);
        return Base64.getEncoder().encodeToString(md5.getChecksumBytes());
    }

    /** Makes the object of an upload, unless there is one of its name. */
    void completeUpload(S3Location object, String upload, List<CompletedPart> parts) throws IOException {
        send(
                object,
                "s3:PutObject",
                s3 -> s3.completeMultipartUpload(request -> request.bucket(object.bucket())
                        .key(object.key())
                        .uploadId(upload)
                        .multipartUpload(all -> all.parts(parts))
                        .ifNoneMatch("*")));
    }

    void abortUpload(S3Location object, String upload) throws IOException {
        send(
                object,
                "s3:AbortMultipartUpload",
                s3 -> s3.abortMultipartUpload(request ->
                        request.bucket(object.bucket()).key(object.key()).uploadId(upload)));
    }

    void delete(S3Location object) throws IOException {
        send(
                object,
                "s3:DeleteObject",
                s3 -> s3.deleteObject(request -> request.bucket(object.bucket()).key(object.key())));
    }

    private <T> T send(S3Location location, String action, Function<S3Client, T> request) throws IOException {
        try {
            S3Client client = byBucket.get(location.bucket());
            if (client == null) {
                client = S3Clients.of(options.of(location.bucket()));
                byBucket.put(location.bucket(), client);
            }
            return request.apply(client);
        } catch (RuntimeException e) {
            throw S3Failures.of(e, location, action);
        }
    }
}
