#pragma once

#include "engine/gpu/execute/Lookups.h"

namespace heddle::cuda {

/// What was settled while one graph was built.
struct Bindings {
    /// Built as empty nodes: see `disabledMemsets`.
    std::set<NodeName> emptied;
    std::map<BufferName, CUdeviceptr> allocations;
    std::map<NodeName, CUgraphConditionalHandle> conditions;
};

/// A failure that one node caused.
class NodeError : public Error {
public:
    NodeError(NodeName name, std::string_view cause)
        : Error(fmt::format("Node {} cannot run: {}.", name.text, cause)), node(std::move(name)) {}

    NodeName node;
};

/// Does `work`, and blames the node for any Error but a lack of memory, which is the whole graph's.
template <class Work>
void onBehalfOf(const NodeName& node, const Work& work) {
    try {
        work();
    } catch (const Unavailable&) {
        throw;
    } catch (const DriverError& error) {
        if (error.result == CUDA_ERROR_OUT_OF_MEMORY) {
            throw;
        }
        throw NodeError(node, error.what());
    } catch (const Error& error) {
        throw NodeError(node, error.what());
    }
}

/// A node as the driver takes it. It is prepared in full before anything is changed, so a failure changes nothing.
class NodeParams {
public:
    /// `same` is the attachment that this version of the node already has, if it has one.
    NodeParams(Resources& resources, const Document& document, const Bindings& bindings, const Node& node,
               const Attachment* same = nullptr);
    NodeParams(Lookups& lookups, const Bindings& bindings, const Node& node);
    NodeParams(const NodeParams&) = delete;
    NodeParams& operator=(const NodeParams&) = delete;

    CUgraphNodeParams& raw() { return m_raw; }
    Attachment&& takeAttachment() { return std::move(m_attachment); }
    /// Empty unless it is a call.
    const std::vector<CapturedNode>& captured() const { return m_child.nodes; }
    /// The graphs to fill, once `added` has been made from these parameters.
    std::vector<CUgraph> bodiesOf(CUgraphNode added) const;
    /// Sets the launch attributes of `added`, or binds the address that the driver chose for its allocation.
    void complete(CUgraphNode added, Bindings& bindings) const;

private:
    void fill(const Kernel& kernel);
    void fill(const Memcpy& copy);
    void fill(const Memset& set);
    void fill(const Host& host);
    static void fill(const Empty& /*empty*/) {}
    void fill(const EventRecord& record);
    void fill(const EventWait& wait);
    void fill(const Alloc& alloc);
    void fill(const Free& free);
    void fill(const Child& child);
    void fill(const Conditional& conditional);
    static void fill(const Other& other);
    void fill(const Call& call);

    void fill();
    void pack(const Kernel& invocation, const ArgumentLayout& layout);
    void encodeTensorMap(const StructArgument& fields, void* to);
    const Buffer& buffer(const BufferName& name) const { return m_lookups.buffer(name).declared; }
    CUdeviceptr addressOf(const BufferRef& reference);
    std::uint64_t movedBy(const BufferName& name);
    CUgraphConditionalHandle conditionOf(const NodeName& name) const;

    std::optional<Lookups> m_ownLookups;
    Lookups& m_lookups;
    Resources& m_resources = m_lookups.resources();
    const Document& m_document = m_lookups.document();
    const Bindings& m_bindings;
    const Node& m_node;
    CUgraphNodeParams m_raw;
    Attachment m_attachment;
    std::optional<ArgumentBlock> m_arguments;
    std::size_t m_blockSize = 0;
    std::array<void*, 5> m_extra{};
    /// For a child graph node too, as an empty graph.
    CapturedCall m_child;
};

/// Those that are not at their defaults.
std::vector<CUlaunchAttribute> launchAttributes(const Kernel& kernel);

CUgraphConditionalHandle makeCondition(const Gpu& gpu, CUgraph graph, const Conditional& conditional);
CUDA_GRAPH_INSTANTIATE_PARAMS instantiateParams(const InstantiateFlags& flags, CUstream uploadOn);

} // namespace heddle::cuda
