/**
 * Tells whether one JSON Schema admits everything that another does. Touches no files, network or threads: a document
 * that is referred to must be given, and is never fetched.
 */
@NullMarked
package dev.tidemark.jsonschema.internal.compatibility;

import org.jspecify.annotations.NullMarked;
