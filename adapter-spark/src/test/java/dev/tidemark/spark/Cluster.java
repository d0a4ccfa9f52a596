package dev.tidemark.spark;

import com.fasterxml.jackson.core.JsonFactory;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.tidemark.avro.file.AvroFormat;
import dev.tidemark.crawler.Crawler;
import dev.tidemark.csv.CsvFormat;
import dev.tidemark.files.FileSource;
import dev.tidemark.fs.Volume;
import dev.tidemark.jsonschema.JsonSchemaExport;
import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.parquet.ParquetFormat;
import dev.tidemark.schema.Schema;
import dev.tidemark.table.LakeTable;
import dev.tidemark.testkit.internal.MavenClassPath;
import dev.tidemark.testkit.internal.OlderHadoop;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** A cluster of two executors, each in a JVM of its own with Spark's own libraries. */
final class Cluster {
    private static SparkSession shared;

    private Cluster() {}

    static List<Path> sparkJars() {
        OlderHadoop.assumeItRuns("Spark 3.5");
        return MavenClassPath.resolve(Cluster.class, "spark-pom.xml");
    }

    /** Returns the session that all tests share. It ends with the JVM. */
    static synchronized SparkSession session() {
        if (shared == null) {
            shared = builder()
                    .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
                    // Kryo is the more particular about what tasks exchange.
                    .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                    .config("spark.sql.shuffle.partitions", "2")
                    .config("spark.sql.extensions", TidemarkExtensions.class.getName())
                    .getOrCreate();
        }
        return shared;
    }

    static SparkSession.Builder builder() {
        try {
            Path home = Path.of(System.getenv("SPARK_HOME"));
            org.apache.commons.io.FileUtils.deleteDirectory(home.toFile());
            Path jars = Files.createDirectories(home.resolve("jars"));
            Files.createFile(home.resolve("RELEASE"));
            for (Path jar : sparkJars()) {
                Files.createSymbolicLink(jars.resolve(jar.getFileName()), jar);
            }
            String ours = Stream.of(
                            Cluster.class,
                            SparkInference.class,
                            FileSource.class,
                            JsonSchemaExport.class,
                            JsonFactory.class,
                            Crawler.class,
                            SchemaMonitor.class,
                            Volume.class,
                            LakeTable.class,
                            ParquetFormat.class,
                            AvroFormat.class,
                            CsvFormat.class,
                            CsvReader.class,
                            Schema.class)
                    .map(Cluster::home)
                    .collect(Collectors.joining(File.pathSeparator));
            return SparkSession.builder()
                    .master("local-cluster[2,1,1024]")
                    .config("spark.ui.enabled", "false")
                    .config("spark.driver.host", "127.0.0.1")
                    .config("spark.scheduler.minRegisteredResourcesRatio", "1")
                    .config("spark.cores.max", "2")
                    .config("spark.sql.warehouse.dir", home.resolve("warehouse").toString())
                    .config("spark.executor.extraClassPath", ours);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String home(Class<?> type) {
        try {
            return Path.of(type.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString();
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
