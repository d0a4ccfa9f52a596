/** Reads an Avro schema as an inferred one. Not for use outside Tidemark. Touches no files, network or threads. */
@NullMarked
package dev.tidemark.avro.internal;

import org.jspecify.annotations.NullMarked;
