#pragma once

#include "engine/graph/Graph.h"
#include "engine/graph/KernelFacts.h"
#include "engine/graph/StreamProgram.h"

namespace heddle {

/// Kernel source, buffers, and the graphs and stream programs that use them. Copies share nodes and source.
struct Document {
    Shared<std::string> source;
    /// From the latest compile, which may be of an older source. Rules use currentFacts.
    std::optional<Shared<SourceFacts>> facts;
    std::vector<Buffer> buffers;
    /// Never empty.
    std::vector<Graph> definitions{Graph{}};
    std::vector<StreamProgram> streamPrograms;

    const Buffer* find(const BufferName& name) const;
    const Graph* find(const GraphName& name) const;
    /// Null unless the facts are those of this very source. Hashes the source.
    const SourceFacts* currentFacts() const;

    bool operator==(const Document&) const = default;
};

} // namespace heddle
