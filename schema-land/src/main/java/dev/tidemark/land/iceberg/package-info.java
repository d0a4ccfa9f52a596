/**
 * Lands records in an Iceberg table, each exactly once. It talks to the table's catalog and writes its files, on the
 * caller's thread.
 */
@NullMarked
package dev.tidemark.land.iceberg;

import org.jspecify.annotations.NullMarked;
