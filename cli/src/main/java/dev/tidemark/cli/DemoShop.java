package dev.tidemark.cli;

import dev.tidemark.json.JsonObject;
import dev.tidemark.note.Note;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** The topics of a made-up shop, and what goes wrong in them. Each time is counted from when the demo starts. */
final class DemoShop {
    /** A week is what the alerts need to know a topic's usual rates. */
    static final Duration PAST = Duration.ofDays(8);

    private static final Duration GIFT_WRAP_IS_ADDED = Duration.ofHours(-130);
    private static final Duration AMOUNTS_TURN_TO_CENTS = Duration.ofHours(-76);
    private static final Duration AMOUNTS_ARE_MENDED = Duration.ofHours(-71);
    private static final Duration STOCK_GETS_A_BIN = Duration.ofHours(-50);
    private static final Duration RISK_SCORE_STOPS = Duration.ofHours(-9);
    private static final Duration SHIPMENTS_STOP = Duration.ofHours(-5);
    private static final Duration CUSTOMER_ID_TURNS_TO_TEXT = Duration.ofHours(-2);
    private static final Duration SEARCHES_BEGIN = Duration.ofMinutes(-10);
    private static final Duration QUERY_IS_RENAMED = Duration.ofSeconds(10);

    /** The times at which a schema changes. */
    static final List<Duration> RELEASES =
            List.of(GIFT_WRAP_IS_ADDED, STOCK_GETS_A_BIN, RISK_SCORE_STOPS, CUSTOMER_ID_TURNS_TO_TEXT, SEARCHES_BEGIN);

    private static final Duration NEVER = Duration.ofDays(100_000);
    private static final List<String> PRODUCTS = List.of("kettle", "teapot", "mug", "grinder", "scale", "filter");

    /**
     * One topic.
     *
     * @param gap the mean time between two of its records
     * @param fields adds to a record what comes after its time and its producer
     */
    record Topic(
            String name,
            Note note,
            List<String> producers,
            Duration from,
            Duration until,
            Duration gap,
            Consumer<Event> fields) {}

    /** A record that is being made. */
    record Event(JsonObject json, long number, String producer, Duration time, Random random) {
        boolean isAfter(Duration moment) {
            return time.compareTo(moment) >= 0;
        }

        String oneOf(List<String> choices) {
            return choices.get(random.nextInt(choices.size()));
        }

        long cents() {
            return Math.round(2400 * Math.exp(0.5 * random.nextGaussian()));
        }
    }

    private DemoShop() {}

    static List<Topic> topics() {
        Duration first = PAST.negated();
        return List.of(
                new Topic(
                        "orders",
                        note("One record for each order that is placed.", "checkout"),
                        List.of("web", "ios", "android"),
                        first,
                        NEVER,
                        Duration.ofSeconds(45),
                        DemoShop::order),
                new Topic(
                        "payments",
                        note("Each attempt to take the money for an order.", "billing"),
                        List.of("gateway", "terminal"),
                        first,
                        NEVER,
                        Duration.ofSeconds(60),
                        DemoShop::payment),
                new Topic(
                        "shipments",
                        note("A parcel has left a warehouse.", "logistics"),
                        List.of("warehouse-east", "warehouse-west"),
                        first,
                        SHIPMENTS_STOP,
                        Duration.ofSeconds(90),
                        DemoShop::shipment),
                new Topic(
                        "stock",
                        note("How much of a product is left.", "logistics"),
                        List.of("inventory"),
                        first,
                        NEVER,
                        Duration.ofSeconds(120),
                        DemoShop::stock),
                new Topic(
                        "searches",
                        note("What is typed into the search box.", "discovery"),
                        List.of("web", "ios"),
                        SEARCHES_BEGIN,
                        NEVER,
                        Duration.ofMillis(60),
                        DemoShop::search));
    }

    private static Note note(String description, String team) {
        return new Note(description, List.of(team), List.of());
    }

    private static void order(Event event) {
        Random random = event.random();
        int id = random.nextInt(10_000, 90_000);
        boolean asText = event.producer().equals("ios") && event.isAfter(CUSTOMER_ID_TURNS_TO_TEXT);
        JsonObject customer = new JsonObject()
                .put("id", asText ? "c-" + id : id)
                .text("country", event.oneOf(List.of("DE", "FR", "GB", "NL", "US")));
        List<JsonObject> items = new ArrayList<>();
        long total = 0;
        do {
            long price = event.cents();
            int quantity = random.nextInt(1, 4);
            total += price * quantity;
            items.add(new JsonObject()
                    .text("product", event.oneOf(PRODUCTS))
                    .number("quantity", quantity)
                    .put("price", price / 100.0));
        } while (random.nextInt(3) == 0);
        event.json()
                .number("order", 100_000 + event.number())
                .put("customer", customer)
                .put("items", items)
                .put("total", total / 100.0);
        if (random.nextInt(5) == 0) {
            event.json().text("coupon", event.oneOf(List.of("WELCOME", "SPRING")));
        }
        if (event.producer().equals("web") && event.isAfter(GIFT_WRAP_IS_ADDED)) {
            event.json().put("gift_wrap", random.nextInt(8) == 0);
        }
    }

    private static void payment(Event event) {
        boolean inCents = event.producer().equals("terminal")
                && event.isAfter(AMOUNTS_TURN_TO_CENTS)
                && !event.isAfter(AMOUNTS_ARE_MENDED);
        event.json()
                .number("payment", 500_000 + event.number())
                .put("amount", event.cents() / (inCents ? 1.0 : 100.0))
                .text("currency", event.oneOf(List.of("EUR", "EUR", "GBP", "USD")))
                .text("status", event.random().nextInt(12) == 0 ? "declined" : "captured");
        if (!(event.producer().equals("gateway") && event.isAfter(RISK_SCORE_STOPS))) {
            event.json().number("risk_score", event.random().nextInt(1, 100));
        }
    }

    private static void shipment(Event event) {
        event.json()
                .number("parcel", 700_000 + event.number())
                .text("service", event.oneOf(List.of("standard", "standard", "express")))
                .number("grams", event.random().nextInt(200, 4000));
    }

    private static void stock(Event event) {
        event.json()
                .text("product", event.oneOf(PRODUCTS))
                .number("left", event.random().nextInt(1, 500));
        if (event.isAfter(STOCK_GETS_A_BIN)) {
            event.json().number("bin", event.random().nextInt(100, 900));
        }
    }

    private static void search(Event event) {
        boolean renamed = event.producer().equals("web") && event.isAfter(QUERY_IS_RENAMED);
        event.json()
                .text(renamed ? "search_query" : "query", event.oneOf(PRODUCTS))
                .number("results", event.random().nextInt(1, 60));
    }
}
