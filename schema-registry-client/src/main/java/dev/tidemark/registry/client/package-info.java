/** A client of any registry that speaks the schema registry protocol, and the framing by which messages name their schemas. Not for use outside Tidemark. Uses the network, and reads key stores. */
@NullMarked
package dev.tidemark.registry.client;

import org.jspecify.annotations.NullMarked;
