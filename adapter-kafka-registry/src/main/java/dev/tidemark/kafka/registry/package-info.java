/** Reads Kafka messages that were written with a registry's schemas as JSON. Uses the network, from a thread of its own. */
@NullMarked
package dev.tidemark.kafka.registry;

import org.jspecify.annotations.NullMarked;
