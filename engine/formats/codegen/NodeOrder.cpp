#include "engine/formats/codegen/NodeOrder.h"

#include <utility>

namespace heddle::exporting {

NodeOrder::Edges NodeOrder::begin(NodeIndex node) {
    m_lines.addGap();
    m_first = m_lines.count();
    for (const std::string& note : m_outline.notesOn(m_outline.topology().node(node))) {
        m_lines.addComment(note);
    }
    Edges edges;
    for (const Topology::Neighbour& from : m_outline.topology().predecessors(node)) {
        if (m_isAdded[from.node]) {
            edges.push_back(from);
        } else {
            m_late.emplace_back(from, node);
        }
    }
    m_isAdded[node] = true;
    return edges;
}

void NodeOrder::end(NodeIndex node) {
    markNode(node, m_first);
    m_ranges.back().callEnd = m_callEnd;
}

std::vector<std::pair<Topology::Neighbour, NodeIndex>> NodeOrder::takeLateEdges() {
    if (!m_late.empty()) {
        m_lines.addGap();
        m_lines.addComment("The graph has a cycle, so CUDA refuses to instantiate it.");
    }
    return std::exchange(m_late, {});
}

void NodeOrder::markNode(NodeIndex node, std::size_t first) {
    m_ranges.push_back({m_outline.topology().node(node).name, std::nullopt, first, m_lines.count()});
}

void NodeOrder::markEdge(NodeIndex from, NodeIndex to, std::size_t first, bool isArgument) {
    const Topology& topology = m_outline.topology();
    m_ranges.push_back(
        {topology.node(to).name, topology.node(from).name, first, m_lines.count(), m_lines.count(), isArgument});
}

} // namespace heddle::exporting
