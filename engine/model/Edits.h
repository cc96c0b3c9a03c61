#pragma once

#include "engine/model/Document.h"

#include <set>
#include <span>

/// Changes that keep a document's invariants. Each either succeeds or throws Error and changes nothing.
namespace heddle {

/// `wanted` if it is free, else with the lowest number that makes it so: "scale", "scale2", "scale3".
std::string uniqueName(const std::string& wanted, const std::function<bool(const std::string&)>& isTaken);

/// Gives the node a fresh id, and a number after its name if that is taken.
NodeId addNode(Graph& graph, Node node);
/// For a later repeat, it gives the group's own node. Edges at one are edited through the group too.
Node& editNode(Graph& graph, NodeId id);
/// Also removes the nodes in bodies that the new operation lacks.
void setOperation(Graph& graph, NodeId id, Operation operation);
/// Condition arguments follow.
void renameNode(Graph& graph, NodeId id, const NodeName& name);
/// Renames the conditionals whose handles the node is given.
void renameConditions(Shared<Node>& node, const std::map<NodeName, NodeName>& names);
/// Takes the nodes out of their groups, as when they move to another level. A group that is left empty goes.
void leaveGroups(Graph& graph, const std::set<NodeId>& ids);
/// With their edges and their bodies. Neighbours are not reconnected, and absent nodes are ignored.
void removeNodes(Graph& graph, const std::set<NodeId>& ids);
/// `ids` and every node nested in them.
std::set<NodeId> withDescendants(const Graph& graph, std::set<NodeId> ids);

/// Why the editor should not draw this edge, if there is a reason: a sentence for the user.
std::optional<std::string> whyNotConnect(const Graph& graph, const Edge& edge);
/// Why an edge between these kinds cannot have this type.
std::optional<std::string> whyNotEdgeType(Kind from, Kind to, EdgeType type);
/// All or none. Refuses what whyNotConnect refuses.
void addEdges(Graph& graph, std::span<const Edge> edges);
void addEdge(Graph& graph, const Edge& edge);
/// False if there is no such edge.
bool removeEdge(Graph& graph, EdgeEnds ends);
void setEdgeType(Graph& graph, EdgeEnds ends, EdgeType type);
/// Replaces the edge by two default edges through `node`, keeping its place among the target's dependencies.
void spliceNode(Graph& graph, EdgeEnds ends, NodeId node);

/// The nodes, their bodies and the edges between them, lifted to the top level of a graph of their own.
Graph extractNodes(const Graph& graph, const std::set<NodeId>& ids);
/// Copies `fragment` into `scope`, moving its top level by `shift`. Returns the new ids of that level.
std::set<NodeId> insertNodes(Graph& graph, Graph fragment, Scope scope, Position shift);

/// Edits each operation that `concerns` accepts, in every graph and stream program. Other nodes stay shared with copies
/// of the document. The owner is "node scale" or "stream call scale".
void editOperations(Document& document, const std::function<bool(const Operation&)>& concerns,
                    const std::function<void(Operation&, const std::string& owner)>& edit);

/// Numbers the name if it is taken, and returns it.
BufferName addBuffer(Document& document, Buffer buffer);
/// Every use follows.
void renameBuffer(Document& document, const BufferName& from, const BufferName& to);
/// Reads the same bytes as another type. The offsets and counts of the nodes follow.
void reinterpretBuffer(Document& document, const BufferName& name, ElementType type);

/// Appends an independent copy of a graph, and returns its index.
std::size_t cloneGraph(Document& document, std::size_t index);

} // namespace heddle
