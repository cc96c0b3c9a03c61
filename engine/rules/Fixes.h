#pragma once

#include "engine/model/Edits.h"
#include "engine/predict/MemoryPlan.h"
#include "engine/rules/Check.h"
#include "engine/rules/Subject.h"

/// The fixes that several rules offer. Each throws Error if the graph has since lost what it refers to.
namespace heddle {

/// Adds a default edge between two nodes of one scope, or changes the existing edge to a default edge.
void connectByDefaultEdge(Graph& graph, NodeId from, NodeId to);

enum class Side : std::uint8_t { Incoming, Outgoing, Both };
/// Removes the node's edges on that side, and joins its neighbours so that they keep their order.
void bypass(Graph& graph, NodeId node, Side side);

/// Orders the nodes, or the nodes that hold them. There must be no path the other way.
Fix orderFix(const Subject& subject, NodeIndex first, NodeIndex second);
/// Both orders for two nodes that race, as `fix` and `otherFix`. Where edges already lead one way, only that one.
void offerOrders(Finding& race, const Subject& subject, NodeIndex likelierFirst, NodeIndex likelierSecond);
Fix removeEdgeFix(const Subject& subject, NodeIndex from, NodeIndex to);
/// A note that the edge can go.
Finding removableEdge(const Subject& subject, Rule rule, NodeIndex from, NodeIndex to, std::string message,
                      std::string reason);
/// Its neighbours keep their order.
Fix removeNodeFix(const Node& node);
Fix bufferFix(std::string label, const BufferName& name, std::function<void(Buffer&)> change);
/// Nothing for an empty name.
std::optional<Fix> createBufferFix(Buffer buffer);

/// Adds text to a source, after an empty line.
void appendParagraph(std::string& source, const std::string& text);

bool isLoop(const Operation& operation);
/// Makes a while node start, and end: its default becomes 1 and, unless a kernel in its body has its handle, the body
/// gains one that clears the condition. That kernel's text joins the document's source.
void makeLoopRunAndEnd(Document& document, Graph& graph, NodeId loop);

Operation& editOperation(Graph& graph, NodeId id, Kind expected);

template <class T, class Change>
Fix operationFix(std::string label, const Node& node, Change change) {
    return {std::move(label),
            [id = node.id, kind = node.kind(), change = std::move(change)](Document& /*document*/, Graph& graph) {
                Operation& operation = editOperation(graph, id, kind);
                if constexpr (std::is_same_v<T, Kernel>) {
                    change(*invocationOf(operation));
                } else {
                    change(std::get<T>(operation));
                }
            }};
}

/// Adds the first `count` of the plan's edges.
Fix lowerPeakFix(const MemoryPlan& plan, const Topology& topology, std::size_t count);

} // namespace heddle
