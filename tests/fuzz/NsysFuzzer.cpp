#include "engine/base/Files.h"
#include "tests/fuzz/Exercise.h"
#include "tests/fuzz/Input.h"
#include "tests/fuzz/Mutate.h"

#include <fmt/format.h>
#include <memory>
#include <random>
#include <sqlite3.h>

namespace heddle::fuzz {
namespace {

/// Runs the statement, and gives the first column of any one of its rows.
std::string anyResultOf(sqlite3* database, const std::string& sql, std::minstd_rand& random) {
    std::vector<std::string> results;
    const auto keep = [](void* list, int /*columns*/, char** values, char** /*names*/) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(values[0] != nullptr ? values[0] : "");
        return 0;
    };
    sqlite3_exec(database, sql.c_str(), keep, &results, nullptr);
    return results.empty() ? "" : results[random() % results.size()];
}

/// Changes values, or drops or repeats a row. A change of raw bytes seldom leaves a row whole.
std::string withRowsChanged(std::string_view bytes, std::minstd_rand& random) {
    const std::filesystem::path file = fileOf(bytes, "changed");
    sqlite3* opened = nullptr;
    sqlite3_open(file.c_str(), &opened);
    const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database(opened, sqlite3_close);
    const auto any = [&](const std::string& sql) { return anyResultOf(database.get(), sql, random); };
    any("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
    const std::string table = any("SELECT name FROM sqlite_master WHERE type = 'table'");
    const std::string column = any(fmt::format("SELECT name FROM pragma_table_info('{}')", table));
    const std::string row = any(fmt::format("SELECT rowid FROM [{}] LIMIT 1000", table));
    const auto bit = random() % 64;
    const std::array<std::string, 8> values{"NULL",
                                            "0",
                                            "'text'",
                                            fmt::format("1 << {}", bit),
                                            fmt::format("-1 << {}", bit),
                                            fmt::format("[{}] + (1 << {})", column, bit),
                                            fmt::format("[{}] - {}", column, bit),
                                            any(fmt::format("SELECT quote([{}]) FROM [{}] LIMIT 1000", column, table))};
    const auto how = random() % 8;
    any(how == 0   ? fmt::format("DELETE FROM [{}] WHERE rowid = {}", table, row)
        : how == 1 ? fmt::format("INSERT INTO [{0}] SELECT * FROM [{0}] WHERE rowid = {1}", table, row)
                   : fmt::format("UPDATE [{}] SET [{}] = {} WHERE rowid {} {}", table, column,
                                 values.at(random() % values.size()), how == 2 ? ">=" : "=", row));
    return readExactly(file);
}

} // namespace
} // namespace heddle::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t maximum,
                                               unsigned seed) {
    std::minstd_rand random(seed);
    if (random() % 4 == 0) {
        LLVMFuzzerMutate(data, size, size);
        return size;
    }
    char* const bytes = reinterpret_cast<char*>(data);
    return heddle::fuzz::withRowsChanged({bytes, size}, random).copy(bytes, maximum);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    // Anything else could pass for a report, which would start nsys.
    if (const std::string_view bytes(data, size); bytes.starts_with("SQLite format 3")) {
        heddle::fuzz::exerciseWith(bytes, "tests/data/corpus/dumps/pdl.verbose.dot");
    }
    return 0;
}
