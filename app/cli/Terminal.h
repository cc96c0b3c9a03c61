#pragma once

#include <string>
#include <vector>

namespace heddle::cli {

/// Results go to standard output and messages to standard error, each ended by a newline. Control characters are
/// replaced, so that text from a file cannot command the terminal.
void printResult(std::string_view text);
void printMessage(std::string_view text);

/// What reports are laid out for.
inline constexpr std::size_t terminalColumns = 100;

/// Broken at spaces. The first line is indented by `first` and the others by `rest`, and each ends in a newline.
std::string wrapped(std::string_view text, std::size_t first, std::size_t rest);
/// At most so many characters, with an ellipsis in the middle.
std::string shortened(const std::string& text, std::size_t most);

/// Rows in aligned columns.
class Table {
public:
    /// One letter for each column: 'l' or 'r'.
    explicit Table(std::string alignment) : m_alignment(std::move(alignment)) {}

    void add(std::vector<std::string> row) { m_rows.push_back(std::move(row)); }
    /// Each line is indented and ends in a newline.
    std::string text() const;

private:
    std::string m_alignment;
    std::vector<std::vector<std::string>> m_rows;
};

} // namespace heddle::cli
