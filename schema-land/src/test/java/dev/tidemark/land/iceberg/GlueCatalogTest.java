package dev.tidemark.land.iceberg;

import dev.tidemark.testkit.GlueServer;
import dev.tidemark.testkit.SeaweedFs;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

class GlueCatalogTest extends ExactlyOnceContract {
    private static final AtomicInteger TABLES = new AtomicInteger();
    private static GlueServer glue;
    private static SeaweedFs files;

    @BeforeAll
    static void startServers() {
        glue = GlueServer.shared();
        files = SeaweedFs.start();
        glue.setSystemProperties();
        files.setSystemProperties();
    }

    @AfterAll
    static void stopServer() {
        if (files != null) {
            files.close();
        }
    }

    @Override
    Lake open() throws IOException {
        return new Lake(
                        folder,
                        Map.of(
                                "iceberg.type",
                                "glue",
                                "iceberg.glue.endpoint",
                                glue.endpoint(),
                                "iceberg.warehouse",
                                "s3://" + SeaweedFs.BUCKET + "/warehouse",
                                "iceberg.s3.endpoint",
                                files.endpoint(),
                                "iceberg.s3.path-style-access",
                                "true"))
                .set("land.table", "landed.t" + TABLES.incrementAndGet());
    }
}
