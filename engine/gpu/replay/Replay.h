#pragma once

#include "engine/gpu/measure/Measure.h"
#include "engine/gpu/replay/SavedMemory.h"

namespace heddle::cuda {

/// The snapshot that a process runs. It starts each launch from the saved memory, and judges what a launch leaves.
class Replay {
public:
    /// The folder's addresses must have been reserved.
    Replay(Resources& resources, const SnapshotFolder& folder);

    SavedMemory& memory() { return m_memory; }
    bool isEdited() const { return m_isEdited; }
    bool faultedInProgram() const { return m_folder.index().end == LaunchEnd::Faulted; }

    /// These three belong to one run, in this order. `start` comes just before its first launch, and `finish` after it.
    void prepare(const Revision& revision, const std::set<NodeName>& disabled);
    void start();
    void finish(const Document& document, const std::vector<BufferName>& wholeBuffers, const Outlet& outlet);

    /// Restores the memory, and fills with this byte the tensors that the saved graph writes before it reads them.
    void restoreWithout(std::uint8_t filling);
    /// Fills the tensors that are made just before this node.
    void fillAtBirth(const Revision& revision, NodeIndex node, NodeChain& chain, std::uint8_t filling) const;
    ReplayChecked compare(std::span<const Buffer> buffers, const ChangedPages& actual,
                          const ChangedPages& expected) const;

private:
    /// What the saved graph leaves when its outputs start as NaNs.
    struct Reference {
        ChangedPages pages;
        std::vector<Buffer> poisoned;
        /// By address, how much of each poisoned tensor the graph writes. The rest is its padding.
        std::map<std::uint64_t, Bytes> written;
    };

    const Reference& reference();
    /// Nothing if the poison changes the results.
    std::optional<Reference> runPoisoned(const BareExecutable& graph, std::vector<Buffer> poisoned,
                                         const ChangedPages& expected);
    void fill(std::span<const Buffer> buffers, std::uint8_t filling) const;
    Bytes bytesChangedIn(const ChangedPages& pages) const;

    Resources& m_resources;
    const SnapshotFolder& m_folder;
    SavedMemory m_memory{m_resources.gpu(), m_folder};
    Revision m_original;
    std::optional<Reference> m_reference;
    bool m_isEdited = false;
};

} // namespace heddle::cuda
