#include "engine/model/ConstantEdits.h"

#include "engine/model/Edits.h"
#include "engine/model/Expression.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace heddle {
namespace {

constexpr std::size_t maxUsersNamed = 6;

bool isInWord(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_' || character == '.';
}

/// Where the formula names the constant, and not a function or a part of a longer word.
std::vector<std::size_t> mentionsOf(const std::string& name, const std::string& formula) {
    std::vector<std::size_t> places;
    for (std::size_t at = formula.find(name); at < formula.size(); at = formula.find(name, at + 1)) {
        const std::size_t end = at + name.size();
        const std::size_t next = formula.find_first_not_of(" \t", end);
        if ((at == 0 || !isInWord(formula[at - 1])) && !isInWord(formula[end]) &&
            (next == std::string::npos || formula[next] != '(')) {
            places.push_back(at);
        }
    }
    return places;
}

void forEachFormula(Document& document,
                    const std::function<void(const std::string& owner, std::string& formula)>& visit) {
    const auto visitAll = [&](const std::string& owner, Formulas& formulas) {
        for (auto& [key, formula] : formulas) {
            visit(owner, formula.text);
        }
    };
    for (Constant& constant : document.constants) {
        visit("constant " + constant.name, constant.formula);
    }
    for (Buffer& buffer : document.buffers) {
        visitAll("buffer " + buffer.name.text, buffer.formulas);
    }
    for (Graph& graph : document.graphs) {
        for (Group& group : graph.groups) {
            if (group.repeat) {
                visitAll("group " + group.title, group.repeat->formulas);
            }
        }
    }
    editOperations(
        document,
        [](const Operation& operation) { return formulasOf(operation) != nullptr && !formulasOf(operation)->empty(); },
        [&](Operation& operation, const std::string& owner) { visitAll(owner, *formulasOf(operation)); });
}

} // namespace

std::string withReplaced(std::string formula, const std::string& name, const std::string& text) {
    for (auto places = mentionsOf(name, formula); !places.empty(); places.pop_back()) {
        formula.replace(places.back(), name.size(), text);
    }
    return formula;
}

std::vector<std::string> usersOfConstant(Document document, const std::string& name) {
    std::vector<std::string> users;
    std::set<std::string> seen;
    forEachFormula(document, [&](const std::string& owner, const std::string& formula) {
        if (!mentionsOf(name, formula).empty() && seen.insert(owner).second) {
            users.push_back(owner);
        }
    });
    return users;
}

void renameConstant(Document& document, const std::string& from, const std::string& to) {
    if (!isIdentifier(to)) {
        throw Error("A constant's name is made of letters, digits and _, and does not start with a digit.");
    }
    if (to != from && std::ranges::count(document.constants, to, &Constant::name) != 0) {
        throw Error(fmt::format("There is already a constant called {}.", to));
    }
    Document edited = document;
    for (Constant& constant : edited.constants) {
        constant.name = constant.name == from ? to : constant.name;
    }
    forEachFormula(
        edited, [&](const std::string& /*owner*/, std::string& formula) { formula = withReplaced(formula, from, to); });
    resolve(edited);
    document = std::move(edited);
}

void removeConstant(Document& document, const std::string& name) {
    if (const auto users = usersOfConstant(document, name); !users.empty()) {
        const auto named = std::span(users).first(std::min(users.size(), maxUsersNamed));
        const std::size_t rest = users.size() - named.size();
        throw Error(fmt::format("{} cannot be deleted while it is used by {}{}.", name, fmt::join(named, ", "),
                                rest == 0 ? "" : fmt::format(" and {} more", rest)));
    }
    std::erase_if(document.constants, [&](const Constant& constant) { return constant.name == name; });
}

} // namespace heddle
