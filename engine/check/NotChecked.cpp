#include "engine/check/Arguments.h"
#include "engine/check/Rules.h"

#include <algorithm>

namespace heddle {
namespace {

bool mayHidePointers(const Parameter& parameter) {
    const ParameterShape shape = shapeOf(parameter);
    const auto* pointer = std::get_if<PointerParameter>(&shape);
    return pointer != nullptr ? pointer->isIndirect : std::holds_alternative<OpaqueParameter>(shape);
}

} // namespace

void checkUnknowns(const Subject& subject, FindingSink& report) {
    if (subject.facts() == nullptr && subject.topology().contains(Kind::Kernel)) {
        report.add({.rule = Rule::NotChecked,
                    .severity = Severity::Note,
                    .message = "The kernels' argument types, writes and waits are not checked.",
                    .reason = "Only the compiler knows them, and this source has not been compiled. That needs the "
                              "CUDA toolkit but no GPU, and the result is saved with the document."});
    }
    std::map<const KernelFacts*, std::vector<NodeId>> users;
    for (const NodeIndex index : subject.topology().order()) {
        if (subject.factsOf(index) != nullptr && !subject.footprint(index).isComplete) {
            users[subject.factsOf(index)].push_back(subject.node(index).id);
        }
    }
    for (auto& [facts, nodes] : users) {
        if (const auto hidden = std::ranges::find_if(facts->parameters, mayHidePointers);
            hidden != facts->parameters.end()) {
            report.add({.rule = Rule::NotChecked,
                        .severity = Severity::Note,
                        .nodes = std::move(nodes),
                        .message = fmt::format("What {} reaches through {} is not checked.", facts->name.text,
                                               declarationOf(*hidden)),
                        .reason = "That parameter may hold pointers that no argument names, so races and lifetimes "
                                  "through it are unknown.",
                        .line = facts->line});
        }
    }
}

} // namespace heddle
