#pragma once

#include "engine/formats/codegen/Outline.h"

namespace heddle::exporting {

/// The runtime API calls for one node.
struct CppOperation {
    /// The statements that come first.
    Texts setup;
    /// The function that adds it, and the one that changes it in an executable graph, if there is one.
    std::string add;
    std::string update;
    /// What both take last.
    Texts arguments;
    /// The statements that follow either call, and those that follow only `add`.
    Texts cleanup;
    Texts after;
    /// Whether `update` can be relied on for any change but one of `unsettable`.
    bool isSettable = false;
    Texts unsettable;
    /// Expressions whose change takes a new executable graph, whatever the driver says to an update.
    Words fixed;

    /// Without its semicolon.
    std::string updateCall(const std::string& handle) const;
};

/// `handle` is the node's cudaGraphNode_t.
CppOperation cppOperation(const Outline& outline, NodeIndex node, const std::string& handle, Identifiers& locals);

} // namespace heddle::exporting
