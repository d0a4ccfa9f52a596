package dev.tidemark.contract;

import dev.tidemark.schema.Kind;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a contract says of the structure at one path. The scanner asks once for each shape that it meets, so that most
 * records pass without a {@link RecordCheck}. Not thread-safe.
 */
public interface ContractTerms {
    /** Tells whether the valid value at an index surely meets some rules. */
    interface ValueTest {
        boolean passes(byte[] bytes, int at);
    }

    /** Returns whether every value of a kind has an allowed type. A double may be allowed even if not, as 1.0 is. */
    boolean admits(Kind kind);

    /** Returns whether nothing is asked of the contents of an {@code ARRAY} or a {@code STRUCT}. */
    boolean isFree(Kind container);

    /** Returns whether an {@code ARRAY} or a {@code STRUCT} has alternatives, which only its whole value decides. */
    boolean hasChoices(Kind container);

    /** Returns the test of a scalar's or an array's value, if it is ruled on, as by {@code enum}, a bound or a length. */
    @Nullable
    ValueTest testOf(Kind kind);

    /** Returns the keys that an object must have. */
    Set<String> required();

    ContractTerms field(String key);

    /** Returns the terms of all keys combined, so that a value that satisfies them is valid under any key. */
    ContractTerms everyField();

    /** Returns the terms of all indexes combined, so that an element that satisfies them is valid at any index. */
    ContractTerms everyElement();
}
