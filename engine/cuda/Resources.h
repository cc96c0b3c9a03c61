#pragma once

#include "engine/cuda/HostFunction.h"
#include "engine/cuda/Module.h"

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

/// What one version of one node's parameters points to. It keeps all of that alive.
struct Attachment {
    std::shared_ptr<Module> module;
    std::vector<std::shared_ptr<Storage>> buffers;
    std::shared_ptr<CUevent_st> event;
    std::unique_ptr<HostFunction> host;
};
using AttachmentPointer = std::shared_ptr<const Attachment>;

/// Hands out the same module, memory or event for as long as any attachment holds it. That is why a node that did not
/// change needs no update.
class Resources {
public:
    explicit Resources(const Gpu& gpu) : m_gpu(gpu) {}

    const Gpu& gpu() const { return m_gpu; }
    /// The one that holds this kernel: the document's compiled source, or a linked binary.
    std::shared_ptr<Module> module(const Document& document, const KernelFacts& kernel);
    /// Loads every module that the graph needs.
    std::set<std::shared_ptr<Module>> modules(const Snapshot& snapshot);
    std::shared_ptr<Storage> storage(const Buffer& buffer);
    std::shared_ptr<CUevent_st> event(const EventName& name);
    Module& stampCollector();

private:
    const Gpu& m_gpu;
    std::map<std::tuple<std::uint64_t, std::vector<FunctionName>, std::string>, std::weak_ptr<Module>> m_modules;
    std::map<std::tuple<BufferName, Bytes, MemoryKind>, std::weak_ptr<Storage>> m_storage;
    std::map<EventName, std::weak_ptr<CUevent_st>> m_events;
    std::unique_ptr<Module> m_stampCollector;
};

} // namespace heddle::cuda
