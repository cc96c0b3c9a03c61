#pragma once

#include "engine/model/Document.h"

namespace heddle {

/// A kernel of the document's code, to take the place of some nodes.
struct Replacement {
    FunctionName function;
    Dim3 grid;
    Dim3 block;
    /// For the parameters that are no pointers, in order.
    std::vector<Number> numbers;
};

/// Replaces each connected group of the nodes by one launch, and returns those. Its const pointers take the tensors
/// that the group reads, in the order of their first use, and the others those that it leaves for later nodes. Throws
/// Error, and then changes nothing.
std::set<NodeId> replaceWithKernel(const Document& document, Graph& graph, const std::set<NodeId>& nodes,
                                   const Replacement& replacement);

} // namespace heddle
