package dev.tidemark.server.internal;

/**
 * A path for probes and scrapers, which takes GET and HEAD and is no part of the API's description.
 *
 * @param open whether it also answers a caller whom the guards would refuse
 */
public record Endpoint(String path, boolean open, Handler handler) {
    public record Reply(int status, Answer answer) {}

    public interface Handler {
        /** Answers; {@code admitted} says whether the caller passes the guards, and so may know what the API tells. */
        Reply answer(boolean admitted);
    }
}
