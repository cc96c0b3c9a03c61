#include "engine/formats/codegen/SourceText.h"

#include "engine/base/OneLine.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace heddle::exporting {
namespace {

/// Keywords, and the macros of the standard headers that a name in a document might plausibly match.
constexpr std::string_view takenInCpp =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class compl "
    "concept const consteval constexpr constinit const_cast continue co_await co_return co_yield decltype default "
    "delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long "
    "mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template this "
    "thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile wchar_t "
    "while xor xor_eq std assert errno linux unix offsetof stdin stdout stderr BUFSIZ CHAR_BIT EDOM EIO EOF ERANGE "
    "ETIME FLT_EPSILON FLT_MAX FLT_MIN HUGE_VAL INFINITY INT_MAX INT_MIN M_E M_PI NAME_MAX NAN NULL PATH_MAX RAND_MAX "
    "SIZE_MAX SNAN";
constexpr std::string_view takenInPython =
    "False None True and as assert async await break class continue def del elif else except finally for from global "
    "if import in is lambda nonlocal not or pass raise return try while with yield abs float int max min property self";

bool isControl(char character) {
    return static_cast<unsigned char>(character) < 0x20 || character == 0x7f;
}

} // namespace

std::string plainIdentifier(std::string_view wanted) {
    constexpr std::size_t longest = 60;
    std::string name;
    for (const char character : wanted.substr(0, longest)) {
        if (isWordCharacter(character) && character != '_') {
            name += character;
        } else if (!name.empty() && name.back() != '_') {
            name += '_';
        }
    }
    if (name.ends_with('_')) {
        name.pop_back();
    }
    const bool needsLetter = name.empty() || std::isdigit(name.front()) != 0 || name.starts_with("cuda");
    return name.empty() ? "item" : needsLetter ? "the_" + name : name;
}

std::string capitalised(std::string text) {
    if (!text.empty()) {
        text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
    }
    return text;
}

bool isWordCharacter(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

Texts textsWhere(std::initializer_list<std::pair<bool, std::string>> options) {
    Texts texts;
    for (const auto& [holds, text] : options) {
        if (holds) {
            texts.push_back(text);
        }
    }
    return texts;
}

Words wordsIn(std::string_view text) {
    Words words;
    for (auto start = text.begin(); (start = std::find_if(start, text.end(), isWordCharacter)) != text.end();) {
        const auto* end = std::find_if_not(start, text.end(), isWordCharacter);
        words.emplace(start, end);
        start = end;
    }
    return words;
}

std::string stringLiteral(std::string_view text) {
    std::string literal = "\"";
    for (const char character : text) {
        if (character == '\n') {
            literal += "\\n";
        } else if (isControl(character)) {
            literal += fmt::format("\\{:03o}", static_cast<int>(character));
        } else {
            literal += character == '"' || character == '\\' ? std::string{'\\', character} : std::string{character};
        }
    }
    return literal + '"';
}

std::string commentText(std::string_view text) {
    std::string safe = oneLine(text);
    std::ranges::replace(safe, '\\', '/');
    std::ranges::replace(safe, '"', '\'');
    return safe;
}

std::string shellWord(const std::string& text) {
    const auto isPlain = [](char character) {
        return isWordCharacter(character) || std::string_view("./=+-,:").find(character) != std::string_view::npos;
    };
    if (std::ranges::all_of(text, isPlain)) {
        return text;
    }
    std::string word = "'";
    for (const char character : text) {
        word += character == '\'' ? R"('"'"')" : std::string{isControl(character) ? ' ' : character};
    }
    return word + '\'';
}

std::string fillForm(std::string_view form, const std::map<std::string_view, bool>& conditions,
                     const std::map<std::string_view, std::string>& values) {
    const auto take = [&](std::size_t length) { return std::exchange(form, form.substr(length)).substr(0, length); };
    const auto takeName = [&] { return take(std::ranges::find_if_not(form, isWordCharacter) - form.begin()); };
    std::string text;
    while (!form.empty()) {
        const char character = take(1).front();
        if (character == '$') {
            text += values.at(takeName());
        } else if (character == '@' && (text.empty() || text.ends_with('\n'))) {
            const bool wanted = take(form.starts_with('!') ? 1 : 0).empty();
            const bool keeps = conditions.at(takeName()) == wanted;
            take(keeps ? 0 : form.find('\n') + 1);
        } else {
            text += character;
        }
    }
    return text;
}

Identifiers::Identifiers(Language language, Words taken) : m_taken(std::move(taken)) {
    m_taken.merge(wordsIn(language == Language::Cpp ? takenInCpp : takenInPython));
}

Identifiers Identifiers::inner() const {
    Identifiers scope;
    scope.m_outer = this;
    return scope;
}

std::string Identifiers::claim(std::string_view wanted) {
    const std::string stem = plainIdentifier(wanted);
    std::string name = stem;
    while ((m_outer != nullptr && m_outer->m_taken.contains(name)) || !m_taken.insert(name).second) {
        const int repeat = ++m_repeats[stem];
        name = repeat == 1 ? stem + '_' : fmt::format("{}_{}", stem, repeat);
    }
    return name;
}

Pieces::Pieces(std::string_view text) {
    constexpr std::string_view mark = "@piece";
    for (std::size_t at = text.find(mark); at != std::string_view::npos;) {
        const std::size_t start = text.find('\n', at) + 1;
        const std::string_view names = text.substr(at + mark.size(), start - at - mark.size());
        at = text.find(mark, start);
        const std::size_t end = at == std::string_view::npos ? text.size() : text.rfind('\n', at) + 1;
        m_pieces.push_back({wordsIn(names), text.substr(start, end - start)});
    }
}

Words Pieces::names() const {
    Words all;
    for (const Piece& piece : m_pieces) {
        all.insert(piece.names.begin(), piece.names.end());
    }
    return all;
}

std::string Pieces::neededBy(std::string_view code) const {
    Words used = wordsIn(code);
    std::string text;
    for (const Piece& piece : m_pieces | std::views::reverse) {
        if (std::ranges::any_of(piece.names, [&](const std::string& name) { return used.contains(name); })) {
            text.insert(0, piece.text);
            used.merge(wordsIn(piece.text));
        }
    }
    return text;
}

} // namespace heddle::exporting
