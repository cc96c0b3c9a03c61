#include "engine/gpu/compile/Ptx.h"

#include "engine/base/Demangle.h"
#include "engine/gpu/compile/PointerUses.h"

#include <algorithm>
#include <charconv>
#include <ranges>
#include <utility>

namespace heddle::cuda {
namespace {

std::uint64_t numberIn(std::string_view text) {
    std::uint64_t value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value;
}

std::size_t findAny(Tokens tokens, std::size_t from, std::string_view marks) {
    while (from < tokens.size() && marks.find(tokens[from].text) == std::string_view::npos) {
        ++from;
    }
    return from;
}

std::string_view declaredName(Tokens declaration) {
    return declaration[findAny(declaration, 1, "[") - 1].text;
}

/// Of ".param .u32 name" or ".shared .align 4 .b8 name[1024]".
Bytes declaredSize(Tokens declaration) {
    std::uint64_t bits = 0;
    std::uint64_t count = 1;
    for (std::size_t at = 0; at < declaration.size(); ++at) {
        const std::string_view text = declaration[at].text;
        if (bits == 0 && text.size() > 2 && text.front() == '.') {
            bits = numberIn(text.substr(2));
        } else if (text == "[" && at + 1 < declaration.size()) {
            count = numberIn(declaration[at + 1].text);
        }
    }
    return {bits / 8 * count};
}

std::optional<Dim3> sizeDirective(Tokens header, std::string_view directive) {
    auto at = std::ranges::find(header, directive, &Token::text);
    if (at == header.end()) {
        return std::nullopt;
    }
    Dim3 size;
    for (std::uint64_t* axis : {&size.x, &size.y, &size.z}) {
        if (header.end() - at >= 2 && (axis == &size.x || at->text == ",")) {
            *axis = numberIn(at[1].text);
            at += 2;
        }
    }
    return size;
}

} // namespace

PtxModule::PtxModule(std::string_view ptx) : m_tokens(tokenize(ptx)) {
    const Tokens tokens = m_tokens;
    std::size_t bodyEnd = 0;
    for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
        const std::string_view text = tokens[at].text;
        // What is taken is not looked at again. A parameter that is ".ptr .global .align 16" would read as a variable.
        const auto takeUpTo = [&](std::string_view marks) {
            const std::size_t start = std::exchange(at, findAny(tokens, at, marks));
            return tokens.subspan(start, at - start);
        };
        if (text == ".entry" || text == ".func") {
            const Tokens header = takeUpTo("{;");
            if (at >= bodyEnd && at < tokens.size() && tokens[at].text == "{") {
                bodyEnd = closingBracket(tokens, at);
                addFunction(header, tokens.subspan(at, bodyEnd - at));
            }
        } else if ((text == ".global" || text == ".const") &&
                   (tokens[at + 1].text == ".align" || tokens[at + 1].text == ".attribute")) {
            addVariable(takeUpTo("=;"));
        } else if (text == ".shared" && tokens[at + 1].text == ".align") {
            const bool isDynamic = at > 0 && tokens[at - 1].text == ".extern";
            const Tokens declaration = takeUpTo(";");
            m_shared[declaredName(declaration)] = declaredSize(declaration);
            if (isDynamic) {
                m_dynamicShared.insert(declaredName(declaration));
            }
        }
    }
    for (KernelFacts& kernel : m_kernels) {
        followCalls(kernel);
    }
}

std::vector<Variable> PtxModule::variables() const {
    const auto all = std::views::values(m_variables);
    return {all.begin(), all.end()};
}

void PtxModule::findPointerUses(KernelFacts& kernel) const {
    KernelBody body{m_bodies.at(kernel.symbol), m_dynamicShared};
    for (std::vector pending{body.tokens}; !pending.empty();) {
        const Tokens tokens = pending.back();
        pending.pop_back();
        for (const Token& token : tokens) {
            const bool isCallee = m_bodies.contains(token.text);
            if ((isCallee || tokens.data() != body.tokens.data()) && body.inCallees.insert(token.text).second &&
                isCallee) {
                pending.push_back(m_bodies.at(token.text));
            }
        }
    }
    followPointers(kernel, body);
}

/// The compiler's own, such as strings and the tables of its mathematics, are only ever read.
void PtxModule::addVariable(Tokens declaration) {
    const std::string_view symbol = declaredName(declaration);
    if (!symbol.starts_with('$') && !symbol.starts_with("__")) {
        m_variables[symbol] = {demangled(std::string(symbol)), std::string(symbol), declaredSize(declaration),
                               declaration.front().text == ".const"};
    }
}

void PtxModule::addFunction(Tokens header, Tokens body) {
    const std::size_t name = header.size() > 1 && header[1].text == "(" ? closingBracket(header, 1) + 1 : 1;
    if (name >= header.size() || !m_bodies.try_emplace(header[name].text, body).second ||
        header.front().text != ".entry") {
        return;
    }
    KernelFacts& kernel = m_kernels.emplace_back(KernelFacts{.symbol = std::string(header[name].text)});
    if (header.size() > 2 && header[2].text == "(") {
        for (const Tokens parameter : splitAtCommas(header.subspan(3, closingBracket(header, 2) - 3))) {
            kernel.parameters.push_back({.size = declaredSize(parameter)});
        }
    }
    kernel.requiredCluster = sizeDirective(header, ".reqnctapercluster");
    kernel.requiredBlock = sizeDirective(header, ".reqntid");
    kernel.gridCountsClusters = std::ranges::count(header, ".blocksareclusters", &Token::text) > 0;
    if (const auto maximum = sizeDirective(header, ".maxntid")) {
        kernel.maxThreads = maximum->volume();
    }
}

void PtxModule::followCalls(KernelFacts& kernel) const {
    std::set<std::string_view> seen;
    for (std::vector pending{m_bodies.at(kernel.symbol)}; !pending.empty();) {
        const Tokens body = pending.back();
        pending.pop_back();
        for (std::size_t at = 1; at + 1 < body.size(); ++at) {
            const std::string_view word = body[at].text;
            if (m_variables.contains(word) && body[at - 1].text != "%" && seen.insert(word).second) {
                kernel.usesGlobals |= !kernel.variables.emplace_back(m_variables.at(word)).isConstant;
            } else if (word == "griddepcontrol") {
                (body[at + 1].text == ".wait" ? kernel.waits : kernel.triggers) = true;
            } else if (m_bodies.contains(word) && seen.insert(word).second) {
                pending.push_back(m_bodies.at(word));
            } else if (m_shared.contains(word) && seen.insert(word).second) {
                kernel.staticSharedMemory += m_shared.at(word);
            }
        }
    }
}

} // namespace heddle::cuda
