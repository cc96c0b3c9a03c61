#include "engine/formats/codegen/CppTokens.h"

#include <algorithm>
#include <optional>

namespace heddle::exporting {

namespace {

/// Of the comment, directive, string or character that `rest` starts with; 0 if it starts with none.
std::size_t skippedLength(std::string_view rest) {
    if (rest.starts_with("/*")) {
        return std::min(rest.find("*/", 2), rest.size()) + 2;
    }
    const bool isLine = rest.starts_with("//") || rest.starts_with('#');
    if (!isLine && !rest.starts_with('"') && !rest.starts_with('\'')) {
        return 0;
    }
    std::size_t end = 1;
    while (end < rest.size() && rest[end] != '\n' && (isLine || rest[end] != rest.front())) {
        end += rest[end] == '\\' ? 2 : 1;
    }
    return end + 1;
}

/// The position after the parenthesis that closes the one at `open`.
std::size_t afterParentheses(std::span<const CppToken> tokens, std::size_t open) {
    int depth = 0;
    for (std::size_t at = open; at < tokens.size(); ++at) {
        depth += tokens[at].text == "(" ? 1 : tokens[at].text == ")" ? -1 : 0;
        if (depth <= 0) {
            return at + 1;
        }
    }
    return tokens.size();
}

bool isOneOf(const CppToken& token, std::initializer_list<std::string_view> texts) {
    return std::ranges::find(texts, token.text) != texts.end();
}

} // namespace

std::vector<CppToken> cppTokens(std::string_view code) {
    std::vector<CppToken> tokens;
    int line = 1;
    while (!code.empty()) {
        const std::size_t skipped = std::min(skippedLength(code), code.size());
        const std::size_t word = std::ranges::find_if_not(code, isWordCharacter) - code.begin();
        const std::string_view text = code.substr(0, std::max<std::size_t>({skipped, word, 1}));
        if (skipped == 0 && std::isspace(static_cast<unsigned char>(text.front())) == 0) {
            tokens.push_back({text, line});
        }
        line += static_cast<int>(std::ranges::count(text, '\n'));
        code.remove_prefix(text.size());
    }
    return tokens;
}

Words typesDefinedIn(std::span<const CppToken> tokens) {
    Words types;
    int depth = 0;
    std::optional<int> typedefDepth;
    for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
        depth += tokens[at].text == "{" ? 1 : tokens[at].text == "}" ? -1 : 0;
        if (tokens[at].text == "typedef") {
            typedefDepth = depth;
        } else if (tokens[at].text == "using" && tokens[at + 2].text == "=") {
            types.emplace(tokens[at + 1].text);
        } else if (isOneOf(tokens[at], {"struct", "class", "union", "enum"})) {
            const std::size_t name = isOneOf(tokens[at + 1], {"alignas", "__align__", "__attribute__"})
                                         ? afterParentheses(tokens, at + 2)
                                         : at + 1;
            if (name + 1 < tokens.size() && isOneOf(tokens[name + 1], {"{", ":", "final"})) {
                types.emplace(tokens[name].text);
            }
        }
        if (typedefDepth == depth && tokens[at + 2].text == ";" && isWordCharacter(tokens[at + 1].text.front())) {
            types.emplace(tokens[at + 1].text);
            typedefDepth.reset();
        }
    }
    return types;
}

std::span<const CppToken> kernelDeclarationIn(std::span<const CppToken> tokens, std::string_view name, int line) {
    std::span<const CppToken> nearest;
    int distance = 0;
    std::size_t start = 0;
    bool isKernel = false;
    for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
        isKernel = isKernel || tokens[at].text == "__global__";
        if (isOneOf(tokens[at], {";", "{", "}"})) {
            start = at + 1;
            isKernel = false;
        } else if (isKernel && tokens[at].text == name && tokens[at + 1].text == "(" &&
                   (nearest.empty() || std::abs(tokens[at].line - line) < distance)) {
            nearest = tokens.subspan(start, afterParentheses(tokens, at + 1) - start);
            distance = std::abs(tokens[at].line - line);
        }
    }
    return nearest;
}

std::string declarationText(std::span<const CppToken> declaration) {
    std::string text;
    const char* end = nullptr;
    for (std::size_t at = 0; at < declaration.size();) {
        const CppToken& token = declaration[at];
        if (isOneOf(token, {"__launch_bounds__", "__cluster_dims__", "__block_size__", "__maxnreg__"})) {
            at = afterParentheses(declaration, at + 1);
            continue;
        }
        text += text.empty() || token.text.begin() == end ? "" : " ";
        text += token.text;
        end = token.text.end();
        ++at;
    }
    return text;
}

} // namespace heddle::exporting
