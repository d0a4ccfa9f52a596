package dev.tidemark.cli;

import org.jspecify.annotations.Nullable;

/**
 * The flags that say who can reach the server. Each command declares its own {@code --port}, since only {@code serve}
 * has a default.
 */
final class ServerFlags {
    private @Nullable String host;
    private boolean anonymous;

    void declare(Syntax syntax) {
        syntax.flag(
                "--host",
                "ADDRESS",
                String.class,
                "The address to listen on (default: 127.0.0.1). Any but loopback needs credentials"
                        + " (docs/server.md), or --allow-anonymous.",
                value -> host = value);
        syntax.toggle(
                "--allow-anonymous", "Let anyone who reaches the port read and write.", value -> anonymous = value);
    }

    boolean areGiven() {
        return host != null || anonymous;
    }

    void addTo(Flags flags, @Nullable String port) {
        flags.set("server.port", "--port", port);
        flags.set("server.host", "--host", host);
        flags.set("server.allow.anonymous", "--allow-anonymous", anonymous ? true : null);
    }
}
