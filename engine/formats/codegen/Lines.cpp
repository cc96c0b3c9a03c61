#include "engine/formats/codegen/Lines.h"

#include "engine/base/OneLine.h"

#include <algorithm>
#include <ranges>

namespace heddle::exporting {
namespace {

constexpr std::size_t indentWidth = 4;

/// Cut after each comma, opening bracket and assignment at which the language allows a line to end.
std::vector<std::string_view> piecesOf(std::string_view statement, Language language) {
    std::vector<std::string_view> pieces;
    std::size_t start = 0;
    int depth = 0;
    bool isQuoted = false;
    for (std::size_t at = 0; at < statement.size(); ++at) {
        const std::string_view rest = statement.substr(at);
        if (isQuoted || rest.starts_with('"')) {
            isQuoted = isQuoted != rest.starts_with('"');
            at += rest.starts_with('\\') ? 1 : 0;
            continue;
        }
        const bool opensCall = rest.starts_with('(') && depth == 0 && at > 0 && isWordCharacter(statement[at - 1]);
        depth += rest.starts_with('(') ? 1 : rest.starts_with(')') ? -1 : 0;
        const bool separates = rest.starts_with(", ") || rest.starts_with("= ") || rest.starts_with("| ");
        if ((opensCall && !rest.starts_with("()")) || (separates && (depth > 0 || language == Language::Cpp))) {
            const std::size_t end = at + (separates ? 2 : 1);
            pieces.push_back(statement.substr(start, end - start));
            start = end;
        }
    }
    pieces.push_back(statement.substr(start));
    return pieces;
}

std::string_view withoutLastSpace(std::string_view line) {
    return line.substr(0, line.find_last_not_of(' ') + 1);
}

} // namespace

Lines Lines::forListing(Language language, std::size_t columns) {
    Lines lines(language);
    lines.m_columns = columns;
    lines.m_isListing = true;
    return lines;
}

std::size_t Lines::margin() const {
    return m_depth * (m_isListing ? indentWidth / 2 : indentWidth);
}

std::size_t Lines::room() const {
    return m_columns - std::min(margin(), m_columns / 2);
}

void Lines::addLine(std::string_view line) {
    m_text.append(line.empty() ? 0 : margin(), ' ').append(m_isListing ? oneLine(line) : std::string(line));
    m_text.push_back('\n');
    ++m_count;
}

void Lines::add(std::string_view text) {
    for (std::size_t start = 0; start <= text.size();) {
        const std::string_view line = text.substr(start, text.find('\n', start) - start);
        addLine(line);
        start += line.size() + 1;
    }
}

void Lines::addCall(std::string_view opening, const Texts& arguments, std::string_view closing) {
    const std::string whole = fmt::format("{}({}){}", opening, fmt::join(arguments, ", "), closing);
    if (m_language == Language::Python && !m_isListing && whole.size() > room() && !arguments.empty()) {
        add(fmt::format("{}(\n    {},\n){}", opening, fmt::join(arguments, ",\n    "), closing));
    } else {
        addBroken(whole);
    }
}

void Lines::addBroken(std::string_view statement) {
    const std::size_t comment = m_isListing ? std::string_view::npos : statement.find("; // ");
    const std::string_view code = statement.substr(0, comment);
    std::string line;
    for (const std::string_view piece : piecesOf(code, m_language)) {
        if (!line.empty() && line.size() + withoutLastSpace(piece).size() > room()) {
            addLine(withoutLastSpace(line));
            line.assign(indentWidth, ' ');
        }
        line += piece;
    }
    addLine(line.append(statement.substr(code.size())));
}

void Lines::addStatement(std::string_view statement) {
    const auto nameEnd =
        static_cast<std::size_t>(std::ranges::find_if_not(statement, isWordCharacter) - statement.begin());
    if (statement.starts_with(commentMark())) {
        addComment(statement.substr(commentMark().size()));
    } else if (!m_isListing && statement.starts_with("cuda") && statement.substr(nameEnd).starts_with('(')) {
        addBroken(fmt::format(R"(throwOnError({}, "{}");)", statement.substr(0, statement.size() - 1),
                              statement.substr(0, nameEnd)));
    } else if (!m_isListing && statement.starts_with("driver.cu")) {
        addBroken(fmt::format("checked({})", statement));
    } else {
        addBroken(statement);
    }
}

void Lines::addStatements(const Texts& statements) {
    for (const std::string& statement : statements) {
        addStatement(statement);
    }
}

void Lines::addComment(std::string_view text) {
    const std::string safe = commentText(text);
    std::string line(commentMark());
    for (const auto word : std::views::split(safe, ' ')) {
        if (line != commentMark() && line.size() + word.size() > room()) {
            addLine(withoutLastSpace(line));
            line = commentMark();
        }
        line.append(word.begin(), word.end()).push_back(' ');
    }
    addLine(withoutLastSpace(line));
}

void Lines::addGap() {
    if (!m_text.empty() && !m_text.ends_with("\n\n")) {
        addLine({});
    }
}

} // namespace heddle::exporting
