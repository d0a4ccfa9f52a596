package dev.tidemark.testkit;

import static org.junit.jupiter.api.Assumptions.abort;

import dev.tidemark.testkit.internal.ChildJvm;
import dev.tidemark.testkit.internal.Ports;
import dev.tidemark.testkit.internal.TestFiles;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A real S3 server, SeaweedFS, on loopback. It never outlives this JVM. Thread-safe. */
public final class SeaweedFs implements AutoCloseable {
    public static final String BUCKET = "lake";
    public static final String REGION = "us-east-1";

    /** The access key that may do everything. */
    public static final String ADMIN = "admin";

    /** The access key that may get objects, and neither list nor write. */
    public static final String GETTER = "getter";

    /** The secret key of both. */
    public static final String SECRET = "made-up-secret";

    /** The bucket of the Iceberg catalog's tables. */
    public static final String TABLE_BUCKET = "warehouse";

    private static final String PROGRAM = "tidemark.weed";
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** Kills the server when standard input ends, which it does however this JVM dies. */
    private static final String TETHER = "exec 3<&0; \"$@\" & server=$!; (cat <&3; kill -9 $server) & wait $server";

    private final Path folder = TestFiles.temporaryFolder("s3");
    private final Path log = folder.resolve("server.log");
    private final int port = Ports.free();
    private final int filerPort = Ports.free();
    private final int masterPort = Ports.free();
    private final int masterGrpcPort = Ports.free();
    private final int catalogPort;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Process process;

