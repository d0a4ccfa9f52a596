package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SignalsTest {
    private final ByteArrayOutputStream errors = new ByteArrayOutputStream();

    private int awaitEnd(CompletableFuture<Integer> exitCode) {
        return Signals.awaitEnd(exitCode, 0, new Terminal(OutputStream.nullOutputStream(), errors).errorStream());
    }

    @Test
    void aCommandThatOutlastsItsGraceFailsAndSaysSo() {
        assertThat(awaitEnd(new CompletableFuture<>())).isEqualTo(ExitCode.FAILED);
        assertThat(errors.toString(UTF_8)).startsWith("error: Still at work 0 s after the signal");
    }

    @Test
    void aCommandThatFailsInTimeHasSaidWhyItself() {
        assertThat(awaitEnd(CompletableFuture.completedFuture(ExitCode.FAILED))).isEqualTo(ExitCode.FAILED);
        assertThat(errors.toString(UTF_8)).isEmpty();
    }
}
