package dev.tidemark.store.zk;

import static dev.tidemark.store.zk.Samples.noise;
import static dev.tidemark.store.zk.Samples.version;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.settings.Settings;
import dev.tidemark.store.Document;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.StoreConflictException;
import dev.tidemark.store.StoreOutcomeUnknownException;
import dev.tidemark.store.StoreUnavailableException;
import dev.tidemark.store.zk.FaultyLink.Loss;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(120)
class ConnectionFaultTest {
    @RegisterExtension
    static final TestServer zk = new TestServer();

    private FaultyLink link;
    private SchemaStore direct;
    private SchemaStore linked;

    @BeforeEach
    void connect() throws IOException {
        link = new FaultyLink(zk.server.getPort());
        direct = SchemaStore.open(zk.settings());
        direct.append(version("t", 1, "a"));
        linked = SchemaStore.open(linkSettings());
    }

    @AfterEach
    void disconnect() throws IOException {
        linked.close();
        direct.close();
        link.close();
    }

    private Settings linkSettings() {
        // A client rests a second each time that it has tried all its servers, so it is given two.
        return zk.settings().with("store.zk.connect", link.connectString() + "," + link.connectString());
    }

    @ParameterizedTest
    @EnumSource
    void anUnconfirmedWriteIsMadeExactlyOnce(Loss loss) throws Exception {
        link.lose(loss, 1, () -> {});
        linked.append(version("t", 2, "b"));
        assertThat(link.hasLost()).isTrue();
        assertThat(direct.versions("t")).containsExactly(version("t", 1, "a"), version("t", 2, "b"));
        assertThat(zk.children("/t")).hasSize(3);

        // A write of two chunks is four transactions: lose one of a chunk, or the last.
        link.lose(loss, loss == Loss.ANSWER ? 4 : 2, () -> {});
        long revision = linked.write("d", noise(600_000), Document.ABSENT);
        assertThat(link.hasLost()).isTrue();
        assertThat(direct.read("d").orElseThrow().content()).isEqualTo(noise(600_000));

        link.lose(loss, 1, () -> {});
        linked.delete("d", revision);
        assertThat(link.hasLost()).isTrue();
        assertThat(direct.read("d")).isEmpty();
        assertThat(zk.children("/_tidemark/chunks")).isEmpty();
    }

    @Test
    void anUnconfirmedVersionThatAnotherWriterTookIsAConflict() {
        link.lose(Loss.REQUEST, 1, () -> direct.append(version("t", 2, "theirs")));

        assertThatThrownBy(() -> linked.append(version("t", 2, "mine"))).isInstanceOf(StoreConflictException.class);
        assertThat(linked.current("t")).contains(version("t", 2, "theirs"));
    }

    @Test
    void anUnconfirmedDocumentThatWasDeletedMeanwhileIsNotCreatedAgain() {
        link.lose(
                Loss.ANSWER,
                1,
                () -> direct.delete("d", direct.read("d").orElseThrow().revision()));

        assertThatThrownBy(() -> linked.write("d", noise(1), Document.ABSENT))
                .isInstanceOf(StoreOutcomeUnknownException.class);
        assertThat(linked.read("d")).isEmpty();
    }

    @Test
    void aWriteThatCannotBeReadBackSaysSo() {
        try (SchemaStore store = impatient(linkSettings())) {
            link.lose(Loss.ANSWER, 1, () -> link.down(true));

            assertThatThrownBy(() -> store.append(version("t", 2, "b")))
                    .isInstanceOf(StoreOutcomeUnknownException.class)
                    .hasMessageContainingAll("may or may not", "could not be reached");
            assertThat(direct.current("t")).contains(version("t", 2, "b"));
        }
    }

    @Test
    void anExpiredSessionsChunksAreSweptAndItsStoreWorksAgain() throws Exception {
        Settings settings = zk.settings()
                .with("store.zk.connect", link.connectString())
                .with("store.zk.session.timeout.sec", "2")
                .with("store.zk.digest", "a:b")
                .with("store.zk.world.readable", "true");
        zk.root += "/guarded";
        try (SchemaStore store = impatient(settings.with("store.zk.root", zk.root))) {
            store.append(version("t", 1, "a"));
            link.lose(Loss.REQUEST, 3, () -> link.down(true));
            assertThatThrownBy(() -> store.write("d", noise(600_000), Document.ABSENT))
                    .isExactlyInstanceOf(StoreUnavailableException.class);
            String orphan = zk.children("/_tidemark/chunks").get(0);
            // The server removes the uploader's node when it ends the session.
            while (!zk.children("/_tidemark/pending/" + orphan).isEmpty()) {
                Thread.sleep(50);
            }

            try (SchemaStore other = SchemaStore.open(zk.settings().with("store.zk.digest", "a:b"))) {
                other.append(version("t", 2, "b"));
            }
            assertThat(zk.children("/_tidemark/chunks")).isEmpty();

            link.down(false);
            awaitAnswer(store);
            store.write("d", noise(600_000), Document.ABSENT);
            assertThat(store.current("t")).contains(version("t", 2, "b"));
        }
    }

    @Test
    void aSweepSparesAnUploadInProgress() {
        link.lose(Loss.ANSWER, 2, () -> {
            try (SchemaStore sweeper = SchemaStore.open(zk.settings())) {
                sweeper.append(version("t", 2, "b"));
            }
        });
        linked.write("d", noise(600_000), Document.ABSENT);

        assertThat(direct.versions("t")).hasSize(2);
        assertThat(direct.read("d").orElseThrow().content()).isEqualTo(noise(600_000));
    }

    @Test
    void theChunksOfAWriteThatLostAreSweptByTheNext() throws Exception {
        link.lose(Loss.ANSWER, 2, () -> direct.write("d", noise(1), Document.ABSENT));
        assertThatThrownBy(() -> linked.write("d", noise(600_000), Document.ABSENT))
                .isInstanceOf(StoreConflictException.class);
        assertThat(zk.children("/_tidemark/chunks")).hasSize(1);

        linked.write("e", noise(1), Document.ABSENT);
        assertThat(zk.children("/_tidemark/chunks")).isEmpty();
    }

    @Test
    void aStoppedServerIsUnavailableUntilItIsBack() throws Exception {
        try (SchemaStore store = impatient(zk.settings())) {
            assertThat(store.current("t")).isPresent();
            zk.server.stop();
            try (SchemaStore late = SchemaStore.open(zk.settings().with("store.zk.timeout.sec", "0.5"))) {
                try {
                    assertThatThrownBy(() -> store.current("t")).isExactlyInstanceOf(StoreUnavailableException.class);
                    assertThatThrownBy(() -> late.append(version("t", 2, "b")))
                            .isExactlyInstanceOf(StoreUnavailableException.class)
                            .hasMessageContainingAll(zk.server.getConnectString(), "within 0.5 s", "store.zk.connect");
                } finally {
                    zk.server.restart();
                }
                awaitAnswer(late);
                late.append(version("t", 2, "b"));
            }
            awaitAnswer(store);
            assertThat(store.current("t")).contains(version("t", 2, "b"));
        }
    }

    private static SchemaStore impatient(Settings settings) {
        SchemaStore store = SchemaStore.open(settings.with("store.zk.timeout.sec", "0.5"));
        awaitAnswer(store);
        return store;
    }

    private static void awaitAnswer(SchemaStore store) {
        for (int attempt = 1; ; attempt++) {
            try {
                store.topics();
                return;
            } catch (StoreUnavailableException e) {
                if (attempt == 100) {
                    throw e;
                }
            }
        }
    }
}
