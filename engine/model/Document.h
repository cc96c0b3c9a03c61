#pragma once

#include "engine/model/Code.h"
#include "engine/model/Graph.h"
#include "engine/model/KernelFacts.h"
#include "engine/model/Snapshot.h"
#include "engine/model/StreamProgram.h"

namespace heddle {

struct Constant {
    std::string name;
    std::string formula;

    bool operator==(const Constant&) const = default;
};

/// Kernel source, buffers, and the graphs and stream programs that use them. Copies share nodes and source.
struct Document {
    Shared<std::string> source;
    /// From the latest compile, which may be of an older source. Rules use currentFacts, and takeFacts sets them.
    std::optional<Shared<SourceFacts>> facts;
    std::vector<Buffer> buffers;
    /// Never empty.
    std::vector<Graph> graphs{Graph{}};
    std::vector<StreamProgram> streamPrograms;
    BuildSettings build;
    std::vector<Constant> constants;
    /// Not saved. A Linker reads the files, and `resolve` lists the templates that nodes launch.
    LinkedFiles linked;
    std::set<FunctionName> instances;
    /// A kernel's arguments are in the order of its parameters in `facts`. These are the last known parameters of the
    /// functions that `facts` lack, as after a compile error.
    std::map<FunctionName, std::vector<Parameter>> signatures;
    /// Its kernels are in `facts` too, after those of the source.
    std::optional<Shared<Snapshot>> snapshot;

    const Buffer* find(const BufferName& name) const;
    const Graph* find(const GraphName& name) const;
    bool hasCode() const { return !source->empty() || !build.files.empty() || !build.hostSource.empty(); }
    Code code() const;
    std::uint64_t codeHash() const { return hashOfCode(*source, build, linked.files); }
    /// Null unless the facts are those of this very code. Hashes the source.
    const SourceFacts* currentFacts() const;
    /// Whether the compiler would say more than `facts` do.
    bool needsCompiling() const;

    bool operator==(const Document&) const = default;
};

/// Whether the kernels of one would be the very same as those of the other.
bool sameCode(const Document& a, const Document& b);
/// Whether the buffers are the same, down to the files that they start from and are compared with.
bool sameBuffers(const Document& a, const Document& b);

} // namespace heddle
