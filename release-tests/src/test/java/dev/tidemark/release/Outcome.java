package dev.tidemark.release;

import static org.assertj.core.api.Assertions.assertThat;

/** How a program ended. */
record Outcome(String command, int exit, String out, String err) {
    Outcome succeeded() {
        assertThat(exit).as("%s", this).isZero();
        return this;
    }

    /** Returns the output of a program that must have succeeded. */
    String result() {
        return succeeded().out();
    }
}
