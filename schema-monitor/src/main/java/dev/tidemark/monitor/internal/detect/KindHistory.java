package dev.tidemark.monitor.internal.detect;

import dev.tidemark.counts.PathStats;
import dev.tidemark.monitor.internal.pack.PackedValues;
import dev.tidemark.schema.Kind;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The kinds of value that a producer sends at a path. All numbers are one kind here, and so are structs and maps. */
final class KindHistory {
    static final List<String> NAMES = List.of("null", "boolean", "number", "string", "array", "object");
    private static final int LEARNED_FROM = 20;
    private static final double USUAL_SHARE = 0.05;

    /** Shares are rounded, so that the only kind has exactly 1. */
    private static final double PRECISION = 1e9;

    /** How often each kind has come lately. */
    final long[] recent = new long[NAMES.size()];

    RateJump strangers = new RateJump();

    /** A bit for each usual kind. None is set while they are being learned. */
    private int usual;

    static int indexOf(Kind kind) {
        return switch (kind) {
            case NULL -> 0;
            case BOOLEAN -> 1;
            case BYTE, SHORT, INTEGER, LONG, DECIMAL, FLOAT, DOUBLE -> 2;
            case TIME, DATE, TIMESTAMP_NTZ, TIMESTAMP, UUID, BINARY, STRING -> 3;
            case ARRAY -> 4;
            case STRUCT, MAP -> 5;
        };
    }

    /** Counts a window's kinds, and returns how many of its values are of an unusual one. */
    long count(PathStats stats) {
        long strange = 0;
        for (Kind kind : stats.kinds()) {
            recent[indexOf(kind)] += stats.count(kind);
            strange += isStrange(kind) ? stats.count(kind) : 0;
        }
        if (usual == 0 || (!strangers.isSuspect() && strangers.usual().rate() > USUAL_SHARE)) {
            learn(0);
            return 0;
        }
        return strange;
    }

    boolean isStrange(Kind kind) {
        return usual != 0 && kind != Kind.NULL && !isUsual(indexOf(kind));
    }

    private boolean isUsual(int index) {
        return (usual & 1 << index) != 0;
    }

    /**
     * Returns each kind's share of the recent values. During an incident its own rate counts, since the thousands of
     * values before it would hide that a slow producer now sends nothing else.
     */
    Map<String, Double> shares(RateJump nulls) {
        double all = (double) Arrays.stream(recent).sum();
        double others = all - (double) recent[0];
        double strange = (double) IntStream.range(1, recent.length)
                .filter(i -> !isUsual(i))
                .mapToLong(i -> recent[i])
                .sum();
        double ofNull = others == 0 ? 1 : nulls.rateInIncidentOr((double) recent[0] / all);
        double ofStrange =
                strange == 0 || strange == others ? strange / others : strangers.rateInIncidentOr(strange / others);
        Map<String, Double> shares = new LinkedHashMap<>();
        for (int i = 0; i < recent.length; i++) {
            double ofOthers =
                    (double) recent[i] * (isUsual(i) ? (1 - ofStrange) / (others - strange) : ofStrange / strange);
            double share = i == 0 ? ofNull : recent[i] == 0 ? 0 : (1 - ofNull) * ofOthers;
            if (share > 0) {
                shares.put(NAMES.get(i), Math.round(share * PRECISION) / PRECISION);
            }
        }
        return shares;
    }

    /** Takes the kinds of the recent values for usual, beside those whose bits are given. */
    private void learn(int kept) {
        long values = Arrays.stream(recent).skip(1).sum();
        usual = kept;
        for (int i = 1; i < recent.length && values >= LEARNED_FROM; i++) {
            usual |= (double) recent[i] >= USUAL_SHARE * (double) values ? 1 << i : 0;
        }
        strangers = new RateJump();
    }

    void accept(Kind kind) {
        learn(usual | 1 << indexOf(kind));
    }

    boolean agrees(KindHistory other) {
        return usual == other.usual && !strangers.isHigh();
    }

    static String nameOf(Kind kind) {
        return NAMES.get(indexOf(kind));
    }

    String usualNames() {
        return IntStream.range(0, NAMES.size())
                .filter(this::isUsual)
                .mapToObj(NAMES::get)
                .collect(Collectors.joining(" or "));
    }

    void write(PackedValues out) {
        strangers.write(out.put(usual).put(recent));
    }

    void read(PackedValues in) {
        usual = in.nextInt();
        Arrays.setAll(recent, unused -> in.next());
        strangers.read(in);
    }
}
