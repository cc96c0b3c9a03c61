#include "engine/base/Demangle.h"

#include <cxxabi.h>
#include <dlfcn.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <memory>

namespace heddle {
namespace {

using Demangler = char* (*)(const char*, char*, std::size_t*, int*);

/// libstdc++ refuses symbols over 1,024 characters, which CUTLASS kernels pass easily. LLVM's runtime has no limit. It
/// cannot be linked, since it would replace libstdc++'s exception handling too.
Demangler longNameDemangler() {
    static const auto function = [] {
        void* library = dlopen("libc++abi.so.1", RTLD_LAZY | RTLD_LOCAL);
        return reinterpret_cast<Demangler>(library != nullptr ? dlsym(library, "__cxa_demangle") : nullptr);
    }();
    return function;
}

std::string demangledBy(Demangler demangler, const std::string& symbol) {
    const std::unique_ptr<char, decltype(&std::free)> text(
        demangler != nullptr ? demangler(symbol.c_str(), nullptr, nullptr, nullptr) : nullptr, &std::free);
    return text ? text.get() : "";
}

/// Removes "4name" from the front and returns "name". Empty if no identifier starts there.
std::string_view takeMangledIdentifier(std::string_view& rest) {
    std::size_t length = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), length);
    const std::size_t digits = end - rest.data();
    if (error != std::errc() || length > rest.size() - digits) {
        return {};
    }
    const std::string_view identifier = rest.substr(digits, length);
    rest.remove_prefix(digits + length);
    return identifier;
}

std::string leadingIdentifiers(std::string_view rest) {
    rest.remove_prefix(std::min(rest.find_first_not_of("_ZNL"), rest.size()));
    std::string name;
    for (std::string_view part; !(part = takeMangledIdentifier(rest)).empty();) {
        name.append(name.empty() ? "" : "::").append(part.starts_with("_GLOBAL__N") ? "(anonymous namespace)" : part);
    }
    return !name.empty() && rest.starts_with('I') ? name + "<…>" : name;
}

/// The demangler recurses at most once for each character outside the identifiers.
bool fitsTheStack(std::string_view rest) {
    constexpr std::size_t maxSteps = 20'000;
    std::size_t steps = 0;
    for (; !rest.empty() && steps <= maxSteps; ++steps) {
        const std::size_t afterDigits = std::min(rest.find_first_not_of("0123456789"), rest.size() - 1);
        const bool isLiteral = rest[afterDigits] == 'E' || rest[afterDigits] == '_';
        if (isLiteral || takeMangledIdentifier(rest).empty()) {
            rest.remove_prefix(std::min(std::max<std::size_t>(afterDigits, 1), rest.size()));
        }
    }
    return steps <= maxSteps;
}

std::string demangledInFull(const std::string& symbol) {
    std::string name = demangledBy(&abi::__cxa_demangle, symbol);
    return name.empty() && fitsTheStack(symbol) ? demangledBy(longNameDemangler(), symbol) : name;
}

std::string withAllReplaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
        text.replace(at, from.size(), to);
    }
    return text;
}

/// Older demanglers do not know the 16-bit floats that ROCm's kernels use. Decimal types, which no kernel uses, stand
/// in.
std::string demangledWithHalfFloats(const std::string& symbol) {
    const std::string name = demangledInFull(withAllReplaced(withAllReplaced(symbol, "DF16b", "Df"), "DF16_", "Dd"));
    return withAllReplaced(withAllReplaced(name, "decimal32", "std::bfloat16_t"), "decimal64", "_Float16");
}

} // namespace

bool loadLongNameDemangler() {
    return longNameDemangler() != nullptr;
}

std::string demangled(const std::string& symbol) {
    if (!symbol.starts_with("_Z")) {
        return symbol;
    }
    std::string name = symbol.find("DF16") != std::string::npos ? demangledWithHalfFloats(symbol) : "";
    if (name.empty()) {
        name = demangledInFull(symbol);
    }
    if (name.empty()) {
        name = leadingIdentifiers(symbol);
    }
    return name.empty() ? symbol : name;
}

std::string withoutSignature(std::string_view function) {
    constexpr std::string_view anonymous = "(anonymous namespace)::";
    std::string name;
    int depth = 0;
    for (function = function.substr(0, function.find(" [clone")); !function.empty(); function.remove_prefix(1)) {
        if (function.starts_with(anonymous)) {
            function.remove_prefix(anonymous.size() - 1);
        } else if (depth == 0 && name.ends_with("operator")) {
            return name + std::string(function.substr(0, function.find('(', 1)));
        } else if (depth == 0 && function.starts_with("{lambda")) {
            return name + "lambda";
        } else if (function.starts_with(" const")) {
            function.remove_prefix(5);
        } else if (function.front() == '<' || function.front() == '(' || function.front() == '[') {
            ++depth;
        } else if (function.front() == '>' || function.front() == ')' || function.front() == ']') {
            --depth;
        } else if (depth == 0) {
            // What comes before a space is the type of the result.
            function.front() == ' ' ? name.clear() : name.push_back(function.front());
        }
    }
    return name;
}

} // namespace heddle
