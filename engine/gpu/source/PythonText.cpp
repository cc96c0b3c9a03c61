#include "engine/gpu/source/PythonText.h"

#include <algorithm>
#include <ranges>
#include <regex>

namespace heddle::source {
namespace {

/// The name that a line defines as a class or a function, or nothing.
std::string_view definedBy(std::string_view line) {
    for (const std::string_view keyword : {"class ", "def ", "async def "}) {
        if (line.starts_with(keyword)) {
            return stripped(line.substr(keyword.size(), line.find_first_of("(:[") - keyword.size()));
        }
    }
    return {};
}

} // namespace

std::string_view stripped(std::string_view line) {
    constexpr std::string_view blanks = " \t\r\f";
    line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
    return line.substr(0, line.find_last_not_of(blanks) + 1);
}

std::string qualifiedName(std::span<const std::string> lines, const SourceLine& frame) {
    if (frame.function.find_first_of(".<") != std::string::npos || frame.line > lines.size()) {
        return frame.function;
    }
    std::string name;
    std::size_t indentation = std::string::npos;
    for (const std::string& line : std::views::reverse(lines.first(frame.line))) {
        const std::string_view defined = definedBy(stripped(line));
        const std::size_t own = line.find_first_not_of(" \t");
        if (!defined.empty() && own < indentation && (!name.empty() || defined == frame.function)) {
            const bool isClass = stripped(line).starts_with("class ");
            name.insert(0, std::string(defined) + (name.empty() ? "" : isClass ? "." : ".<locals>."));
            indentation = own;
        } else if (!name.empty() && own < indentation && stripped(line).ends_with(':') &&
                   !stripped(line).starts_with(')')) {
            indentation = own;
        }
        if (indentation == 0) {
            break;
        }
    }
    return name.empty() ? frame.function : name;
}

std::vector<SourceLine> inductorOrigins(std::span<const std::string> lines, std::uint32_t line) {
    static const std::regex traceback(R"re(File:? "?([^":]+)(?:", line |:)(\d{1,9}),? in ([\w<>]+))re");
    constexpr std::string_view operators = "Original ATen: [";
    constexpr std::size_t longestTraceback = 1000;
    std::vector<SourceLine> frames;
    for (const std::string& text : std::views::reverse(lines.first(line > 0 && line <= lines.size() ? line - 1 : 0))) {
        const std::string_view above = stripped(text);
        std::smatch match;
        if (!above.starts_with('#') && above.find("get_raw_stream(") == std::string_view::npos) {
            break;
        }
        if (const std::size_t at = above.find(operators); at != std::string_view::npos) {
            const std::size_t start = at + operators.size();
            frames.push_back({FrameKind::Operator, std::string(above.substr(start, above.find(']', start) - start))});
        } else if (text.size() < longestTraceback && std::regex_search(text, match, traceback)) {
            frames.insert(frames.begin(),
                          {FrameKind::Python, match[3], match[1], static_cast<std::uint32_t>(std::stoul(match[2]))});
        }
    }
    return std::ranges::count(frames, FrameKind::Operator, &SourceLine::kind) > 0 ? frames : std::vector<SourceLine>();
}

} // namespace heddle::source
