#pragma once

#include "engine/formats/codegen/Outline.h"

namespace heddle::exporting {

enum class CppForm : std::uint8_t { Program, Pair };

/// How a setter brings one node up to date. What its texts name is what the node depends on.
struct CppNode {
    std::string identifier;
    /// An expression for its NodeUpdate, and the code behind that. Both are empty if it has none.
    std::string update;
    std::string updatable;
    /// The code that no node update changes.
    std::string rest;
};

struct CppNodes {
    /// Those that add every node to `graph`, indented once.
    std::string statements;
    /// For the pair, a function for each node that has a node update, which gives its parameters.
    std::string functions;
    std::vector<CppNode> nodes;
    /// Expressions whose change takes a new executable graph, whatever the driver says to an update.
    Words fixed;
};

CppNodes cppNodes(const Outline& outline, CppForm form);

/// Whether the code has "owner.", or that member of it.
bool usesMember(std::string_view code, std::string_view owner, std::string_view member = {});
/// A reference parameter, with its name in a comment if the body does not use it.
std::string cppParameter(std::string_view type, const std::string& name, std::string_view body);

} // namespace heddle::exporting
