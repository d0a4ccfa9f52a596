package dev.tidemark.cli;

import dev.tidemark.store.Authorship;
import org.jspecify.annotations.Nullable;

/** The author that a command's writes are recorded under. */
final class AuthorFlag {
    @Nullable
    String given;

    void declare(Syntax syntax) {
        syntax.flag(
                "--author",
                "NAME",
                String.class,
                "Who to record as the author, after 'local:' (default: your account).",
                value -> given = value);
    }

    String name() {
        if (given != null && given.isBlank()) {
            throw new WrongCallException("--author needs a name; leave it out to record your account");
        }
        return given == null ? Authorship.localUser() : Authorship.local(given.strip());
    }
}
