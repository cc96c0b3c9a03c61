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

std::size_t characterCount(std::string_view utf8) {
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

std::string wrapped(std::string_view text, std::size_t first, std::size_t rest) {
    std::string lines(first, ' ');
    std::size_t column = first;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find(' ', start), text.size());
        const std::string_view word = text.substr(start, end - start);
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

std::string shortened(const std::string& text, std::size_t most) {
    const std::size_t count = characterCount(text);
    if (count <= most) {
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
    const std::size_t tail = most / 3;
    return text.substr(0, placeOf(most - tail - 1)) + "…" + text.substr(placeOf(count - tail));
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
