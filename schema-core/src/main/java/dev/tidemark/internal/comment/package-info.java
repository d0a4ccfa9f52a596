/** Turns notes into the comments of exports and tables. Touches no files, network or threads. */
@NullMarked
package dev.tidemark.internal.comment;

import org.jspecify.annotations.NullMarked;
