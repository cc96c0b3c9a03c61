#include "engine/base/InWords.h"
#include "engine/predict/NodePairs.h"
#include "engine/predict/UpdatePairing.h"
#include "engine/rules/program/Evidence.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace heddle::diagnosis {
namespace {

constexpr std::size_t maxNamedInUpdate = 4;

struct UpdateCause {
    Ref<ObservedGraph> graph;
    std::vector<NodeIndex> nodes;
    std::string text;
    std::string_view advice;
};

constexpr std::string_view sameTopologyAdvice =
    "An update can change parameters, but never nodes, kinds or edges. Instantiate the new graph, keep one executable "
    "graph for each topology, or build the largest graph and disable the nodes that are not wanted.";

std::string listNodes(const Evidence& evidence, Ref<ObservedGraph> graph, const std::vector<NodeIndex>& nodes) {
    std::vector<std::string> names;
    for (std::size_t index = 0; index < std::min(nodes.size(), maxNamedInUpdate); ++index) {
        names.push_back(evidence.nameOf(graph, nodes[index]));
    }
    return fmt::format("{}{}", fmt::join(names, ", "),
                       nodes.size() > names.size() ? fmt::format(" and {} more", nodes.size() - names.size()) : "");
}

UpdateCause otherNodes(const Evidence& evidence, Ref<ObservedGraph> held, Ref<ObservedGraph> offered) {
    const Topology& before = evidence.trace()[held].topology;
    const Topology& after = evidence.trace()[offered].topology;
    const bool grew = after.size() > before.size();
    UpdateCause cause{.graph = grew ? offered : held, .advice = sameTopologyAdvice};
    const NodePairs pairs = pairNodes(before, after, {.isForUpdate = true});
    std::ranges::copy_if((grew ? after : before).order(), std::back_inserter(cause.nodes),
                         [&](NodeIndex node) { return !(grew ? pairs.previous : pairs.next)[node]; });
    cause.text =
        fmt::format("the new graph {} {}, and so has {} against the executable graph's {}", grew ? "adds" : "lacks",
                    listNodes(evidence, cause.graph, cause.nodes), counted(after.size(), "node"), before.size());
    return cause;
}

std::string listDependencies(const Topology& topology, NodeIndex node, bool withTypes) {
    std::vector<std::string> names;
    for (const auto& [from, type] : topology.predecessors(node)) {
        names.push_back(topology.node(from).name.text + (withTypes ? fmt::format(" ({})", edgeTypeName(type)) : ""));
    }
    return names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "));
}

/// Nodes are paired by their order of creation.
std::optional<UpdateCause> differenceAt(const Evidence& evidence, const Topology& before, Ref<ObservedGraph> offered,
                                        NodeIndex node) {
    const Topology& after = evidence.trace()[offered].topology;
    const auto was = before.predecessors(node);
    const auto is = after.predecessors(node);
    const std::string name = evidence.nameOf(offered, node);
    if (before.node(node).kind() != after.node(node).kind()) {
        return UpdateCause{offered,
                           {node},
                           fmt::format("{} is a {} node where the executable graph has a {} node", name,
                                       inWords(after.node(node).kind()), inWords(before.node(node).kind())),
                           sameTopologyAdvice};
    }
    if (std::ranges::equal(was, is)) {
        return std::nullopt;
    }
    const bool onlyTypes = std::ranges::equal(was, is, {}, &Topology::Neighbour::node, &Topology::Neighbour::node);
    const std::string lists =
        fmt::format("{} in the new graph, and {} in the executable graph", listDependencies(after, node, onlyTypes),
                    listDependencies(before, node, onlyTypes));
    if (std::ranges::is_permutation(was, is)) {
        return UpdateCause{
            offered,
            {node},
            fmt::format("only the order of the dependencies of {} differs: {}", name, lists),
            "The driver pairs a node's dependencies by their place in its list, not by what they are. Add "
            "the edges, or make the captured calls, in the same order each time."};
    }
    return UpdateCause{
        offered, {node}, fmt::format("the dependencies of {} differ: {}", name, lists), sameTopologyAdvice};
}

UpdateCause causeOfRefusal(const Evidence& evidence, const ObservedUpdate& update) {
    const auto held = evidence.trace()[update.executable].graph;
    if (!update.offered) {
        return {held,
                {update.node.index},
                fmt::format("the driver refused the node update of {}", evidence.nameOf(held, update.node.index)),
                "A node update cannot change a node's type or context, or the dimensions and memory type of a memcpy "
                "or a memset. Instantiate the graph again."};
    }
    const Topology& before = evidence.trace()[held].topology;
    const Topology& after = evidence.trace()[update.offered].topology;
    if (before.size() != after.size()) {
        return otherNodes(evidence, held, update.offered);
    }
    // A reordered list can be harmless, so a difference of another sort is the likelier cause.
    std::optional<UpdateCause> found;
    const bool isOfShape =
        (update.result == UpdateResult::TopologyChanged || update.result == UpdateResult::KindChanged) &&
        !pairForUpdate(before, {}, after);
    for (NodeIndex node = 0; isOfShape && node < after.size(); ++node) {
        auto cause = differenceAt(evidence, before, update.offered, node);
        if (cause && cause->advice == sameTopologyAdvice) {
            return *cause;
        }
        if (cause && (!found || update.blamed.index == node)) {
            found = std::move(cause);
        }
    }
    if (found) {
        return *found;
    }
    UpdateCause cause{update.offered,
                      {},
                      "the driver names no node",
                      "The executable graph is unchanged. Instantiate the new graph instead."};
    if (update.blamed) {
        cause.nodes = {update.blamed.index};
        cause.text = "the driver's error node is " + evidence.nameOf(update.offered, update.blamed.index);
    }
    return cause;
}

} // namespace

void checkUpdates(const Evidence& evidence, FindingSink& report) {
    std::set<std::string> said;
    for (const ObservedUpdate& update : evidence.seen().updates) {
        const bool isHandled = evidence.isInstantiatedAfter(update.offered, update.time);
        const Severity severity = isHandled ? Severity::Note : Severity::Error;
        if (update.result == UpdateResult::Accepted || report.isFull(Rule::UpdateFailed, severity)) {
            continue;
        }
        UpdateCause cause = causeOfRefusal(evidence, update);
        cause.nodes.resize(std::min(cause.nodes.size(), maxAlike));
        const std::string result = update.offered ? fmt::format(" with \"{}\"", spell(update.result)) : "";
        Finding finding{.rule = Rule::UpdateFailed,
                        .severity = severity,
                        .message = fmt::format(
                            "An update of {} failed{}: {}.",
                            evidence.trace()[evidence.trace()[update.executable].graph].topology.graph().name.text,
                            result, cause.text),
                        .reason = fmt::format("{}{}", isHandled ? "The program then instantiated the new graph. " : "",
                                              cause.advice),
                        .moments = {{"the update", update.time}}};
        if (said.insert(finding.message + finding.reason).second) {
            report.add(evidence.about(cause.graph, cause.nodes, evidence.at(update.stack, std::move(finding))));
        }
    }
}

} // namespace heddle::diagnosis
