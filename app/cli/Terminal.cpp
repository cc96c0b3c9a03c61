#include "app/cli/Terminal.h"

#include "engine/base/Error.h"

#include <algorithm>
#include <cstdio>

namespace heddle::cli {
namespace {

bool writeLines(std::FILE* stream, std::string_view text) {
    std::string lines(text);
    std::ranges::replace_if(
        lines, [](unsigned char byte) { return (byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7f; }, '?');
    if (!lines.ends_with('\n')) {
        lines += '\n';
    }
    return std::fputs(lines.c_str(), stream) >= 0 && std::fflush(stream) == 0;
}

std::size_t characterCount(const std::string& utf8) {
    return std::ranges::count_if(utf8, [](unsigned char byte) { return (byte & 0xc0U) != 0x80; });
}

} // namespace

void printResult(std::string_view text) {
    if (!writeLines(stdout, text)) {
        throw FileError("standard output", "cannot be written");
    }
}

void printMessage(std::string_view text) {
    writeLines(stderr, text);
}

std::string Table::text() const {
    std::vector<std::size_t> widths(m_alignment.size());
    for (const auto& row : m_rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths.at(column) = std::max(widths.at(column), characterCount(row[column]));
        }
    }
    std::string text;
    for (const auto& row : m_rows) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string padding(widths[column] - characterCount(row[column]), ' ');
            line += "  ";
            line += m_alignment[column] == 'r' ? padding + row[column] : row[column] + padding;
        }
        text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
}

} // namespace heddle::cli
