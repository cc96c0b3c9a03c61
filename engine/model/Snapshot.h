#pragma once

#include "engine/model/Graph.h"
#include "engine/model/KernelFacts.h"
#include "engine/model/SourceLine.h"

namespace heddle {

/// A node as the program had it.
struct SavedNode {
    /// A position in Snapshot::stacks.
    std::optional<std::uint32_t> stack;
    /// These are positions in Snapshot::nodes.
    std::vector<std::uint32_t> after;
    std::optional<std::uint32_t> parent;

    bool operator==(const SavedNode&) const = default;
};

/// What a document knows of the one launch of a program that it was made from. The code and the memory lie in a
/// folder, which only the GPU process reads.
struct Snapshot {
    /// Relative to the document's folder, or absolute on `host`.
    std::string folder;
    std::string host;
    /// Random. The folder holds it too.
    std::string id;
    std::string program;
    std::string gpu;
    /// Of its executable graph, from 1.
    std::uint64_t launch = 1;
    /// What is not replayed. Each is a sentence.
    std::vector<std::string> notes;
    /// Each `file` is a module in the folder.
    std::vector<KernelFacts> kernels;
    /// The program's own frames, and operators.
    std::vector<SourceLine> frames;
    /// Positions in `frames`, outermost first.
    std::vector<std::vector<std::uint32_t>> stacks;
    std::vector<SavedNode> nodes;

    /// The innermost frame that is code. Null if there is none.
    const SourceLine* lineOf(std::optional<std::uint32_t> stack) const;
    /// None for a node that the user added.
    std::optional<std::uint32_t> stackOf(const Node& node) const;
    bool operator==(const Snapshot&) const = default;
};

/// The names of a snapshot's kernels start with it, so that they differ from all that a source can declare.
inline constexpr char savedMark = '@';
inline bool isSaved(const FunctionName& function) {
    return function.text.starts_with(savedMark);
}

/// A buffer that a node points into.
struct NodeTensor {
    BufferName buffer;
    /// Of the first pointer to it: the argument, and the byte in that. A memcpy's source is argument 1.
    std::uint32_t argument = 0;
    std::uint32_t byte = 0;
    bool isReadOnly = false;
    Certainty certainty = Certainty::Declared;
};

/// Each once, in the order of the arguments. Without `facts`, no pointer of the user's kernels counts as const.
std::vector<NodeTensor> tensorsOf(const Node& node, const SourceFacts* facts);

} // namespace heddle
