package dev.tidemark.land.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.table.TableDialect;
import java.util.Locale;
import java.util.Optional;

/** Iceberg keeps a name's spelling, but most engines that read it ignore case. */
final class IcebergDialect implements TableDialect {
    static final IcebergDialect INSTANCE = new IcebergDialect();

    private IcebergDialect() {}

    @Override
    public String nameOf(String key) {
        return key;
    }

    @Override
    public String identityOf(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    @Override
    public Optional<String> objection(String name, boolean nested) {
        if (name.isEmpty()) {
            return Optional.of("a column needs a name");
        }
        return UTF_8.newEncoder().canEncode(name) && name.indexOf(0) < 0
                ? Optional.empty()
                : Optional.of("its name is not valid text");
    }

    @Override
    public boolean hasTimestampNtz() {
        return true;
    }
}
