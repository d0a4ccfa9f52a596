package dev.tidemark.fs.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.tidemark.fs.Volume;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.profile.ReadSummary;
import dev.tidemark.testkit.SeaweedFs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;

class FailureTest {
    private final Prefix prefix = new Prefix().put("a.json", "{\"a\":1}\n");

    @AfterEach
    void restoreTheKeys() {
        System.setProperty("aws.accessKeyId", SeaweedFs.ADMIN);
        System.setProperty("aws.secretAccessKey", SeaweedFs.SECRET);
    }

    @ParameterizedTest
    @CsvSource({
        "s3://absent/x, there is no bucket absent",
        "s3://absent, there is no bucket absent",
        "s3://lake/absent, no such file or folder",
        "s3://lake/*.json, with no wildcard",
        "s3:///x, it names no bucket",
        "s3:/lake/x, it names no bucket",
        "s3://localhost:9000/x, it names no bucket"
    })
    void aWrongLocationIsNamed(String location, String words) {
        assertThatThrownBy(() -> Runs.infer(location))
                .isInstanceOf(SourceException.class)
                .hasMessageContainingAll(location, words);
    }

    @ParameterizedTest
    @CsvSource({
        "getter, made-up-secret, access is denied; the credentials need s3:ListBucket",
        "nobody, made-up-secret, the server does not know the access key",
        "admin, wrong-secret, the secret key does not belong to the access key"
    })
    void wrongCredentialsAreToldApart(String key, String secret, String words) {
        System.setProperty("aws.accessKeyId", key);
        System.setProperty("aws.secretAccessKey", secret);
        assertThatThrownBy(() -> Runs.infer(prefix.uri()))
                .hasMessageContainingAll(prefix.uri(), words)
                .hasMessageNotContaining(secret);
    }

    @Test
    void oneObjectIsReadWithoutTheRightToList() {
        System.setProperty("aws.accessKeyId", SeaweedFs.GETTER);
        assertThat(Runs.infer(prefix.uri("a.json")).records()).isOne();
    }

    @Test
    void expiredCredentialsAreNamedAndNotRetried() {
        Traffic.reset();
        Traffic.refusal = new Traffic.Refusal(request -> true, 400, "ExpiredToken");
        assertThatThrownBy(() -> Runs.infer(prefix.uri())).hasMessageContaining("the AWS credentials have expired");
        assertThat(Traffic.sent(SdkRequest.class)).hasSize(1);
    }

    @Test
    void anArchivedObjectIsNamed() {
        Traffic.refusal = new Traffic.Refusal(GetObjectRequest.class::isInstance, 403, "InvalidObjectState");
        assertThat(Runs.infer(prefix.uri()).gaps()).singleElement().asString().contains("a.json", "restore it first");
    }

    @Test
    void throttledRequestsAreRetried() {
        AtomicInteger requests = new AtomicInteger();
        Traffic.refusal = new Traffic.Refusal(request -> requests.incrementAndGet() % 2 == 1, 503, "SlowDown");
        ReadSummary read = Runs.infer(prefix.uri());
        assertThat(read.records()).isOne();
        assertThat(read.gaps()).isEmpty();
        assertThat(Traffic.sent(GetObjectRequest.class)).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost:9000", "localhost", "127.0.0.1:9000"})
    void anEndpointThatIsNoUrlIsNamed(String endpoint) {
        String before = System.setProperty("aws.endpointUrlS3", endpoint);
        try {
            // Options of its own give it a client of its own.
            Volume volume = S3Volume.with(bucket -> Map.of(S3aOption.REGION, "elsewhere"));
            assertThatThrownBy(() -> volume.status(prefix.uri()))
                    .hasMessageContainingAll("http://HOST:PORT", "AWS_ENDPOINT_URL");
        } finally {
            System.setProperty("aws.endpointUrlS3", before);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 404})
    void aWebServerIsNotTakenForAnEmptyBucket(int status) throws IOException {
        HttpServer console = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        console.createContext("/", exchange -> {
            byte[] page = "<html><body>Welcome</body></html>".getBytes(UTF_8);
            exchange.sendResponseHeaders(status, page.length);
            exchange.getResponseBody().write(page);
            exchange.close();
        });
        console.start();
        try {
            String endpoint = "http://127.0.0.1:" + console.getAddress().getPort();
            Volume volume = S3Volume.with(bucket -> Map.of(S3aOption.ENDPOINT, endpoint));
            assertThatThrownBy(() -> volume.list("s3://lake")).hasMessageContaining("does not answer as S3 does");
        } finally {
            console.stop(0);
        }
    }
}
