/** What people say of topics and their fields: descriptions, owners and tags. Touches the store, and starts no threads. */
@NullMarked
package dev.tidemark.note;

import org.jspecify.annotations.NullMarked;
