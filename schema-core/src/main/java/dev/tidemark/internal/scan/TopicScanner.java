package dev.tidemark.internal.scan;

import static java.util.Objects.requireNonNull;

import dev.tidemark.contract.ContractFault;
import dev.tidemark.contract.RecordCheck;
import dev.tidemark.contract.ViolationSum;
import dev.tidemark.counts.PathStats;
import dev.tidemark.counts.PathSum;
import dev.tidemark.counts.RecordObserver;
import dev.tidemark.counts.Rules;
import dev.tidemark.counts.Source;
import dev.tidemark.internal.json.Lexer;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Profiles the records of one topic, given in any order, within the limits. Input is padded as {@link Lexer} requires.
 * Not thread-safe.
 */
public final class TopicScanner {
    /** The counters are ints, so they are emptied after this many values. One more record cannot overflow them. */
    private static final long VALUES_BETWEEN_HARVESTS = 1L << 30;

    /** What was counted, which the receiver owns. */
    public record Counted(PathStats paths, ViolationSum violations) {}

    private final Rules rules;
    private final int maxDepth;
    private final int maxKeyBytes;
    private final @Nullable RecordCheck contract;
    private final @Nullable RecordCheck arrayContract;
    private final boolean keepOut;
    private final boolean detectFormats;
    private PathSum harvested;
    private ViolationSum violations = new ViolationSum();
    private ShapeTree tree;
    private RecordScanner scanner;
    private @Nullable ContractFault keptOutFor;
    private @Nullable RecordObserver observer;
    private String topic = "";
    private int[] located = {};

    /**
     * Creates a scanner.
     *
     * @param contract checks each record; a contract that describes arrays is checked only by {@link #admits}
     * @param keepOut whether a record that breaks the contract goes uncounted
     */
    public TopicScanner(
            Rules rules,
            int maxDepth,
            int maxKeyBytes,
            @Nullable RecordCheck contract,
            boolean keepOut,
            boolean detectFormats) {
        this.rules = rules;
        this.maxDepth = maxDepth;
        this.maxKeyBytes = maxKeyBytes;
        boolean forArrays = contract != null && contract.isForArrays();
        this.contract = forArrays ? null : contract;
        this.arrayContract = forArrays ? contract : null;
        this.keepOut = keepOut;
        this.detectFormats = detectFormats;
        this.harvested = new PathSum(rules);
        this.tree = newTree();
        this.scanner = new RecordScanner(tree, maxDepth, maxKeyBytes);
    }

    private ShapeTree newTree() {
        return new ShapeTree(
                rules,
                contract == null ? null : contract.terms(),
                observer == null ? List.of() : observer.fields(),
                detectFormats);
    }

    /** Shows each record to an observer. Call it before the first. */
    public void showTo(RecordObserver chosen, String name) {
        observer = chosen;
        topic = name;
        located = new int[chosen.fields().size()];
        tree = newTree();
        scanner = new RecordScanner(tree, maxDepth, maxKeyBytes);
    }

    private void show(byte[] bytes, int from, int to, boolean counted) {
        if (observer != null) {
            for (int i = 0; i < located.length; i++) {
                located[i] = tree.locators[i].find(bytes, from, counted);
            }
            if (observer.observe(scanner.tape.source(), topic, bytes, to - from, located) && counted) {
                observer.sample(topic, bytes, from, to, scanner.tape.position());
            }
        }
    }

    /** Sets the position of the next record. */
    public void moveTo(Source source, long offset, long line) {
        // The scanner records only the first occurrence of each kind that it meets. So collect the counts before a
        // record that is out of order, and let the merge pick the earlier position.
        if (scanner.tape.isBeforeASighting(source, offset) || scanner.tape.applied > VALUES_BETWEEN_HARVESTS) {
            harvest();
        }
        scanner.tape.moveTo(source, offset, line);
        keptOutFor = null;
    }

    /** Returns the first fault for which the record at the current position was kept out, if it was. */
    public @Nullable ContractFault keptOutFor() {
        return keptOutFor;
    }

    /**
     * Scans the object at {@code at}, and returns the index after it if it is valid and of a known shape, else a
     * negative number. Nothing is counted until {@link #commit}.
     */
    public int scan(byte[] bytes, int at, long @Nullable [] stops) {
        return scanner.scan(bytes, at, stops);
    }

    /** Counts the record that was just scanned, and returns how many line breaks it held. */
    public int commit(byte[] bytes, int from, int to) {
        boolean sure = contract == null || (contract.goesByStructure() && ContractFastPath.clears(scanner.tape, tree));
        if (!sure && isKeptOut(requireNonNull(contract).check(bytes, from))) {
            show(bytes, from, to, false);
            return Lexer.countNewlines(bytes, from, to);
        }
        int newlines = scanner.commit(bytes, from, to);
        show(bytes, from, to, true);
        return newlines;
    }

    public boolean checksArrays() {
        return arrayContract != null;
    }

    public boolean checksWholeArrays() {
        return arrayContract != null && arrayContract.needsWholeArrays();
    }

    /**
     * Checks a valid value against the contract, if that describes arrays, and returns whether the value's records are
     * to be counted.
     *
     * @param element whether the value is a single element of an array, rather than a whole top-level value
     */
    public boolean admits(byte[] bytes, int at, boolean element) {
        if (arrayContract == null || (element && arrayContract.needsWholeArrays())) {
            return true;
        }
        return !isKeptOut(element ? arrayContract.checkElement(bytes, at) : arrayContract.check(bytes, at));
    }

    /** Counts the record's contract violations, and returns whether the record must be left out of the profile. */
    private boolean isKeptOut(Set<ContractFault> faults) {
        if (faults.isEmpty()) {
            return false;
        }
        violations.addRecord(faults, scanner.tape.position(), keepOut);
        keptOutFor = keepOut ? faults.iterator().next() : null;
        return keepOut;
    }

    /** Counts an object that has been validated. */
    public void learn(byte[] bytes, int at) {
        if (contract != null) {
            int end = scan(bytes, at, null);
            if (end >= 0) {
                commit(bytes, at, end);
                return;
            }
            if (isKeptOut(contract.check(bytes, at))) {
                show(bytes, at, at, false);
                return;
            }
        }
        show(bytes, at, scanner.learn(bytes, at), true);
        if (tree.size() > rules.maxPaths()) {
            harvest();
            tree = newTree();
            tree.adoptMaps(harvested.root());
            scanner = new RecordScanner(tree, maxDepth, maxKeyBytes);
        }
    }

    /** Adds counts that were not made by scanning, and leaves them unchanged. */
    public void add(PathStats counts) {
        harvested.add(counts);
    }

    private void harvest() {
        PathStats stats = tree.harvest(tree.root);
        if (stats != null) {
            harvested.adopt(stats);
        }
        scanner.tape.applied = 0;
    }

    /** Returns the counts of the records since the last {@link #drain}. */
    public Counted snapshot() {
        harvest();
        return new Counted(harvested.root().copy(), violations.copy());
    }

    /** Returns the counts of the records since the last drain, and forgets them but not their shapes. */
    public Counted drain() {
        harvest();
        Counted counted = new Counted(harvested.root(), violations);
        harvested = new PathSum(rules);
        violations = new ViolationSum();
        return counted;
    }
}
