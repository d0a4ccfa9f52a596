package dev.tidemark.store.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.store.SchemaStore;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailoverTest {
    @Test
    void aFirstServerThatHasVanishedLeavesTimeForTheSecond() throws IOException {
        List<Socket> waiting = new ArrayList<>();
        try (ServerSocket vanished = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            fillBacklog(vanished, waiting);
            String url = SharedServer.get().url().replace("@", "@127.0.0.1:" + vanished.getLocalPort() + ",");

            try (SchemaStore store = SharedServer.open(url, SharedServer.newSchema(), "timeout.sec", "6")) {
                assertThat(store.topics()).isEmpty();
            }
        } finally {
            for (Socket socket : waiting) {
                socket.close();
            }
        }
    }

    /** A port whose backlog is full neither takes nor refuses a connection, like a machine that is off. */
    private static void fillBacklog(ServerSocket server, List<Socket> waiting) throws IOException {
        try {
            while (true) {
                Socket socket = new Socket();
                waiting.add(socket);
                socket.connect(server.getLocalSocketAddress(), 100);
            }
        } catch (SocketTimeoutException full) {
            // That was the first to get no answer.
        }
    }
}
