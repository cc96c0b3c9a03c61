#include "engine/formats/chrome/WorkOrder.h"

#include <algorithm>

namespace heddle {
namespace {

using NodeList = std::vector<NodeIndex>;

void keepDistinct(NodeList& nodes) {
    std::ranges::sort(nodes);
    nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
}

struct SpanOrderWalk {
    const Topology& topology;
    /// Kinds begin with kernel, memcpy, memset and host.
    Kind lastWithSpan;
    std::vector<NodeList> before{topology.size()};
    /// What a successor of the node waits for.
    std::vector<NodeList> handedOn{topology.size()};

    /// Returns what the end of the scope waits for. Recurses by nesting alone.
    NodeList walk(Scope scope, const NodeList& entering) {
        NodeList leaving;
        for (const NodeIndex index : topology.members(scope)) {
            NodeList waitsFor = topology.predecessors(index).empty() ? entering : NodeList();
            for (const Topology::Neighbour& from : topology.predecessors(index)) {
                std::ranges::copy(handedOn[from.node], std::back_inserter(waitsFor));
            }
            keepDistinct(waitsFor);
            if (topology.node(index).kind() <= lastWithSpan) {
                before[index] = std::move(waitsFor);
                handedOn[index] = {index};
            } else {
                handedOn[index] = passThrough(topology.node(index), std::move(waitsFor));
            }
            if (topology.successors(index).empty()) {
                std::ranges::copy(handedOn[index], std::back_inserter(leaving));
            }
        }
        return topology.members(scope).empty() ? entering : leaving;
    }

    NodeList passThrough(const Node& node, NodeList entering) {
        constexpr std::size_t maxHandedOn = 256;
        entering.resize(std::min(entering.size(), maxHandedOn));
        NodeList leaving = node.kind() == Kind::Child ? NodeList() : entering;
        for (std::uint32_t body = 0; body < bodyCount(node.operation); ++body) {
            std::ranges::copy(walk({node.id, body}, entering), std::back_inserter(leaving));
        }
        keepDistinct(leaving);
        leaving.resize(std::min(leaving.size(), maxHandedOn));
        return leaving;
    }
};

} // namespace

std::vector<std::vector<NodeIndex>> spanPredecessors(const Topology& topology, HostNodes hostNodes) {
    SpanOrderWalk order{topology, hostNodes == HostNodes::LeaveSpans ? Kind::Host : Kind::Memset};
    order.walk({}, {});
    return std::move(order.before);
}

} // namespace heddle
