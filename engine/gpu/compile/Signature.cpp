#include "engine/gpu/compile/Signature.h"

#include "engine/base/Demangle.h"
#include "engine/gpu/compile/Tokens.h"
#include "engine/model/Code.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <map>
#include <utility>

namespace heddle::cuda {
namespace {

std::string textOf(Tokens tokens) {
    return tokens.empty() ? std::string() : std::string(tokens.front().text.begin(), tokens.back().text.end());
}

/// The demangler writes "float const*".
std::string withQualifiersInFront(std::string type) {
    for (const std::string qualifier : {"volatile", "const"}) {
        const std::size_t afterName = type.find_last_of('>') + 1;
        const std::size_t at = type.find(' ' + qualifier, afterName);
        if (at != std::string::npos && at < type.find('*', afterName)) {
            type.erase(at, qualifier.size() + 1).insert(0, qualifier + ' ');
        }
    }
    return type;
}

std::string parameterName(Tokens parameter) {
    constexpr auto keywords = std::to_array<std::string_view>(
        {"int", "char", "short", "long", "float", "double", "unsigned", "const", "__restrict__"});
    const auto end =
        std::ranges::find_if(parameter, [](const Token& token) { return token.text == "=" || token.text == "["; });
    if (end - parameter.begin() < 2 || !end[-1].isWord() || end[-2].text == ":" ||
        std::ranges::count(keywords, end[-1].text) > 0) {
        return {};
    }
    return std::string(end[-1].text);
}

bool isRestrict(const Token& token) {
    return token.text == "__restrict__" || token.text == "__restrict";
}

/// With the type as Parameter::type spells it. Its size is zero unless it is a pointer or a number.
Parameter hostParameter(Tokens tokens) {
    static const std::map<std::string_view, std::string_view> aliases{
        {"size_t", "unsigned long"},
        {"long int", "long"},
        {"long long int", "long long"},
        {"short int", "short"},
        {"unsigned long int", "unsigned long"},
        {"unsigned long long int", "unsigned long long"},
        {"unsigned short int", "unsigned short"},
        {"ptrdiff_t", "long"},
        {"int64_t", "long"},
        {"uint64_t", "unsigned long"},
        {"int32_t", "int"},
        {"uint32_t", "unsigned int"},
        {"int16_t", "short"},
        {"uint16_t", "unsigned short"},
        {"int8_t", "signed char"},
        {"uint8_t", "unsigned char"},
        {"unsigned", "unsigned int"},
        {"half", "__half"},
        {"nv_bfloat16", "__nv_bfloat16"},
        {"cuComplex", "float2"},
        {"cuFloatComplex", "float2"},
        {"cufftComplex", "float2"},
        {"cufftReal", "float"},
        {"cuDoubleComplex", "double2"},
        {"cufftDoubleComplex", "double2"},
        {"cudaGraphConditionalHandle", "unsigned long long"}};
    Parameter parameter{.name = parameterName(tokens)};
    std::string stars;
    bool isConst = false;
    for (const Token& token : tokens) {
        if (token.text == "=") {
            break;
        }
        if (token.text == "*" || token.text == "[") {
            stars += '*';
        } else if (token.text == "const") {
            isConst = isConst || stars.empty();
        } else if (stars.empty() && token.text != parameter.name && token.text != "std" && token.text != ":") {
            parameter.type += (parameter.type.empty() ? "" : " ") + std::string(token.text);
        }
    }
    if (const auto alias = aliases.find(parameter.type); alias != aliases.end()) {
        parameter.type = alias->second;
    }
    parameter.type = (isConst && !stars.empty() ? "const " : "") + parameter.type + stars;
    const ParameterShape shape = shapeOf(parameter);
    const auto* scalar = std::get_if<ScalarParameter>(&shape);
    parameter.size = scalar != nullptr ? sizeOf(scalar->type) : Bytes{stars.empty() ? 0 : sizeof(void*)};
    return parameter;
}

void addHostFunction(SourceFacts& facts, const Token& name, std::span<const Tokens> parameters) {
    KernelFacts function{.name = FunctionName(std::string(name.text)),
                         .symbol = std::string(name.text),
                         .line = name.line,
                         .file = hostCodeName,
                         .isCall = true};
    std::ranges::transform(parameters, std::back_inserter(function.parameters), hostParameter);
    if (const auto odd = std::ranges::find(function.parameters, Bytes{}, &Parameter::size);
        odd != function.parameters.end()) {
        facts.diagnostics.push_back(
            {Severity::Warning, name.line,
             fmt::format("no node can call {}, since Heddle passes only pointers and numbers, and no {}", name.text,
                         odd->type),
             hostCodeName});
    } else if (facts.find(function.name) != nullptr) {
        facts.diagnostics.push_back({Severity::Error, name.line,
                                     fmt::format("another function is already called {}", name.text), hostCodeName});
    } else {
        facts.kernels.push_back(std::move(function));
    }
}

} // namespace

Signature demangleSignature(const std::string& symbol) {
    const std::string text = demangled(symbol);
    const std::vector<Token> all = tokenize(text);
    const Tokens tokens(all);
    Signature signature{symbol};
    for (std::size_t open = 1; open < tokens.size(); ++open) {
        if (tokens[open].text != "(") {
            continue;
        }
        const std::size_t close = closingBracket(tokens, open);
        if (close + 1 == tokens.size() || (close + 2 == tokens.size() && tokens.back().text == ">")) {
            signature.name = textOf(tokens.first(open).subspan(tokens.front().text == "void" ? 1 : 0));
            for (const Tokens type : splitAtCommas(tokens.subspan(open + 1, close - open - 1))) {
                signature.parameterTypes.push_back(withQualifiersInFront(textOf(type)));
            }
            break;
        }
    }
    constexpr std::string_view unnamed = "(anonymous namespace)::";
    if (const std::size_t at = signature.name.find(unnamed); at != std::string::npos) {
        signature.name.erase(at, unnamed.size());
    }
    return signature;
}

std::vector<KernelDeclaration> declaredKernels(std::string_view source) {
    const std::vector<Token> all = tokenize(source);
    const Tokens tokens(all);
    std::vector<KernelDeclaration> kernels;
    bool inDeclaration = false;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        inDeclaration |= tokens[at].text == "__global__";
        if (!inDeclaration || tokens[at].text != "(") {
            continue;
        }
        const Token& name = tokens[at - 1];
        const std::size_t open = std::exchange(at, closingBracket(tokens, at));
        if (name.text.starts_with("__") || at + 1 >= tokens.size()) {
            continue; // An attribute, such as __launch_bounds__.
        }
        inDeclaration = false;
        if (tokens[at + 1].text != ";") {
            KernelDeclaration& kernel = kernels.emplace_back(KernelDeclaration{std::string(name.text), name.line});
            for (const Tokens parameter : splitAtCommas(tokens.subspan(open + 1, at - open - 1))) {
                kernel.parameters.push_back(
                    {.name = parameterName(parameter), .isRestrict = std::ranges::any_of(parameter, isRestrict)});
            }
        }
    }
    return kernels;
}

void addHostFunctions(SourceFacts& facts, std::string_view hostCode) {
    const std::vector<Token> all = tokenize(hostCode);
    const Tokens tokens(all);
    bool isOffered = true;
    for (std::size_t at = 0; at + 4 < tokens.size(); ++at) {
        const std::string_view word = tokens[at].text;
        if (word == "void" && tokens[at + 2].text == "(" &&
            tokens[at + (tokens[at + 3].text == "const" ? 4 : 3)].text == "cudaStream_t") {
            const std::size_t close = closingBracket(tokens, at + 2);
            if (isOffered && close + 1 < tokens.size() && tokens[close + 1].text != ";") {
                const std::vector<Tokens> parameters = splitAtCommas(tokens.subspan(at + 3, close - at - 3));
                addHostFunction(facts, tokens[at + 1], std::span(parameters).subspan(1));
            }
        } else if (word == "{" || word == ";") {
            // The tokens leave out the "C" of extern "C".
            at = word == "{" && (at == 0 || tokens[at - 1].text != "extern") ? closingBracket(tokens, at) : at;
            isOffered = true;
        } else if (word == "static" || word == "template" || word == "__global__" || word == "__device__") {
            isOffered = false;
        }
    }
}

} // namespace heddle::cuda
