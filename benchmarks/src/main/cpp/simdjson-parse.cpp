// Parses a file of JSON records with simdjson's DOM parser, on one thread.
//   simdjson-parse FILE        loads it, and prints the best MB/s of many passes, and the batch size that gave it
//   simdjson-parse FILE BATCH  maps it, and parses it once
#include <fcntl.h>
#include <simdjson.h>
#include <sys/mman.h>
#include <unistd.h>

#include <chrono>
#include <iostream>
#include <string>

static bool parse(simdjson::dom::parser& parser, const char* records, size_t size, size_t batch) {
    bool parsed = true;
    for (auto record : parser.parse_many(records, size, batch)) {
        parsed &= !record.error();
    }
    return parsed;
}

static bool parse_mapped(simdjson::dom::parser& parser, const char* path, size_t batch) {
    int file = open(path, O_RDONLY);
    size_t size = lseek(file, 0, SEEK_END);
    // simdjson reads past the end, so the file is mapped over a region that is a little larger.
    void* region = mmap(nullptr, size + simdjson::SIMDJSON_PADDING, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return mmap(region, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, file, 0) == region
        && parse(parser, static_cast<const char*>(region), size, batch);
}

int main(int count, char** arguments) {
    simdjson::dom::parser parser;
#ifdef SIMDJSON_THREADS_ENABLED
    parser.threaded = false;
#endif
    if (count > 2) {
        return parse_mapped(parser, arguments[1], std::stoul(arguments[2])) ? 0 : 1;
    }
    simdjson::padded_string records = simdjson::padded_string::load(arguments[1]);
    double best = 0;
    size_t best_batch = 0;
    // Its speed depends on how much it indexes at a time, and a batch must hold the largest record.
    for (size_t batch : {1 << 16, 1 << 17, 1 << 20, 1 << 23}) {
        for (int pass = 0; pass < 15; pass++) {
            auto start = std::chrono::steady_clock::now();
            bool parsed = parse(parser, records.data(), records.size(), batch);
            std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
            if (parsed && records.size() / time.count() > best) {
                best = records.size() / time.count();
                best_batch = batch;
            }
        }
    }
    std::cout << best << ' ' << best_batch << '\n';
    return best > 0 ? 0 : 1;
}
