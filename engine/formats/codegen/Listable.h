#pragma once

#include "engine/formats/codegen/Listing.h"

#include <unordered_map>

namespace heddle::exporting {

/// A graph with a named placeholder for all that is unknown or wrong, so that code can be written for every node.
struct Listable {
    /// It has one graph, facts for each function that the graph names, and each buffer that it uses.
    Document document;
    /// The buffers that stand for a value of any type, and have no memory.
    std::set<BufferName> placeholders;
    /// A name for each number that is not known, by the address of its field.
    std::unordered_map<const void*, std::string> unknownNumbers;
    /// Sentences on the whole graph, and on single nodes.
    Texts remarks;
    std::map<NodeId, Texts> notes;
    /// It was recorded, imported or saved as a snapshot, so its memory and its kernels are those of a program.
    bool isOfProgram = false;
};

Listable listableOf(const GraphToList& subject);

/// One of no known type, if the kernel has too few.
const Parameter& parameterAt(const KernelFacts& facts, std::size_t index);
/// "arg2", if the second has no name.
std::string parameterName(const KernelFacts& facts, std::size_t index);

} // namespace heddle::exporting
