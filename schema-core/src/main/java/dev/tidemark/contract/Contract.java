package dev.tidemark.contract;

import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A JSON Schema, cut down to what it says of structure and of single values. Cutting only ever lets more through, so a
 * record that breaks the rest breaks the schema. Safe to share between threads.
 *
 * @param draft the address of its draft's meta-schema
 * @param unchecked the keywords that were cut, in the order of their lines
 */
public record Contract(String text, String draft, Checks checks, List<Unchecked> unchecked) {
    /**
     * A keyword of the schema that was cut.
     *
     * @param meaningful whether it means something in this draft and place, so that a validator would check it
     */
    public record Unchecked(String keyword, int line, boolean meaningful) {}

    /** Makes a check for each thread that reads. */
    public interface Checks {
        /** Returns a check of the structure, which also runs the validator if there is one. */
        RecordCheck create(@Nullable Validator validator);
    }

    /** Reads JSON Schema, which takes a library. Found by {@link ServiceLoader}. */
    public interface Compiler {
        /** Throws {@link IllegalArgumentException} with the cause and its line, if the text is not a JSON Schema. */
        Contract compile(String text);
    }

    /** Checks every keyword of one contract. Thread-safe. */
    public interface Validator {
        /**
         * Checks the valid, padded object or array at an index.
         *
         * @param paths turns a list of keys and array indexes into the path to report
         */
        List<ContractFault> check(byte[] bytes, int at, Function<List<Object>, SchemaPath> paths);
    }

    /** Found by {@link ServiceLoader}. */
    public interface ValidatorFactory {
        /** Throws {@link IllegalArgumentException} if the contract cannot be used. */
        Validator create(Contract contract, boolean everyFormat);
    }

    /** Throws {@link IllegalArgumentException} with the cause and its line, if the text is not a JSON Schema. */
    public static Contract compile(String text) {
        return load(Compiler.class, "A contract", "schema-json").compile(text);
    }

    /** Throws {@link IllegalArgumentException} if the validator cannot use this contract. */
    public Validator validator(Settings settings) {
        return load(ValidatorFactory.class, Contracts.VALIDATE.key(), "schema-validator")
                .create(this, settings.get(Contracts.ASSERT_FORMATS));
    }

    private static <T> T load(Class<T> service, String user, String module) {
        return ServiceLoader.load(service, Contract.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new SettingException(user + " needs dev.tidemark:" + module + " on the class path"));
    }
}
