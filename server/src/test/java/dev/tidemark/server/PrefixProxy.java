package dev.tidemark.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A reverse proxy on loopback that serves a server under {@code /tidemark/}, and passes {@code Host} on unchanged. */
final class PrefixProxy implements AutoCloseable {
    private static final String PREFIX = "/tidemark";

    private final HttpServer proxy;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    PrefixProxy(URI server) throws IOException {
        proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        proxy.createContext(PREFIX + "/", exchange -> forward(exchange, server));
        proxy.setExecutor(threads);
        proxy.start();
    }

    /** Returns the page's address, with a user and a password such as {@code ann:secret}. */
    String url(String credentials) {
        return "http://" + credentials + "@127.0.0.1:" + proxy.getAddress().getPort() + PREFIX + "/";
    }

    private static void forward(HttpExchange exchange, URI server) throws IOException {
        try (exchange;
                Socket socket = new Socket(server.getHost(), server.getPort())) {
            StringBuilder head = new StringBuilder(exchange.getRequestMethod() + " "
                    + exchange.getRequestURI().toString().substring(PREFIX.length()) + " HTTP/1.0\r\n");
            exchange.getRequestHeaders().forEach((name, values) -> {
                if (!name.equalsIgnoreCase("Connection")) {
                    head.append(name + ": " + values.get(0) + "\r\n");
                }
            });
            socket.getOutputStream().write((head + "\r\n").getBytes(ISO_8859_1));
            exchange.getRequestBody().transferTo(socket.getOutputStream());
            String[] reply = new String(socket.getInputStream().readAllBytes(), ISO_8859_1).split("\r\n\r\n", 2);
            reply[0].lines()
                    .skip(1)
                    .map(line -> line.split(": ", 2))
                    .forEach(header -> exchange.getResponseHeaders().add(header[0], header[1]));
            // A connection that is kept would wait for a delayed acknowledgement between the head and the body.
            exchange.getResponseHeaders().set("Connection", "close");
            exchange.sendResponseHeaders(Integer.parseInt(reply[0].substring(9, 12)), reply[1].length());
            exchange.getResponseBody().write(reply[1].getBytes(ISO_8859_1));
        }
    }

    @Override
    public void close() {
        proxy.stop(0);
        threads.shutdownNow();
    }
}
