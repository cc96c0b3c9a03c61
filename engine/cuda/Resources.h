#pragma once

#include "engine/cuda/Attachments.h"
#include "engine/cuda/Memory.h"

#include <set>

namespace heddle::cuda {

/// One version of a graph, with the document that it needs. The document's facts are current.
struct Snapshot {
    Document document;
    Topology topology;

    GraphView view() const { return {document, topology}; }
    /// Null unless the node launches a kernel that the code has.
    const KernelFacts* factsOf(const Node& node) const;
};
using SnapshotPointer = std::shared_ptr<const Snapshot>;

/// Hands out the same module, memory or event for as long as any attachment holds it. That is why a node that did not
/// change needs no update.
class Resources {
public:
    explicit Resources(const Gpu& gpu);

    const Gpu& gpu() const { return m_gpu; }
    Journal& journal() { return m_journal; }
    Memory& memory() { return m_memory; }
    Attachments& attachments() { return m_attachments; }
    /// The one that holds this kernel: the document's compiled source, or a linked binary.
    std::shared_ptr<Module> module(const Document& document, const KernelFacts& kernel);
    /// Loads every module that the graph needs.
    std::set<std::shared_ptr<Module>> modules(const Snapshot& snapshot);
    std::shared_ptr<Storage> storage(const Buffer& buffer);
    std::shared_ptr<CUevent_st> event(const EventName& name);
    Module& stampCollector();

private:
    std::shared_ptr<Storage> makeStorage(const Buffer& buffer);

    const Gpu& m_gpu;
    Journal m_journal;
    Memory m_memory{m_gpu, m_journal};
    Attachments m_attachments{m_journal};
    std::map<std::tuple<std::uint64_t, std::vector<FunctionName>, std::string>, std::weak_ptr<Module>> m_modules;
    std::map<std::tuple<BufferName, Bytes, MemoryKind>, std::weak_ptr<Storage>> m_storage;
    std::map<EventName, std::weak_ptr<CUevent_st>> m_events;
    std::unique_ptr<Module> m_stampCollector;
};

} // namespace heddle::cuda
