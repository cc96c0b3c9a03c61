#pragma once

#include "engine/analysis/report/ReportTable.h"
#include "engine/base/OneLine.h"

#include <string>
#include <vector>

namespace heddle::cli {

/// Results go to standard output and messages to standard error, each ended by a newline. Control characters are
/// replaced, so that text from a file cannot command the terminal.
void printResult(std::string_view text);
void printMessage(std::string_view text);
/// The text as those two print it.
std::string printableLines(std::string_view text);
/// From now on results go to standard error, since an output has taken standard output.
void divertResults();

/// What reports are laid out for.
inline constexpr std::size_t terminalColumns = 100;

/// Broken at spaces, and nowhere else. The first line is indented by `first` and the others by `rest`, and each ends in
/// a newline.
std::string wrapped(std::string_view paragraph, std::size_t first, std::size_t rest);
/// At most so many characters, with an ellipsis in the middle.
std::string shortened(const std::string& text, std::size_t maximum);

/// Rows in aligned columns. Each takes one line, whatever its cells hold.
class Table {
public:
    /// One letter for each column: 'l' or 'r'.
    explicit Table(std::string alignment) : m_alignment(std::move(alignment)) {}

    void add(std::vector<std::string> row);
    /// Each line is indented and ends in a newline.
    std::string text() const;
    /// Shortens the cells of the widest columns that are aligned to the left, until the rows fit the terminal.
    void fit();

private:
    std::vector<std::size_t> widths() const;

    std::string m_alignment;
    std::vector<std::vector<std::string>> m_rows;
};

/// The summary, the headings and the first rows. Empty if there are no rows.
std::string textOf(const ReportTable& table, std::size_t maxRows);

} // namespace heddle::cli
