#include "engine/check/Fixes.h"

#include "engine/base/Error.h"

#include <algorithm>

namespace heddle {

void connectFully(Graph& graph, NodeId from, NodeId to) {
    if (graph.find(EdgeEnds{from, to}) != nullptr) {
        setEdgeType(graph, {from, to}, EdgeType::Full);
    } else {
        addEdge(graph, {from, to});
    }
}

void bypass(Graph& graph, NodeId node, Side side) {
    std::vector<NodeId> before;
    std::vector<NodeId> after;
    std::set<EdgeEnds> present;
    for (const Edge& edge : graph.edges) {
        present.insert(edge.ends());
        if (edge.to == node && edge.from != node) {
            before.push_back(edge.from);
        } else if (edge.from == node && edge.to != node) {
            after.push_back(edge.to);
        }
    }
    std::erase_if(graph.edges, [&](const Edge& edge) {
        return (edge.to == node && side != Side::Outgoing) || (edge.from == node && side != Side::Incoming);
    });
    for (const NodeId from : before) {
        for (const NodeId to : after) {
            if (from != to && !present.contains({from, to})) {
                graph.edges.push_back({from, to});
            }
        }
    }
}

Fix orderFix(const Subject& subject, NodeIndex first, NodeIndex second) {
    const auto [from, to] = subject.siblingsOf(first, second);
    const auto edges = subject.topology().successors(from);
    const bool joined = std::ranges::find(edges, to, &Topology::Neighbour::node) != edges.end();
    return {joined ? fmt::format("Make the edge from {} to {} full", subject.name(from), subject.name(to))
                   : fmt::format("Add an edge from {} to {}", subject.name(from), subject.name(to)),
            [ends = EdgeEnds{subject.node(from).id, subject.node(to).id}](Document& /*document*/, Graph& graph) {
                connectFully(graph, ends.from, ends.to);
            }};
}

Fix removeEdgeFix(const Subject& subject, NodeIndex from, NodeIndex to) {
    return {fmt::format("Remove the edge from {} to {}", subject.name(from), subject.name(to)),
            [ends = EdgeEnds{subject.node(from).id, subject.node(to).id}](Document& /*document*/, Graph& graph) {
                removeEdge(graph, ends);
            }};
}

Fix removeNodeFix(const Node& node) {
    return {fmt::format("Remove {}", node.name.text), [id = node.id](Document& /*document*/, Graph& graph) {
                bypass(graph, id, Side::Both);
                removeNodes(graph, {id});
            }};
}

Fix bufferFix(std::string label, const BufferName& name, std::function<void(Buffer&)> change) {
    return {std::move(label), [name, change = std::move(change)](Document& document, Graph& /*graph*/) {
                const auto found = std::ranges::find(document.buffers, name, &Buffer::name);
                if (found == document.buffers.end()) {
                    throw Error(fmt::format("There is no longer a buffer called {}.", name.text));
                }
                change(*found);
            }};
}

std::optional<Fix> createBufferFix(Buffer buffer) {
    if (buffer.name.text.empty()) {
        return std::nullopt;
    }
    std::string label = fmt::format("Create the buffer {}", buffer.name.text);
    return Fix{std::move(label), [buffer = std::move(buffer)](Document& document, Graph& /*graph*/) {
                   if (document.find(buffer.name) == nullptr) {
                       addBuffer(document, buffer);
                   }
               }};
}

Operation& editOperation(Graph& graph, NodeId id, Kind expected) {
    Node& node = editNode(graph, id);
    if (node.kind() != expected) {
        throw Error("The node has changed since it was checked.");
    }
    return node.operation;
}

} // namespace heddle
