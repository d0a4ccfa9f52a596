package dev.tidemark.testkit.api;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import java.lang.module.ModuleFinder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** The rules of the modules' structure. Each method returns a sentence for each place that breaks its rule. */
final class ArchitectureRules {
    static final String CORE = "schema-core";
    static final int CORE_LINES = 13_000;

    /** Patterns of module names, lowest floor first. A module may use its own floor and those below. */
    private static final List<String> FLOORS = List.of(
            CORE,
            "schema-language",
            "schema-(json|avro|protobuf|parquet|csv|validator|filesystem|s3)",
            "schema-(monitor|table|registry|registry-client|upcast)",
            "(adapter|publisher|schema-store)-.*|schema-(crawler|land|serde)",
            "cli|server",
            "testkit|benchmarks");

    private record Use(MainSource user, MainSource used) {
        @Override
        public String toString() {
            return user.name() + " of " + user.module() + " uses " + used.packageName() + " of " + used.module();
        }
    }

    private final List<MainSource> sources;
    private final Map<String, List<MainSource>> byPackage;
    /** For each file and each other package that it names, the file with any one file of that package. */
    private final List<Use> uses = new ArrayList<>();

    ArchitectureRules(List<MainSource> sources) {
        this.sources = sources;
        this.byPackage = new TreeMap<>(sources.stream().collect(groupingBy(MainSource::packageName)));
        for (MainSource user : sources) {
            user.uses().stream()
                    .map(MainSource::packageOf)
                    .distinct()
                    .filter(name -> byPackage.containsKey(name) && !name.equals(user.packageName()))
                    .forEach(name -> uses.add(new Use(user, filesOf(name).get(0))));
        }
    }

    private List<MainSource> filesOf(String packageName) {
        return byPackage.getOrDefault(packageName, List.of());
    }

    List<String> usesOfInternals() {
        return uses.stream()
                .filter(use -> !use.user.module().equals(use.used.module()))
                .filter(use -> (use.used.packageName() + ".").contains(".internal."))
                .map(Use::toString)
                .toList();
    }

    List<String> usesOfHigherFloors() {
        List<String> faults = new ArrayList<>();
        sources.stream()
                .map(MainSource::module)
                .distinct()
                .filter(module -> floor(module) < 0)
                .forEach(module -> faults.add(module + " has no floor; give it one in ArchitectureRules"));
        uses.stream()
                .filter(use -> floor(use.user.module()) < floor(use.used.module()))
                .forEach(use -> faults.add(use.toString()));
        return faults;
    }

    private static int floor(String module) {
        return IntStream.range(0, FLOORS.size())
                .filter(floor -> module.matches(FLOORS.get(floor)))
                .findFirst()
                .orElse(-1);
    }

    /** Finds at least one circle in each group of packages that need each other. */
    List<String> packageCircles() {
        Map<String, Set<String>> needs = new TreeMap<>();
        uses.forEach(use -> needs.computeIfAbsent(use.user.packageName(), unused -> new TreeSet<>())
                .add(use.used.packageName()));
        List<String> circles = new ArrayList<>();
        Set<String> visited = new HashSet<>();
        needs.keySet().forEach(start -> follow(start, needs, new ArrayList<>(), visited, circles));
        return circles;
    }

    private static void follow(
            String next, Map<String, Set<String>> needs, List<String> way, Set<String> visited, List<String> circles) {
        if (way.contains(next)) {
            circles.add(String.join(" -> ", way.subList(way.indexOf(next), way.size())) + " -> " + next);
        } else if (visited.add(next)) {
            way.add(next);
            needs.getOrDefault(next, Set.of()).forEach(needed -> follow(needed, needs, way, visited, circles));
            way.remove(next);
        }
    }

    List<String> mutualImports() {
        List<String> pairs = new ArrayList<>();
        for (MainSource one : sources) {
            one.uses().stream()
                    .map(MainSource::packageOf)
                    .distinct()
                    .flatMap(name -> filesOf(name).stream())
                    .filter(other -> one.name().compareTo(other.name()) < 0 && one.uses(other) && other.uses(one))
                    .forEach(other -> pairs.add(one.name() + " and " + other.name() + " import each other"));
        }
        return pairs;
    }

    /** Each jar is an automatic module, and Java refuses a package that is in two. */
    List<String> splitPackages() {
        List<String> faults = new ArrayList<>();
        byPackage.forEach((name, files) -> {
            List<String> modules =
                    files.stream().map(MainSource::module).distinct().toList();
            if (modules.size() > 1) {
                faults.add(name + " is in " + modules);
            }
        });
        return faults;
    }

    List<String> oversizedCore() {
        long lines = core().stream().mapToLong(MainSource::lines).sum();
        return lines < CORE_LINES
                ? List.of()
                : List.of(CORE + " has " + lines + " lines, and must stay under " + CORE_LINES);
    }

    /** JSpecify's annotations are allowed, since nothing needs them at run time. */
    List<String> coreUsesBeyondTheJdk() {
        Set<String> allowed = new HashSet<>(Set.of("org.jspecify.annotations"));
        ModuleFinder.ofSystem()
                .findAll()
                .forEach(module -> allowed.addAll(module.descriptor().packages()));
        allowed.addAll(core().stream().map(MainSource::packageName).collect(toSet()));
        return core().stream()
                .flatMap(file -> file.uses().stream()
                        .filter(name -> !allowed.contains(MainSource.packageOf(name)))
                        .map(name -> file.name() + " uses " + name))
                .toList();
    }

    private List<MainSource> core() {
        return sources.stream().filter(file -> file.module().equals(CORE)).toList();
    }
}
