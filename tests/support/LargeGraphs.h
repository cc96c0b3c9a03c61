#pragma once

#include "engine/model/Document.h"

/// Made-up graphs of any size, for tests and benchmarks.
namespace heddle::test {

/// Builds a document of kernels that compile and run. Node n has the id n and the name "n<n>", counting from 1.
class GraphMaker {
public:
    GraphMaker();

    /// One of four functions. Nodes are alike if their `work` is.
    NodeId add(std::uint32_t work, std::initializer_list<NodeId> after = {}, EdgeType type = EdgeType::Default);
    NodeId add(Operation operation, Scope scope = {});
    /// Returns the last, or `after` if there are none.
    NodeId addChain(std::initializer_list<std::uint32_t> works, NodeId after = {});
    /// Does nothing if `from` is no node.
    void join(NodeId from, NodeId to, EdgeType type = EdgeType::Default);

    std::uint32_t size() const { return graph().nodes.size(); }
    const Graph& graph() const { return m_document.graphs.front(); }
    const Document& document() const { return m_document; }

private:
    Document m_document;
};

enum class GraphShape : std::uint8_t {
    /// Layers of 20 nodes, each with three branches and an edge that skips them.
    Repeating,
    /// Rows of 8 kernels of random sizes, each after two of the row before.
    Random,
    /// One node, and equal kernels after it.
    FanOut,
    UnlikeFanOut,
    UnlikeChain,
    /// Rows of 16 kernels of random sizes, each after all of the row before.
    Mesh,
    /// A chain with a leaf on each node.
    Comb
};
constexpr auto spellings(GraphShape /*tag*/) {
    return std::to_array<std::string_view>(
        {"repeating", "random", "fan-out", "unlike fan-out", "unlike chain", "mesh", "comb"});
}

/// `nodes` must be a multiple of 20.
Document largeDocument(GraphShape shape, std::uint32_t nodes);

} // namespace heddle::test
