/** Takes JSON out of log lines, and joins those that a container runtime has split. Touches no files, network or threads. */
@NullMarked
package dev.tidemark.logline.internal;

import org.jspecify.annotations.NullMarked;
