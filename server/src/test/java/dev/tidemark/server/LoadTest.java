package dev.tidemark.server;

import static dev.tidemark.server.Served.schema;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.server.internal.Answer;
import dev.tidemark.server.internal.Listener;
import dev.tidemark.server.internal.Route;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Clients that are slow, or many, or both. */
@Timeout(120)
class LoadTest {
    /** More than the server has threads. */
    private static final int CROWD = 260;

    private static final int MIB = 1 << 20;
    private static final String PATIENT = "3600";
    private static final Answer LARGE = new Answer("x".repeat(16 * MIB), "text/plain", Map.of());

    private final List<AutoCloseable> opened = new ArrayList<>();
    private final CountDownLatch mayAnswer = new CountDownLatch(1);

    @AfterEach
    void close() throws Exception {
        mayAnswer.countDown();
        for (int i = opened.size() - 1; i >= 0; i--) {
            opened.get(i).close();
        }
    }

    @Test
    void slowBodiesAndHeadersBlockNoRoute() throws IOException {
        Served served = new Served("server.client.timeout.sec", PATIENT);
        opened.add(served);
        List<Socket> slow = new ArrayList<>();
        String body = schema("'int'");
        for (int i = 0; i < CROWD; i++) {
            slow.add(send(served.server.uri(), post("/subjects/s/versions", body.length()) + "{"));
            send(served.server.uri(), "GET /subjects HTTP/1.1\r\nHo");
        }

        assertThat(served.call("GET /health/live").status()).isEqualTo(200);
        served.call("POST /subjects/s/versions", body).is("{'id':1}");
        slow.get(0).getOutputStream().write(body.substring(1).getBytes(UTF_8));
        assertThat(reply(slow.get(0))).contains(" 200 ", "{\"id\":1,");
    }

    @Test
    void eachPartOfAnExchangeHasItsTimeHoweverItDrips() throws Exception {
        URI uri = listen(1024 * MIB, "1");
        Socket reader = send(uri, get("/large"));
        assertThat(reader.getInputStream().read()).isEqualTo('H');
        Socket stalled = send(uri, post("/length", 10) + "{");
        Socket body = send(uri, post("/length", MIB));
        Socket headers = send(uri, "GET /small HTTP/1.1\r\nPadding: ");
        Socket secondHeaders = send(uri, "GET /small HTTP/1.1\r\nHost: localhost\r\n\r\nGET /small HTTP/1.1\r\nA: ");

        while (List.of(body.getInputStream().available() == 0, drip(headers), drip(secondHeaders))
                .contains(true)) {
            drip(body);
            Thread.sleep(50);
        }

        assertThat(reply(stalled)).contains(" 408 ", "Only 1 bytes", "server.client.timeout.sec=1");
        assertThat(new String(body.getInputStream().readNBytes(12), UTF_8)).endsWith(" 408");
        assertThat(reply(reader).length()).isLessThan(LARGE.body().length());
    }

    @Test
    void slowReadersBlockNoRoute() throws IOException {
        URI uri = listen(1024 * MIB, PATIENT);
        // Small answers too fill a socket, if they are asked for and never read.
        String requests = "GET /medium HTTP/1.1\r\nHost: localhost\r\n\r\n".repeat(100);
        for (int i = 0; i < CROWD; i++) {
            assertThat(send(uri, requests).getInputStream().read()).isEqualTo('H');
        }

        assertThat(reply(send(uri, get("/small")))).contains(" 200 ");
    }

    @Test
    void bodiesBeyondTheMemoryAreRefusedWithAReasonAndSmallOnesGoOn() throws IOException {
        URI uri = listen(24 * MIB, PATIENT);
        String large = post("/held", MIB) + "x".repeat(MIB);
        List<Socket> clients = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            clients.add(send(uri, large));
        }
        while (clients.stream().noneMatch(LoadTest::hasReply)) {
            assertThat(reply(send(uri, post("/length", 2) + "{}"))).endsWith("\r\n2");
        }
        mayAnswer.countDown();

