package dev.tidemark.testkit.internal;

import java.nio.file.Path;
import java.util.List;

/** A real HDFS, Hadoop's mini cluster with one data node, in a child JVM on loopback. Thread-safe. */
public final class HdfsCluster implements AutoCloseable {
    private final int port = Ports.free();
    private final ChildJvm jvm;

    private HdfsCluster() {
        List<Path> jars = MavenClassPath.resolve(HdfsCluster.class, "hdfs-pom.xml");
        jvm = new ChildJvm(
                "HDFS",
                TestFiles.temporaryFolder("hdfs"),
                jars,
                List.of("-Xmx512m", "--add-opens=java.base/java.lang=ALL-UNNAMED"),
                List.of(
                        "org.apache.hadoop.test.MiniDFSClusterManager",
                        "-format",
                        "-nnport",
                        Integer.toString(port),
                        // With one data node there is none to take over a block that is appended to.
                        "-D",
                        "dfs.replication=1"),
                ChildJvm.logs("Started MiniDFSCluster"));
    }

    /** Starts a cluster, and returns once it serves. Its superuser is this JVM's user. */
    public static HdfsCluster start() {
        OlderHadoop.assumeItRuns("HDFS 3.3");
        HdfsCluster cluster = new HdfsCluster();
        cluster.jvm.start();
        return cluster;
    }

    /** Returns {@code hdfs://HOST:PORT}. */
    public String uri() {
        return "hdfs://" + Ports.LOOPBACK + ":" + port;
    }

    /** Ends the cluster and deletes its data. */
    @Override
    public void close() {
        jvm.close();
    }
}
