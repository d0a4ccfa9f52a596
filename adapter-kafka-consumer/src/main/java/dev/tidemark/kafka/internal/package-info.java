/**
 * Reads and copies topics. Not for use outside Tidemark. Talks to brokers and to the monitor's store, and has threads
 * that scan and that measure lag.
 */
@NullMarked
package dev.tidemark.kafka.internal;

import org.jspecify.annotations.NullMarked;
