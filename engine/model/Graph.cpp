#include "engine/model/Graph.h"

#include <algorithm>

namespace heddle {

const Node* Graph::find(NodeId id) const {
    const auto found = std::ranges::find_if(nodes, [&](const auto& node) { return node->id == id; });
    return found == nodes.end() ? nullptr : &**found;
}

const Node* Graph::find(const NodeName& nodeName) const {
    const auto found = std::ranges::find_if(nodes, [&](const auto& node) { return node->name == nodeName; });
    return found == nodes.end() ? nullptr : &**found;
}

const Edge* Graph::find(EdgeEnds ends) const {
    const auto found = std::ranges::find(edges, ends, &Edge::ends);
    return found == edges.end() ? nullptr : &*found;
}

std::set<BufferName> buffersUsedIn(const Graph& graph) {
    std::set<BufferName> used;
    for (const auto& node : graph.nodes) {
        std::ranges::copy(buffersUsed(node->operation), std::inserter(used, used.end()));
    }
    return used;
}

std::optional<std::string> whyNotDisable(const Node& node) {
    if (node.kind() != Kind::Kernel && node.kind() != Kind::Memcpy && node.kind() != Kind::Memset) {
        return "The driver can disable only kernel, memcpy and memset nodes.";
    }
    if (node.kind() == Kind::Kernel && node.as<Kernel>()->cooperative) {
        return "The driver accepts disabling a cooperative kernel, but the next launch then faults.";
    }
    return std::nullopt;
}

std::set<NodeName> disabledIn(const Graph& graph) {
    std::set<NodeName> names;
    for (const Shared<Node>& node : graph.nodes) {
        if (node->isDisabled && !whyNotDisable(*node)) {
            names.insert(node->name);
        }
    }
    return names;
}

} // namespace heddle
