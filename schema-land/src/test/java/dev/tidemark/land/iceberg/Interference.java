package dev.tidemark.land.iceberg;

import dev.tidemark.settings.Settings;
import java.io.Closeable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SupportsNamespaces;

/** A real catalog whose commits a test can precede, lose or leave unanswered. */
final class Interference {
    private Interference() {}

    /** Is given each commit to a table, and runs it or does not. */
    interface Commits {
        void intercept(Runnable commit);
    }

    /** Intercepts the first commit to a table, after its creation. */
    static Catalog once(Settings settings, String table, Commits commits) {
        AtomicBoolean first = new AtomicBoolean(true);
        return of(settings, table, commit -> {
            if (first.getAndSet(false)) {
                commits.intercept(commit);
            } else {
                commit.run();
            }
        });
    }

    static Catalog of(Settings settings, String table, Commits commits) {
        Catalog real = IcebergCatalogs.open(settings);
        return (Catalog) Proxy.newProxyInstance(
                Catalog.class.getClassLoader(),
                new Class<?>[] {Catalog.class, SupportsNamespaces.class, Closeable.class},
                (proxy, method, arguments) -> {
                    Object result = call(real, method, arguments);
                    return result instanceof BaseTable found && found.name().endsWith("." + table)
                            ? new BaseTable(intercepted(found.operations(), commits), found.name())
                            : result;
                });
    }

    /** Returns a catalog that loads each table from whichever is supplied then. */
    static Catalog loading(Catalog real, Supplier<Catalog> source) {
        return (Catalog) Proxy.newProxyInstance(
                Catalog.class.getClassLoader(),
                new Class<?>[] {Catalog.class, Closeable.class},
                (proxy, method, arguments) ->
                        call(method.getName().equals("loadTable") ? source.get() : real, method, arguments));
    }

    private static TableOperations intercepted(TableOperations real, Commits commits) {
        return (TableOperations) Proxy.newProxyInstance(
                TableOperations.class.getClassLoader(),
                new Class<?>[] {TableOperations.class},
                (proxy, method, arguments) -> {
                    if (!method.getName().equals("commit")) {
                        return call(real, method, arguments);
                    }
                    commits.intercept(() -> real.commit((TableMetadata) arguments[0], (TableMetadata) arguments[1]));
                    return null;
                });
    }

    private static Object call(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
