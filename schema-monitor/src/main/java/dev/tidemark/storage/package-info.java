/** What the implementations of a store have in common. Touches no files, network or threads. */
@NullMarked
package dev.tidemark.storage;

import org.jspecify.annotations.NullMarked;
