package dev.tidemark.cli;

import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * Runs the short commands on the examples, so that the launcher can archive the classes that they load. Its arguments
 * are the folder of examples and, for more than {@code infer}, a folder to write in. It ignores the settings in the environment, which would send the
 * examples to the user's own publishers.
 */
final class ClassArchiveWarmUp {
    private ClassArchiveWarmUp() {}

    public static void main(String[] args) {
        String shop = Path.of(args[0], "shop").toString();
        if (args.length > 1) {
            runOthers(shop, Path.of(args[0], "lake").toString(), Path.of(args[1]));
        }
        // The copy is dropped, but making it loads the classes with which every real run reads its environment.
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.clear();
        Main.runAndExit(environment, "infer", shop);
    }

    private static void runOthers(String shop, String lake, Path work) {
        String store = work.resolve("store").toString();
        run("crawl", lake, "--store", store, "--format", "json");
        // A second crawl finds nothing new, and so loads other classes.
        run("crawl", lake, "--store", store);
        run("watch", "--once", shop, "--store", store);
        run("history", "shop", "--store", store);
        run("show", "shop", "--store", store);
        run("land", shop, "--to", work.resolve("landed").toString());
        run("land", "--once", shop, "--store", store, "--table=db.shop", "--warehouse=" + work.resolve("tables"));
    }

    private static void run(String... args) {
        // A real handler would make a signal wait for an exit code that is never set.
        Signals none = new Signals() {
            @Override
            void onStop(Runnable stop) {}
        };
        if (Main.run(new Terminal(OutputStream.nullOutputStream(), System.err), none, Map.of(), args) != 0) {
            throw new IllegalStateException("The rehearsal failed at: " + String.join(" ", args));
        }
    }
}
