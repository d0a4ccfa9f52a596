package dev.tidemark.land.iceberg;

import dev.tidemark.testkit.SeaweedFs;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

class RestCatalogTest extends ExactlyOnceContract {
    private static final AtomicInteger TABLES = new AtomicInteger();
    private static SeaweedFs server;

    @BeforeAll
    static void startServer() {
        server = SeaweedFs.startWithCatalog();
        server.setSystemProperties();
    }

    @AfterAll
    static void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    @Override
    Lake open() throws IOException {
        return new Lake(
                        folder,
                        Map.of(
                                "iceberg.type", "rest",
                                "iceberg.uri", server.catalogEndpoint(),
                                "iceberg.warehouse", "s3://" + SeaweedFs.TABLE_BUCKET + "/",
                                "iceberg.rest.auth.type", "sigv4",
                                "iceberg.rest.auth.sigv4.delegate-auth-type", "none",
                                "iceberg.rest.signing-name", "s3",
                                "iceberg.s3.endpoint", server.endpoint(),
                                "iceberg.s3.path-style-access", "true"))
                .set("land.table", "db.t" + TABLES.incrementAndGet());
    }
}
