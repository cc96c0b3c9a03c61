#pragma once

#include "engine/formats/heddle/Values.h"
#include "engine/model/Formulas.h"

#include <functional>
#include <unordered_map>

namespace heddle {

/// The groups, comments and dismissed findings of a graph, in a file.

using NodesByName = std::unordered_map<std::string, NodeId>;
using NameOfNode = std::function<std::string(NodeId)>;

/// Throws unless it is one of these.
NodeId readNodeName(const Cursor& at, const NodesByName& nodes, std::string_view owner);
Edge readEdge(const Cursor& at, const NodesByName& nodes);
OutJson writeEdge(const Edge& edge, const NameOfNode& nameOf);

/// The indexes of the scope's repeated groups, which must be known before its nodes are read.
std::vector<std::string> readIndexes(const Cursor& scope);
/// `members` are the nodes of the scope.
void readAnnotations(const Cursor& at, Graph& graph, Scope scope, const NodesByName& members,
                     const ConstantValues& constants);
void readDismissals(const Cursor& at, Graph& graph);

OutJson writeGroup(const Group& group, const NameOfNode& nameOf);
OutJson writeComment(const Comment& comment);
OutJson writeDismissal(const Dismissal& dismissal, const NameOfNode& nameOf);

} // namespace heddle
