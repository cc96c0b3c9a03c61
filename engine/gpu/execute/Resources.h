#pragma once

#include "engine/gpu/execute/Attachments.h"
#include "engine/gpu/execute/HostCode.h"
#include "engine/gpu/execute/Memory.h"
#include "engine/gpu/measure/Stamps.h"
#include "engine/gpu/measure/Stopwatch.h"

#include <set>

namespace heddle::cuda {

/// One version of a graph, with the document that it needs. The document's facts are current.
struct Revision {
    Document document;
    Topology topology;

    GraphView view() const { return {document, topology}; }
    /// Null unless the node launches a kernel that the code has.
    const KernelFacts* factsOf(const Node& node) const;
};
using RevisionPointer = std::shared_ptr<const Revision>;

class SavedMemory;

/// Hands out the same module, memory or event for as long as any attachment holds it. That is why a node that did not
/// change needs no update.
class Resources {
public:
    explicit Resources(const Gpu& gpu);

    const Gpu& gpu() const { return m_gpu; }
    Journal& journal() { return m_journal; }
    Memory& memory() { return m_memory; }
    Attachments& attachments() { return m_attachments; }
    /// The one that holds this kernel: the document's compiled source, or a linked binary. Source is compiled
    /// twice for the two kinds of stamping only if it waits or triggers, and has no variables that two would not share.
    std::shared_ptr<Module> module(const Document& document, const KernelFacts& kernel,
                                   Stamping stamping = Stamping::On);
    /// Loads every module that the graph needs, and its host code.
    std::set<std::shared_ptr<Module>> modules(const Revision& revision);
    std::shared_ptr<Storage> storage(const Document& document, const Buffer& buffer);
    /// Builds it on the first call. Throws Error unless the user has agreed to that.
    const HostCode& hostCode(const Document& document);
    std::shared_ptr<CUevent_st> event(const EventName& name);
    /// From now on it has the modules and buffers of this snapshot too.
    void adopt(SavedMemory& saved) { m_saved = &saved; }
    /// Throws Error if there is none.
    SavedMemory& saved() const;
    Module& stampCollector();
    Stopwatch& stopwatch();

private:
    std::shared_ptr<Storage> storageOfVariable(const Document& document, const Buffer& buffer);
    std::shared_ptr<Storage> makeStorage(const Buffer& buffer);

    const Gpu& m_gpu;
    Journal m_journal;
    Memory m_memory{m_gpu, m_journal};
    Attachments m_attachments{m_journal};
    std::map<std::tuple<std::uint64_t, std::vector<FunctionName>, std::string, Stamping>, std::weak_ptr<Module>>
        m_modules;
    /// The latest second compilation, which no attachment holds from one run to the next.
    std::shared_ptr<Module> m_unstamped;
    std::map<std::tuple<BufferName, Bytes, MemoryKind>, std::weak_ptr<Storage>> m_storage;
    std::map<EventName, std::weak_ptr<CUevent_st>> m_events;
    std::map<std::uint64_t, HostCode> m_hostCode;
    SavedMemory* m_saved = nullptr;
    std::unique_ptr<Module> m_stampCollector;
    std::optional<Stopwatch> m_stopwatch;
};

} // namespace heddle::cuda
