#pragma once

#include "engine/formats/codegen/Outline.h"

namespace heddle::exporting {

/// Follows a writer through the nodes: which have been added, and on which lines.
class NodeOrder {
public:
    using Edges = std::vector<Topology::Neighbour>;

    NodeOrder(const Outline& outline, Lines& lines)
        : m_outline(outline), m_lines(lines), m_isAdded(outline.topology().size()) {}

    /// Starts a node's lines with the notes on it. Gives its edges from the nodes that have been added, which is all
    /// of them outside a cycle.
    Edges begin(NodeIndex node);
    /// The call that adds the node has just been written.
    void markCall() { m_callEnd = m_lines.count(); }
    void end(NodeIndex node);
    /// The edges that `begin` has left out, each with its target. It writes a comment if there are any.
    std::vector<std::pair<Topology::Neighbour, NodeIndex>> takeLateEdges();

    /// These take the lines from `first` on.
    void markNode(NodeIndex node, std::size_t first);
    void markEdge(NodeIndex from, NodeIndex to, std::size_t first, bool isArgument = false);
    std::vector<ListedRange> takeRanges() { return std::move(m_ranges); }

private:
    const Outline& m_outline;
    Lines& m_lines;
    std::vector<bool> m_isAdded;
    std::vector<std::pair<Topology::Neighbour, NodeIndex>> m_late;
    std::size_t m_first = 0;
    std::size_t m_callEnd = 0;
    std::vector<ListedRange> m_ranges;
};

} // namespace heddle::exporting
