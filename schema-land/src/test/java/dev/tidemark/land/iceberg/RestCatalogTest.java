package dev.tidemark.land.iceberg;

import dev.tidemark.testkit.SeaweedFs;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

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

    @Test
    void theKeysThatCameWithTheTableAreNotUsedForEver() throws IOException {
        lake.land(batch(0, 2));
        Catalog expired = Interference.of(lake.settings, name(), commit -> {
            throw new ForbiddenException("the keys have expired");
        });
        AtomicInteger loads = new AtomicInteger();
        lake.append("a.json", batch(2, 5))
                .run(Interference.loading(expired, () -> loads.getAndIncrement() == 0 ? expired : lake.catalog));

        assertOnce(5, "broken 2", "broken 5");
    }
}
