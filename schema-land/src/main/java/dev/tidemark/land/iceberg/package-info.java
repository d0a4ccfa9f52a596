/**
 * Lands records in an Iceberg table, each exactly once. It talks to the table's catalog and writes its files, on the
 * caller's thread, and expires old snapshots on one of its own.
 */
@NullMarked
package dev.tidemark.land.iceberg;

import org.jspecify.annotations.NullMarked;
