#include "engine/rules/Fixes.h"
#include "engine/rules/Rules.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle {
namespace {

/// For each conditional, the kernels that are given its handle.
std::map<NodeIndex, std::set<NodeIndex>> conditionSetters(const Topology& topology) {
    std::map<NodeIndex, std::set<NodeIndex>> setters;
    for (const NodeIndex index : topology.order()) {
        if (topology.node(index).kind() == Kind::Conditional) {
            setters[index];
        } else if (const Kernel* kernel = invocationOf(topology.node(index).operation)) {
            for (const Argument* argument : leafArguments(*kernel)) {
                const auto* condition = std::get_if<ConditionArgument>(argument);
                const auto target = condition != nullptr ? topology.indexOf(condition->conditional) : std::nullopt;
                if (target && topology.node(*target).kind() == Kind::Conditional) {
                    setters[*target].insert(index);
                }
            }
        }
    }
    return setters;
}

void reportUnorderedSetter(const Subject& subject, NodeIndex setter, NodeIndex conditional, FindingSink& report) {
    Finding race{Rule::Race,
                 Severity::Error,
                 {subject.node(setter).id, subject.node(conditional).id},
                 fmt::format("{} may set the condition of {} while it is being read.", subject.name(setter),
                             subject.name(conditional)),
                 "No path of edges orders them, so which body runs depends on timing."};
    offerOrders(race, subject, setter, conditional);
    report.add(std::move(race));
}

void checkCondition(const Subject& subject, NodeIndex index, const std::set<NodeIndex>& setters, FindingSink& report) {
    const Node& node = subject.node(index);
    const auto& conditional = *node.as<Conditional>();
    const NodeErrors errors(subject, index, Rule::BadArgument, report);
    bool isSetBefore = false;
    bool isSetInside = false;
    for (const NodeIndex setter : setters) {
        if (subject.topology().isInside(setter, index)) {
            isSetInside = true;
        } else if (!subject.presumedOrder().precedes(index, setter)) {
            isSetBefore = true;
            if (!subject.presumedOrder().precedes(setter, index)) {
                reportUnorderedSetter(subject, setter, index, report);
            }
        }
    }
    if (!conditional.initial && !isSetBefore) {
        const std::uint64_t value = isLoop(node.operation) && isSetInside ? 1 : 0;
        errors.add(fmt::format("{} has no default, and no kernel sets its condition before it.", node.name.text),
                   "The condition is then undefined. Give it a default, or pass its handle to an earlier kernel that "
                   "calls cudaGraphSetConditional.",
                   operationFix<Conditional>(fmt::format("Make the default {}", value), node,
                                             [value](Conditional& edited) { edited.initial = value; }),
                   Severity::Warning);
    }
    if (isLoop(node.operation) && conditional.initial == 0U && !isSetBefore && !subject.document().snapshot) {
        NodeErrors(subject, index, Rule::LoopNeverRuns, report)
            .add(fmt::format("The loop {} never runs.", node.name.text),
                 "A while node tests its condition before the first turn. Its default is 0, and no earlier kernel sets "
                 "it.",
                 Fix{isSetInside ? "Make the default 1" : "Make it run once",
                     [id = node.id](Document& document, Graph& graph) { makeLoopRunAndEnd(document, graph, id); }},
                 Severity::Warning);
    }
    if (isLoop(node.operation) && !isSetInside && (isSetBefore || conditional.initial.value_or(0) != 0)) {
        errors.add(fmt::format("Once the loop {} starts, nothing ends it.", node.name.text),
                   "A while node repeats until a kernel in its body calls cudaGraphSetConditional with 0, and no "
                   "kernel there is given its handle.",
                   Fix{"Add a kernel that ends it",
                       [id = node.id](Document& document, Graph& graph) { makeLoopRunAndEnd(document, graph, id); }},
                   Severity::Warning);
    }
}

} // namespace

void checkConditions(const Subject& subject, FindingSink& report) {
    for (const auto& [conditional, setters] : conditionSetters(subject.topology())) {
        checkCondition(subject, conditional, setters, report);
    }
}

} // namespace heddle
