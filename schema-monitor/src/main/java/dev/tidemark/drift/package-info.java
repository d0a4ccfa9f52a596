/** Finds the fields that went away, which new ones they became, and the odd kinds of a conflict. Touches no files, network or threads. */
@NullMarked
package dev.tidemark.drift;

import org.jspecify.annotations.NullMarked;
