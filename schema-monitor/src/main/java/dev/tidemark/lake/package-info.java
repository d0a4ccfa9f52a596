/**
 * The tables that crawls have named or records have landed in, for those who read of them without Hadoop or Iceberg. Touches the store, and
 * starts no threads.
 */
@NullMarked
package dev.tidemark.lake;

import org.jspecify.annotations.NullMarked;
