/**
 * Health checks and Prometheus metrics. Reads a monitor's vital signs from memory, and the store on threads of its own, so
 * that a store that hangs holds up no request. Nothing else touches Micrometer.
 */
@NullMarked
package dev.tidemark.server.internal.operations;

import org.jspecify.annotations.NullMarked;
