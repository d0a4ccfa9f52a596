package dev.tidemark.files;

import dev.tidemark.monitor.ReadLog;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.settings.Settings;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * What all the threads of one read share.
 *
 * @param growing whether an unfinished last record is waited for
 * @param watched whether a monitor gets the records, and so needs slices and a way to know a file again
 * @param kept whether a sink gets the records themselves
 * @param alerts the settings by which to note the records' activity, if the monitor raises alerts
 */
record ReadJob(
        String topic,
        ReadOptions options,
        Charset charset,
        boolean growing,
        boolean watched,
        boolean kept,
        @Nullable Settings alerts,
        ReadLog log) {
    /** Describes a read that feeds no monitor. */
    ReadJob(String topic, ReadOptions options, Charset charset, boolean growing, ReadLog log) {
        this(topic, options, charset, growing, false, false, null, log);
    }
}
