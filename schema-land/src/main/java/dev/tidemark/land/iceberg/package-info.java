/**
 * Lands records in an Iceberg table, each exactly once. It talks to the table's catalog on the caller's thread, and has
 * one thread to write files and one to expire snapshots.
 */
@NullMarked
package dev.tidemark.land.iceberg;

import org.jspecify.annotations.NullMarked;
