package dev.tidemark.fs.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.fs.Locations;
import dev.tidemark.fs.Volume;
import dev.tidemark.testkit.SeaweedFs;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

/** A prefix of its own on the one server that this module's tests share. */
final class Prefix {
    private static SeaweedFs server;

    private final String key = "t" + UUID.randomUUID();
    private final S3Client s3;

    Prefix() {
        start();
        System.setProperty("aws.accessKeyId", SeaweedFs.ADMIN);
        System.setProperty("aws.secretAccessKey", SeaweedFs.SECRET);
        Traffic.reset();
        s3 = S3Clients.of(Map.of());
    }

    private static synchronized void start() {
        if (server == null) {
            server = SeaweedFs.start();
            server.setSystemProperties();
            Runtime.getRuntime().addShutdownHook(new Thread(server::close));
        }
    }

    String uri() {
        return uri("");
    }

    String uri(String path) {
        return Locations.child("s3://" + SeaweedFs.BUCKET + "/" + key, path);
    }

    Volume volume() throws IOException {
        return Volume.of(uri());
    }

    Prefix put(String path, String text) {
        return put(path, text.getBytes(UTF_8));
    }

    Prefix put(String path, byte[] content) {
        s3.putObject(request -> request.bucket(SeaweedFs.BUCKET).key(key + "/" + path), RequestBody.fromBytes(content));
        return this;
    }

    /** Puts an empty object with more than its key. */
    void create(String path, Consumer<PutObjectRequest.Builder> more) {
        s3.putObject(
                request -> more.accept(request.bucket(SeaweedFs.BUCKET).key(key + "/" + path)), RequestBody.empty());
    }

    HeadObjectResponse head(String path) {
        return s3.headObject(request -> request.bucket(SeaweedFs.BUCKET).key(key + "/" + path));
    }

    void delete(String path) {
        s3.deleteObject(request -> request.bucket(SeaweedFs.BUCKET).key(key + "/" + path));
    }
}
