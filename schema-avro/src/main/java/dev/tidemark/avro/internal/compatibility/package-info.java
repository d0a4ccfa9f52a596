/** Reads Avro schemas, and says whether one can read another's data. Touches no files, network or threads. */
@NullMarked
package dev.tidemark.avro.internal.compatibility;

import org.jspecify.annotations.NullMarked;
