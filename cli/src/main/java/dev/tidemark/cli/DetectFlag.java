package dev.tidemark.cli;

import dev.tidemark.profile.ReadOptions;

/** The flag of the commands that find or show the formats of strings. */
final class DetectFlag {

    private DetectFlag() {}

    static void declare(Syntax syntax) {
        syntax.setting(
                "--detect",
                "formats",
                ReadOptions.DETECT.key(),
                "Say where every string is a timestamp, date, UUID, number or JSON.");
    }
}
