/**
 * Protobuf schemas: reading them as text or as descriptors, their compatibility, and their export from inferred schemas.
 * Touches no files, network or threads.
 */
@NullMarked
package dev.tidemark.protobuf;

import org.jspecify.annotations.NullMarked;
