package dev.tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.store.StoreException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CatalogCacheTest {
    private final Deque<Runnable> background = new ArrayDeque<>();
    private Instant now = Instant.parse("2026-01-05T09:00:00Z");
    private int size = 1_000;
    private boolean down;
    private final CatalogCache cache = new CatalogCache(this::read, () -> now, background::add);

    private List<CatalogEntry> read() {
        if (down) {
            throw new StoreException("down");
        }
        return Collections.nCopies(
                size, new CatalogEntry(CatalogEntry.TOPIC, "t", null, List.of(), Map.of(), null, List.of()));
    }

    @Test
    void aSmallCatalogIsAlwaysCurrent() {
        for (size = 0; size < 3; size++) {
            assertThat(cache.snapshot().entries()).hasSize(size);
        }
    }

    @Test
    void aLargeOneIsRefreshedOnceInTheBackgroundUnlessItIsTooOld() {
        cache.snapshot().entries();
        size = 2_000;
        assertThat(cache.snapshot().entries()).hasSize(1_000);
        assertThat(background).isEmpty();

        now = now.plus(CatalogCache.FRESH);
        cache.snapshot().entries();
        assertThat(cache.snapshot().entries()).hasSize(1_000);
        assertThat(background).hasSize(1);
        background.remove().run();
        assertThat(cache.snapshot().entries()).hasSize(2_000);

        size = 3_000;
        now = now.plus(CatalogCache.USABLE);
        assertThat(cache.snapshot().entries()).hasSize(3_000);
    }

    @Test
    void aStoreThatFailsInTheBackgroundIsReportedToTheNextCaller() {
        cache.snapshot().entries();
        down = true;
        now = now.plus(CatalogCache.FRESH);
        cache.snapshot().entries();
        background.remove().run();
        assertThatThrownBy(cache::snapshot).hasMessage("down");
    }
}
