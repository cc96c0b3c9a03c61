#include "engine/predict/Capture.h"

#include "engine/base/InWords.h"
#include "engine/model/Topology.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle {
namespace {

std::vector<std::string> dependencyNames(const Topology& topology, NodeIndex index) {
    std::vector<std::string> names;
    for (const auto& from : topology.predecessors(index)) {
        const std::string& name = topology.node(from.node).name.text;
        names.push_back(from.type == EdgeType::Default ? name : fmt::format("{} ({})", name, edgeTypeName(from.type)));
    }
    return names;
}

std::string listedOrNothing(const std::vector<std::string>& names) {
    return names.empty() ? "nothing" : fmt::format("{}", fmt::join(names, ", "));
}

} // namespace

std::vector<std::string> captureDifferences(const Graph& predicted, const Graph& captured) {
    const Topology expected(predicted);
    const Topology actual(captured);
    std::vector<std::string> differences;
    for (NodeIndex index = 0; index < expected.size(); ++index) {
        const Node& node = expected.node(index);
        const auto match = actual.indexOf(node.name);
        if (!match) {
            differences.push_back(fmt::format("The driver's graph lacks {}.", node.name.text));
            continue;
        }
        if (const Kind kind = actual.node(*match).kind(); kind != node.kind()) {
            differences.push_back(fmt::format("{} became a {} node, not a {} node.", node.name.text, inWords(kind),
                                              inWords(node.kind())));
        }
        const auto wanted = dependencyNames(expected, index);
        if (const auto found = dependencyNames(actual, *match); found != wanted) {
            differences.push_back(
                fmt::format("{} depends on {}; the prediction was {}{}.", node.name.text, listedOrNothing(found),
                            std::ranges::is_permutation(found, wanted) ? "the order " : "", listedOrNothing(wanted)));
        }
    }
    for (const auto& node : captured.nodes) {
        if (!expected.indexOf(node->name)) {
            differences.push_back(fmt::format("The driver's graph also has {}.", node->name.text));
        }
    }
    return differences;
}

} // namespace heddle
