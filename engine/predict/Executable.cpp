#include "engine/predict/Executable.h"

#include "engine/model/Formulas.h"
#include "engine/model/Repeats.h"
#include "engine/model/Signatures.h"
#include "engine/predict/Disabling.h"
#include "engine/predict/NodeChange.h"

namespace heddle {
namespace {

std::optional<std::string> whyNoNodeUpdate(const GraphView& view, const NodeName& name, const Operation& operation) {
    const auto index = view.topology.indexOf(name);
    if (!index) {
        return "The executable graph has no node called " + name.text + ".";
    }
    const Node& node = view.topology.node(*index);
    if (node.kind() != kindOf(operation)) {
        return "An executable graph cannot change a node's kind.";
    }
    for (auto at = index; at; at = view.topology.parentOf(*at)) {
        if (const Group* group = groupOf(view.topology.graph(), view.topology.node(*at).id);
            group != nullptr && group->repeat) {
            return name.text + " is in a repeated group. Unroll that to override one of its nodes.";
        }
    }
    const auto change = NodeChanges(view, view).of(node, Node{node.id, name, operation, node.scope});
    return change && change->method > UpdateMethod::Node ? std::optional(change->message) : std::nullopt;
}

/// A formula that can no longer be computed leaves its last number.
void recomputeOverride(Operation& operation, const ConstantValues& constants) {
    Formulas* formulas = formulasOf(operation);
    for (const auto& [key, formula] : formulas != nullptr ? *formulas : Formulas()) {
        try {
            setFormula(operation, key, formula.text, constants);
        } catch (const Error&) {
            formulas->erase(key);
        }
    }
}

} // namespace

Document withOnly(const Document& document, Graph graph) {
    Document alone = document;
    alone.graphs = {std::move(graph)};
    alone.streamPrograms.clear();
    return alone;
}

void takeGraph(Executable& executable, const Document& document, const Graph& graph) {
    for (auto& [name, operation] : executable.overrides) {
        followSignature(operation, executable.version, document);
    }
    executable.version = withOnly(document, graph);
    if (!executable.overrides.empty()) {
        const ConstantValues constants = evaluateConstants(document.constants);
        for (auto& [name, operation] : executable.overrides) {
            recomputeOverride(operation, constants);
        }
        const Topology topology(executable.graph());
        std::erase_if(executable.overrides, [&](const auto& entry) {
            return whyNoNodeUpdate({executable.version, topology}, entry.first, entry.second).has_value();
        });
    }
    std::erase_if(executable.disabled,
                  [&](const NodeName& name) { return whyNotDisable(executable, name).has_value(); });
}

Graph effectiveGraph(const Executable& executable) {
    Graph graph = executable.graph();
    for (auto& node : graph.nodes) {
        if (const auto found = executable.overrides.find(node->name); found != executable.overrides.end()) {
            node.edit().operation = found->second;
        }
    }
    return graph;
}

std::set<NodeName> disabledIn(const Executable& executable) {
    std::set<NodeName> disabled = disabledIn(executable.graph());
    disabled.insert(executable.disabled.begin(), executable.disabled.end());
    return disabled;
}

Plan planUpdate(const Executable& before, const Executable& after) {
    const Topology from(effectiveGraph(before));
    const Topology to(effectiveGraph(after));
    Plan plan = planUpdate({before.version, from}, {after.version, to});
    planDisabling(plan, {from, disabledIn(before)}, {to, disabledIn(after)});
    return plan;
}

std::optional<std::string> whyNotOverride(const Executable& executable, const NodeName& node,
                                          const Operation& operation) {
    return whyNoNodeUpdate({executable.version, Topology(executable.graph())}, node, operation);
}

std::optional<std::string> whyNotDisable(const Executable& executable, const NodeName& node) {
    const Node* found = executable.graph().find(node);
    if (found == nullptr) {
        return "The executable graph has no node called " + node.text + ".";
    }
    return whyNotDisable(*found);
}

} // namespace heddle
