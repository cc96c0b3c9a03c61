#include "engine/layout/folding/Shapes.h"

#include <ranges>

namespace heddle {

Shapes::Shapes(const Folding& folding)
    : m_folding(folding), m_signatures(folding.places.size()), m_roles(folding.places.size()) {}

Shape Shapes::of(Stretch stretch) {
    const auto nodes = m_folding.nodesOf(stretch);
    const auto absorb = [&](NodeIndex node, const Topology::Adjacency& side) {
        Shape around = 0;
        for (const auto& other : side[node]) {
            around += stretch.contains(m_folding.places[other.node]) ? blend(m_roles[other.node], other.type) : 0;
        }
        return m_roles[node] = blend(m_roles[node], around);
    };
    for (const NodeIndex node : nodes) {
        m_roles[node] = m_signatures[node];
    }
    for (const NodeIndex node : nodes) {
        absorb(node, m_folding.predecessors);
    }
    Shape shape = 0;
    for (const NodeIndex node : nodes | std::views::reverse) {
        shape += absorb(node, m_folding.successors);
    }
    return shape;
}

Shape Shapes::ofEdgesBetween(Stretch from, Stretch to) const {
    Shape shape = 0;
    for (const NodeIndex node : m_folding.nodesOf(to)) {
        for (const auto& other : m_folding.predecessors[node]) {
            if (from.contains(m_folding.places[other.node])) {
                shape += blend(m_roles[other.node], m_roles[node], other.type);
            }
        }
    }
    return shape;
}

Shape Shapes::ofAttachment(Stretch stretch) const {
    Shape shape = 0;
    for (const NodeIndex node : m_folding.nodesOf(stretch)) {
        for (const Topology::Adjacency* side : {&m_folding.predecessors, &m_folding.successors}) {
            for (const auto& other : (*side)[node]) {
                if (!stretch.contains(m_folding.places[other.node])) {
                    shape += blend(other.node, m_roles[node], other.type, side == &m_folding.successors);
                }
            }
        }
    }
    return shape;
}

} // namespace heddle
