#pragma once

#include "engine/formats/codegen/Outline.h"

namespace heddle::exporting {

enum class CppForm : std::uint8_t { Program, Pair };

/// How a setter of the pair brings one node up to date. What its texts name is what the node depends on.
struct CppNode {
    /// Its member of `Nodes`.
    std::string identifier;
    /// The name of its NodeUpdate, and the code of that. Both are empty if it has none.
    std::string update;
    std::string updatable;
    /// The code that no node update changes.
    std::string rest;
};

struct CppNodes {
    /// Those that add every node to `graph`, indented once.
    std::string statements;
    /// For the pair, the type NodeUpdate and a function of that type for each node that has one.
    std::string functions;
    std::vector<CppNode> nodes;
    /// As CppOperation::fixed.
    Words fixed;
};

CppNodes cppNodes(const Outline& outline, CppForm form);
/// The same statements, for a listing.
std::vector<ListedRange> listCppNodes(const Outline& outline, Lines& lines);

bool hasResources(const Outline& outline);
/// A parameter, with its name in a comment if the body does not use it.
std::string cppParameter(std::string_view type, const std::string& name, std::string_view body);

} // namespace heddle::exporting
