/** What the contracts' validator shares with the serializers'. It touches no file, network or thread. */
@NullMarked
package dev.tidemark.validator.internal;

import org.jspecify.annotations.NullMarked;