        List<String> replies = new ArrayList<>();
        for (Socket client : clients) {
            replies.add(reply(client));
        }
        assertThat(replies).anyMatch(reply -> reply.contains(" 200 "));
        assertThat(replies)
                .filteredOn(reply -> !reply.contains(" 200 "))
                .isNotEmpty()
                .allSatisfy(reply -> assertThat(reply).contains(" 503 ", "Retry-After: 1", "as its memory allows"));
        assertThat(reply(send(uri, large))).as("once the memory is free").endsWith("\r\n" + MIB);
        assertThat(reply(send(uri, get("/large")))).endsWith("\r\n" + LARGE.body());
    }

    @Test
    void everyFailureIsAnsweredInWordsAndLogged() throws IOException {
        List<LogRecord> records = new CopyOnWriteArrayList<>();
        Logger log = Logger.getLogger("dev.tidemark.server");
        Handler handler = new Handler() {
            @Override
            public void publish(LogRecord record) {
                records.add(record);
            }

            @Override
            public void flush() {}

            @Override
            public void close() {
                log.removeHandler(this);
            }
        };
        log.addHandler(handler);
        opened.add(handler::close);
        URI uri = listen(1024 * MIB, PATIENT);

        assertThat(reply(send(uri, get("/overflow")))).contains(" 500 ", "the server's log has the cause");
        assertThat(reply(send(uri, post("/exhaust", 2) + "{}"))).contains(" 503 ", "ran out of memory");
        assertThat(records).map(LogRecord::getMessage).anyMatch(line -> line.startsWith("GET /overflow failed"));
        assertThat(records)
                .map(LogRecord::getThrown)
                .hasAtLeastOneElementOfType(StackOverflowError.class)
                .hasAtLeastOneElementOfType(OutOfMemoryError.class);
    }

    private URI listen(long heapBytes, String timeout) {
        Answer medium = new Answer("x".repeat(60_000), "text/plain", Map.of());
        List<Route> routes = List.of(
                Route.of("GET /small", "").answers("Any", call -> Answer.json(1)),
                Route.of("GET /medium", "").answers("Any", call -> medium),
                Route.of("GET /large", "").answers("Any", call -> LARGE),
                Route.of("POST /length", "").takes("Any").answers("Any", call -> Answer.json(call.bodyBytes().length)),
                Route.of("POST /held", "").takes("Any").answers("Any", call -> {
                    try {
                        mayAnswer.await();
                    } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                    }
                    return Answer.json(call.bodyBytes().length);
                }),
                Route.of("GET /overflow", "").answers("Any", call -> {
                    throw new StackOverflowError();
                }),
                Route.of("POST /exhaust", "").takes("Any").answers("Any", call -> {
                    throw new OutOfMemoryError();
                }));
        Listener listener = new Listener(
                Served.settings("server.client.timeout.sec", timeout), List.of(() -> routes), List.of(), heapBytes);
        opened.add(listener);
        return listener.start().uri();
    }

    private static String get(String path) {
        return "GET " + path + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
    }

    private static String post(String path, int length) {
        return "POST " + path + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
                + "Content-Type: application/json\r\nContent-Length: " + length + "\r\n\r\n";
    }

    private Socket send(URI uri, String text) throws IOException {
        Socket socket = new Socket();
        opened.add(socket);
        socket.setReceiveBufferSize(16 * 1024);
        socket.setSoTimeout(60_000);
        socket.connect(new InetSocketAddress(uri.getHost(), uri.getPort()));
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return socket;
    }

    /** Sends one more byte, and returns whether the connection is still open. */
    private static boolean drip(Socket socket) throws IOException {
        try {
            socket.getOutputStream().write('x');
            return true;
        } catch (SocketException closed) {
            return false;
        }
    }

    private static boolean hasReply(Socket socket) {
        try {
            return socket.getInputStream().available() > 0;
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static String reply(Socket socket) throws IOException {
        try (socket) {
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
