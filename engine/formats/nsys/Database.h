#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace heddle::importing {

/// The rows of one table, in the order in which they are stored. Columns count as they were asked for.
class Rows {
public:
    /// False at the end. Throws FileError.
    bool next();
    /// Zero for NULL.
    std::int64_t number(int column) const;
    /// Nothing unless the value is an integer.
    std::optional<std::int64_t> integer(int column) const;
    /// Valid UTF-8, and empty for NULL.
    std::string text(int column) const;

private:
    friend class Database;

    std::shared_ptr<sqlite3_stmt> m_statement;
    std::string m_file;
    /// The pages of a damaged table can lead to each other, and so give far more rows than the file has room for.
    std::uint64_t m_rowsLeft = 0;
};

/// An SQLite file that is not trusted. It is never written or locked, and nothing that its schema defines is run:
/// no view, trigger, virtual table or generated column. Every member throws FileError.
class Database {
public:
    /// `name` is what messages call it.
    Database(const std::filesystem::path& path, std::string name);

    const std::string& name() const { return m_name; }
    bool has(std::string_view table);
    bool has(std::string_view table, std::string_view column);
    /// A table that is absent has no rows, and a column that is absent is NULL. The first `required` must be there.
    /// The names go into SQL as they are, so they must not come from a file.
    Rows read(std::string_view table, const std::vector<std::string_view>& columns, std::size_t required = 0);
    /// Those that were asked for, and are views or virtual tables.
    const std::set<std::string>& falseTables() const { return m_falseTables; }

private:
    Rows query(const std::string& sql) const;

    std::string m_name;
    std::shared_ptr<sqlite3> m_connection;
    std::uint64_t m_size = 0;
    std::set<std::string, std::less<>> m_tables;
    std::set<std::string, std::less<>> m_otherNames;
    std::set<std::string> m_falseTables;
};

} // namespace heddle::importing
