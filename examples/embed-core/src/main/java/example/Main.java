package example;

import dev.tidemark.profile.Profiler;
import dev.tidemark.schema.Schema;

/** Learns the schemas of two records, merges them, and prints the result and what the second has changed. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        Schema before = new Profiler().add("{\"id\":7}").schema();
        Schema batch = new Profiler().add("{\"id\":\"p-8\",\"ok\":true}").schema();
        Schema after = before.merge(batch);
        System.out.print(after.toTree());
        System.out.print(before.diff(after));
    }
}
