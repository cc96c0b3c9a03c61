#include "app/cli/Terminal.h"

#include "engine/base/OutputFile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <ranges>

namespace heddle::cli {
namespace {

bool areResultsDiverted = false;

std::size_t characterCount(std::string_view utf8) {
    return std::ranges::count_if(utf8, [](unsigned char byte) { return (byte & 0xc0U) != 0x80; });
}

} // namespace

std::string printableLines(std::string_view text) {
    std::string lines;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find_first_of("\n\t", start), text.size());
        lines.append(oneLine(text.substr(start, end - start))).append(text.substr(end, 1));
    }
    return lines.ends_with('\n') ? lines : lines + '\n';
}

void printResult(std::string_view text) {
    if (areResultsDiverted) {
        printMessage(text);
    } else {
        writeOutput("-", printableLines(text));
    }
}

void printMessage(std::string_view text) {
    std::fputs(printableLines(text).c_str(), stderr);
}

void divertResults() {
    areResultsDiverted = true;
}

std::string wrapped(std::string_view paragraph, std::size_t first, std::size_t rest) {
    const std::string text = oneLine(paragraph);
    std::string lines(first, ' ');
    std::size_t column = first;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find(' ', start), text.size());
        const std::string_view word = std::string_view(text).substr(start, end - start);
        if (start != 0 && column + 1 + characterCount(word) > terminalColumns) {
            lines += '\n' + std::string(rest, ' ');
            column = rest;
        } else if (start != 0) {
            lines += ' ';
            ++column;
        }
        lines += word;
        column += characterCount(word);
    }
    return lines + '\n';
}

std::string shortened(const std::string& text, std::size_t maximum) {
    const std::size_t count = characterCount(text);
    if (count <= maximum) {
        return text;
    }
    const auto placeOf = [&](std::size_t character) {
        std::size_t place = 0;
        for (std::size_t seen = 0; place < text.size(); ++place) {
            seen += characterCount({&text[place], 1});
            if (seen > character) {
                break;
            }
        }
        return place;
    };
    const std::size_t tail = maximum / 3;
    return text.substr(0, placeOf(maximum - tail - 1)) + "…" + text.substr(placeOf(count - tail));
}

void Table::add(std::vector<std::string> row) {
    std::ranges::transform(row, row.begin(), oneLine);
    m_rows.push_back(std::move(row));
}

std::vector<std::size_t> Table::widths() const {
    std::vector<std::size_t> widths(m_alignment.size());
    for (const auto& row : m_rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths.at(column) = std::max(widths.at(column), characterCount(row[column]));
        }
    }
    return widths;
}

void Table::fit() {
    constexpr std::size_t narrowest = 12;
    std::vector<std::size_t> room = widths();
    const auto textWidth = [&](std::size_t column) { return m_alignment[column] == 'l' ? room[column] : 0; };
    for (std::size_t line = std::reduce(room.begin(), room.end(), 2 * room.size()); line > terminalColumns; --line) {
        const std::size_t widest = std::ranges::max(std::views::iota(std::size_t{0}, room.size()), {}, textWidth);
        room[widest] -= textWidth(widest) > narrowest ? 1 : 0;
    }
    for (auto& row : m_rows) {
        std::ranges::transform(row, room, row.begin(), shortened);
    }
}

std::string Table::text() const {
    const std::vector<std::size_t> room = widths();
    std::string text;
    for (const auto& row : m_rows) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string padding(room[column] - characterCount(row[column]), ' ');
            line += "  ";
            line += m_alignment[column] == 'r' ? padding + row[column] : row[column] + padding;
        }
        text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
}

std::string textOf(const ReportTable& table, std::size_t maxRows) {
    if (table.rows.empty()) {
        return "";
    }
    std::string alignment;
    std::vector<std::vector<std::string>> lines(1 + std::min(table.rows.size(), maxRows));
    for (const std::size_t column : table.shownColumns()) {
        alignment += table.isNumeric(column) ? 'r' : 'l';
        for (std::size_t line = 0; line < lines.size(); ++line) {
            lines[line].push_back(line == 0 ? table.columns[column].title : table.rows[line - 1].cells[column].text());
        }
    }
    Table aligned(alignment);
    for (std::vector<std::string>& line : lines) {
        aligned.add(std::move(line));
    }
    aligned.fit();
    return (table.summary.empty() ? "" : wrapped(table.summary, 2, 2)) + aligned.text() +
           (table.rows.size() > maxRows
                ? fmt::format("  … and {} more, which --json lists\n", table.rows.size() - maxRows)
                : "");
}

} // namespace heddle::cli
