#include "engine/formats/nsys/Database.h"

#include "engine/base/Error.h"
#include "engine/base/Limits.h"
#include "engine/formats/Text.h"

#include <new>
#include <sqlite3.h>

namespace heddle::importing {

namespace {

FileError damagedDatabase(const std::string& file, std::string_view cause) {
    return {file, fmt::format("the SQLite database is damaged or cut short ({}); copy or export it again", cause)};
}

[[noreturn]] void throwLastError(sqlite3* connection, const std::string& file) {
    const int code = sqlite3_errcode(connection);
    if (code == SQLITE_NOMEM) {
        throw std::bad_alloc();
    }
    // The longer message can quote the file's schema.
    const std::string cause = sqlite3_errstr(code);
    if (code == SQLITE_CANTOPEN || code == SQLITE_IOERR) {
        throw FileError(file, cause);
    }
    throw damagedDatabase(file, cause);
}

std::string immutableUriOf(const std::filesystem::path& path) {
    std::string uri = "file://";
    for (const char c : std::filesystem::absolute(path).string()) {
        uri += c == '/' ? "/" : fmt::format("%{:02x}", static_cast<unsigned char>(c));
    }
    return uri + "?immutable=1";
}

} // namespace

bool Rows::next() {
    const int status = m_statement ? sqlite3_step(m_statement.get()) : SQLITE_DONE;
    if (status == SQLITE_DONE) {
        m_statement.reset();
        return false;
    }
    if (status != SQLITE_ROW) {
        throwLastError(sqlite3_db_handle(m_statement.get()), m_file);
    }
    if (m_rowsLeft-- == 0) {
        limits::requireEntries(sqlite3_stmt_status(m_statement.get(), SQLITE_STMTSTATUS_FULLSCAN_STEP, 0) + 1ULL);
        throw damagedDatabase(m_file, "a table has more rows than the file can hold");
    }
    return true;
}

std::int64_t Rows::number(int column) const {
    return sqlite3_column_int64(m_statement.get(), column);
}

std::optional<std::int64_t> Rows::integer(int column) const {
    sqlite3_value* value = sqlite3_column_value(m_statement.get(), column);
    if (sqlite3_value_type(value) != SQLITE_INTEGER) {
        return std::nullopt;
    }
    return sqlite3_value_int64(value);
}

std::string Rows::text(int column) const {
    const unsigned char* bytes = sqlite3_column_text(m_statement.get(), column);
    std::string result = bytes != nullptr ? reinterpret_cast<const char*>(bytes) : "";
    mendUtf8(result);
    return result;
}

Database::Database(const std::filesystem::path& path, std::string name) : m_name(std::move(name)) {
    std::error_code error;
    m_size = std::filesystem::file_size(path, error);
    if (error) {
        throw FileError(m_name, error.message());
    }
    limits::requireInputBytes(m_size);
    sqlite3* connection = nullptr;
    const int status = sqlite3_open_v2(immutableUriOf(path).c_str(), &connection,
                                       SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
    m_connection.reset(connection, sqlite3_close_v2);
    if (status != SQLITE_OK) {
        throwLastError(connection, m_name);
    }
    sqlite3_db_config(connection, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
    for (const int feature :
         {SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_TRIGGER}) {
        sqlite3_db_config(connection, feature, 0, nullptr);
    }
    sqlite3_drop_modules(connection, nullptr);
    query("PRAGMA cell_size_check = ON").next();
    // SQLite would read the missing end of a page as zeros.
    if (Rows page = query("PRAGMA page_size"); page.next() && page.number(0) > 0 && m_size % page.number(0) != 0) {
        throw damagedDatabase(m_name, "its last page is incomplete");
    }
    for (Rows rows = query("SELECT name, type = 'table' AND rootpage > 0 FROM sqlite_master"); rows.next();) {
        (rows.number(1) != 0 ? m_tables : m_otherNames).insert(rows.text(0));
    }
}

Rows Database::query(const std::string& sql) const {
    sqlite3_stmt* statement = nullptr;
    if (sqlite3_prepare_v2(m_connection.get(), sql.c_str(), -1, &statement, nullptr) != SQLITE_OK) {
        throwLastError(m_connection.get(), m_name);
    }
    constexpr std::uint64_t minRowBytes = 4;
    Rows rows;
    rows.m_statement.reset(statement, sqlite3_finalize);
    rows.m_file = m_name;
    rows.m_rowsLeft = std::min(m_size / minRowBytes, limits::entries);
    return rows;
}

bool Database::has(std::string_view table) {
    const bool isTable = m_tables.contains(table);
    if (!isTable && m_otherNames.contains(table)) {
        m_falseTables.emplace(table);
    }
    return isTable;
}

bool Database::has(std::string_view table, std::string_view column) {
    // Unlike table_xinfo, this leaves generated columns out.
    for (Rows rows = has(table) ? query(fmt::format("PRAGMA table_info({})", table)) : Rows(); rows.next();) {
        if (rows.text(1) == column) {
            return true;
        }
    }
    return false;
}

Rows Database::read(std::string_view table, const std::vector<std::string_view>& columns, std::size_t required) {
    if (!has(table)) {
        return {};
    }
    std::string list;
    for (std::size_t place = 0; place < columns.size(); ++place) {
        const bool isThere = has(table, columns[place]);
        if (!isThere && place < required) {
            throw FileError(m_name, fmt::format("the table {} has no column \"{}\", which Nsight Systems writes; "
                                                "export the report again",
                                                table, columns[place]));
        }
        list += place == 0 ? "" : ", ";
        list += isThere ? fmt::format("[{}]", columns[place]) : "NULL";
    }
    return query(fmt::format("SELECT {} FROM {} NOT INDEXED", list, table));
}

} // namespace heddle::importing
