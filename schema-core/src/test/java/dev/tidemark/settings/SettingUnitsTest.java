package dev.tidemark.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class SettingUnitsTest {
    private static <T> T read(Setting<T> setting, String text) {
        return Settings.defaults().with(setting.key(), text).get(setting);
    }

    @Test
    void boundedSecondsTakeAFraction() {
        Setting<Duration> wait = Setting.seconds("wait.sec", 1, 60, "");

        assertThat(read(wait, "1.5")).isEqualTo(Duration.ofMillis(1_500));
        assertThat(read(wait, "60")).isEqualTo(Duration.ofMinutes(1));
        for (String wrong : List.of("0.9", "60.1", "NaN", "soon")) {
            assertThatThrownBy(() -> read(wait, wrong)).hasMessageContainingAll("wait.sec", "seconds from 1 to 60");
        }
    }

    @Test
    void aRatioIsNotAPercentage() {
        Setting<Double> share = Setting.ratio("share.ratio", "");

        assertThat(read(share, "1")).isEqualTo(1.0);
        for (String wrong : List.of("0", "70", "NaN")) {
            assertThatThrownBy(() -> read(share, wrong)).hasMessageContainingAll("share.ratio", "above 0, up to 1");
        }
    }
}
