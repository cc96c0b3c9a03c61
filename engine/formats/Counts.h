#pragma once

#include "engine/formats/OpenFile.h"

namespace heddle {

/// What a file holds, over all its graphs and nesting levels. A recording counts each graph's last version.
struct Counts {
    /// "document", "recording", "dump", "trace" or "nsys".
    std::string_view source;
    /// What is missing from this file, and what its format cannot tell.
    std::vector<std::string> warnings;
    std::vector<std::string> limits;

    std::uint64_t graphs = 0;
    std::uint64_t nodes = 0;
    std::uint64_t edges = 0;
    std::uint64_t programmaticEdges = 0;
    /// Only the kinds that occur.
    std::map<Kind, std::uint64_t> kinds;
    std::uint64_t topLevelCards = 0;

    std::uint64_t runs = 0;
    /// Of graphs, not of plain streams. A run counts its traced launches, or its timed ones if it traced none.
    std::uint64_t launches = 0;
    /// Spans, by the kind of their node.
    std::uint64_t kernels = 0;
    std::uint64_t memcpys = 0;
    std::uint64_t memsets = 0;
    /// A plain sum, in which overlap counts twice.
    Nanoseconds kernelTime{};
};

Counts countsOf(const FileContents& contents);

/// What is missing from the file, such as after a cut, in whole sentences.
std::vector<std::string> warningsOf(const FileContents& contents);

} // namespace heddle