    private SeaweedFs(String program, boolean catalog) throws IOException {
        catalogPort = catalog ? Ports.free() : 0;
        Path identities = Files.writeString(folder.resolve("s3.json"), """
                {"identities":[
                 {"name":"%1$s","credentials":[{"accessKey":"%1$s","secretKey":"%3$s"}],"actions":["Admin"]},
                 {"name":"%2$s","credentials":[{"accessKey":"%2$s","secretKey":"%3$s"}],"actions":["Read"]}]}
                """.formatted(ADMIN, GETTER, SECRET));
        List<String> command = new ArrayList<>(List.of("sh", "-c", TETHER, "sh", program, "server", "-s3"));
        command.addAll(List.of(
                "-dir=" + folder,
                "-ip=" + Ports.LOOPBACK,
                "-ip.bind=" + Ports.LOOPBACK,
                "-master.telemetry=false",
                "-master.peers=none",
                "-master.volumeSizeLimitMB=1024",
                "-volume.max=100",
                "-filer.port=" + filerPort,
                "-filer.localSocket=" + folder.resolve("filer.sock"),
                "-s3.port=" + port,
                "-s3.port.iceberg=" + catalogPort,
                "-master.port=" + masterPort,
                "-master.port.grpc=" + masterGrpcPort,
                "-s3.localSocket=" + folder.resolve("s3.sock"),
                "-s3.config=" + identities));
        Stream.of("volume.port", "volume.port.grpc", "filer.port.grpc", "s3.port.grpc")
                .forEach(flag -> command.add("-" + flag + "=" + Ports.free()));
        process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    /** Returns the program that {@code -Dtidemark.weed} names, or else {@code weed} on the path. */
    public static Optional<String> program() {
        return Optional.ofNullable(System.getProperty(PROGRAM))
                .or(() -> Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                        .map(folder -> new File(folder, "weed"))
                        .filter(File::canExecute)
                        .map(File::toString)
                        .findFirst());
    }

    /** Starts a server with one empty bucket. Skips the test if there is no {@link #program}. */
    public static SeaweedFs start() {
        return start(false);
    }

    /** Starts a server that is also an Iceberg REST catalog, which wants SigV4, over {@link #TABLE_BUCKET}. */
    public static SeaweedFs startWithCatalog() {
        return start(true);
    }

    private static SeaweedFs start(boolean catalog) {
        // Only then is JUnit needed, which the benchmarks lack.
        if (program().isEmpty()) {
            abort("needs SeaweedFS: put weed on the PATH, or give -D" + PROGRAM + "=FILE");
        }
        try {
            SeaweedFs server = new SeaweedFs(program().orElseThrow(), catalog);
            server.awaitReady();
            if (catalog) {
                server.createTableBucket();
            }
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    private void createTableBucket() throws IOException, InterruptedException {
        Path script = Files.writeString(
                folder.resolve("script"), "s3tables.bucket -create -name " + TABLE_BUCKET + " -account 000000000000\n");
        Path output = folder.resolve("shell.log");
        Process shell = new ProcessBuilder(
                        program().orElseThrow(),
                        "shell",
                        "-master=" + Ports.LOOPBACK + ":" + masterPort + "." + masterGrpcPort)
                .directory(folder.toFile())
                .redirectInput(script.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        if (!shell.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS) || shell.exitValue() != 0) {
            shell.destroyForcibly();
            String tail = TestFiles.tail(output);
            close();
            throw new IllegalStateException("SeaweedFS made no table bucket:\n" + tail);
        }
    }

    public String catalogEndpoint() {
        return "http://" + Ports.LOOPBACK + ":" + catalogPort;
    }

    private void awaitReady() throws InterruptedException {
        for (long start = System.nanoTime(); !isReady(); Thread.sleep(50)) {
            if (!process.isAlive() || System.nanoTime() - start > PATIENCE.toNanos()) {
                String tail = TestFiles.tail(log);
                close();
                throw new IllegalStateException("SeaweedFS did not start. Its log ends:\n" + tail);
            }
        }
    }

    private boolean isReady() throws InterruptedException {
        try {
            // The first write waits for a volume, and makes the bucket.
            return ChildJvm.listens(port).test("") && store(".ready", HttpRequest.BodyPublishers.ofString("yes"));
        } catch (IOException notYet) {
            return false;
        }
    }

    /** Copies a file into the bucket, for tests that have no S3 client. */
    public void upload(Path file, String key) throws IOException, InterruptedException {
        if (!store(key, HttpRequest.BodyPublishers.ofFile(file))) {
            throw new IOException("SeaweedFS refused " + key + ". Its log ends:\n" + TestFiles.tail(log));
        }
    }

    private boolean store(String key, HttpRequest.BodyPublisher content) throws IOException, InterruptedException {
        try {
            URI uri = new URI("http", null, Ports.LOOPBACK, filerPort, "/buckets/" + BUCKET + "/" + key, null, null);
            HttpRequest put = HttpRequest.newBuilder(uri).PUT(content).build();
            return http.send(put, HttpResponse.BodyHandlers.discarding()).statusCode() / 100 == 2;
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** Returns a URL with a host's name, since for an address the AWS SDK picks path-style access by itself. */
    public String endpoint() {
        return "http://localhost:" + port;
    }

    /** Returns the variables that lead an AWS client here, and keep it from the user's own files and from any other host. */
    public Map<String, String> environment() {
        return Map.of(
                "AWS_ENDPOINT_URL",
                endpoint(),
                "AWS_REGION",
                REGION,
                "AWS_ACCESS_KEY_ID",
                ADMIN,
                "AWS_SECRET_ACCESS_KEY",
                SECRET,
                "AWS_EC2_METADATA_DISABLED",
                "true",
                "AWS_CONFIG_FILE",
                folder.resolve("none").toString(),
                "AWS_SHARED_CREDENTIALS_FILE",
                folder.resolve("none").toString());
    }

    /** Does for the AWS clients of this JVM what {@link #environment} does for another's. */
    public void setSystemProperties() {
        System.getProperties()
                .putAll(Map.of(
                        "aws.endpointUrl",
                        endpoint(),
                        "aws.endpointUrlS3",
                        endpoint(),
                        "aws.region",
                        REGION,
                        "aws.accessKeyId",
                        ADMIN,
                        "aws.secretAccessKey",
                        SECRET,
                        "aws.disableEc2Metadata",
                        "true",
                        "aws.configFile",
                        folder.resolve("none").toString(),
                        "aws.sharedCredentialsFile",
                        folder.resolve("none").toString()));
    }

    /** Kills the server and deletes its data. */
    @Override
    public void close() {
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        process.onExit().join();
        TestFiles.deleteTree(folder);
    }
}
