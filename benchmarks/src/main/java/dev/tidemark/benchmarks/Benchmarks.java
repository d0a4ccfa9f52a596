package dev.tidemark.benchmarks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Measures speed and memory, and prints each part's figures as Markdown tables. */
public final class Benchmarks {
    private static final String ONLY = "--only=";

    private interface Part {
        void run(List<String> inputs) throws Exception;
    }

    private Benchmarks() {}

    public static void main(String[] args) throws Exception {
        Map<String, Part> parts = new LinkedHashMap<>();
        parts.put("scan", ScanTable::run);
        parts.put("process", ProcessTable::run);
        parts.put("files", FilesTable::run);
        parts.put("s3", unused -> S3Table.run());
        parts.put("parquet", unused -> ParquetTable.run());
        parts.put("csv", unused -> CsvTable.run());
        parts.put("kafka", KafkaTable::run);
        parts.put("folder", FolderTable::run);
        parts.put("iceberg", IcebergTable::run);
        parts.put("contracts", ContractTable::run);
        parts.put("alerts", AlertTable::speed);
        parts.put("producers", unused -> AlertTable.heap());
        parts.put("merge", MergeTable::run);
        parts.put("growth", unused -> GrowthTable.run());
        parts.put("store", unused -> StoreTable.run());
        parts.put("page", unused -> HomePageTable.run());
        parts.put("start", unused -> StartTable.run());

        List<String> inputs = new ArrayList<>(List.of(args));
        if (!inputs.isEmpty() && inputs.get(0).startsWith(ONLY)) {
            List<String> chosen =
                    List.of(inputs.remove(0).substring(ONLY.length()).split(",", -1));
            if (!parts.keySet().containsAll(chosen)) {
                throw new IllegalArgumentException("Unknown part in " + chosen + "; available: " + parts.keySet());
            }
            parts.keySet().retainAll(chosen);
        }
        if (inputs.stream().noneMatch(Inputs::isGenerated)) {
            inputs.addAll(Inputs.GENERATED);
        }
        for (Part part : parts.values()) {
            part.run(inputs);
        }
    }
}
