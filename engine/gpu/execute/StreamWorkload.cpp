#include "engine/gpu/execute/StreamWorkload.h"

#include "engine/gpu/execute/Dependencies.h"

#include <algorithm>
#include <numeric>

namespace heddle::cuda {
namespace {

void launchKernel(const Kernel& kernel, const CUDA_KERNEL_NODE_PARAMS_v3& params, bool programmatic, CUstream on) {
    std::vector<CUlaunchAttribute> attributes = launchAttributes(kernel);
    if (programmatic) {
        attributes.push_back({.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION});
        attributes.back().value.programmaticStreamSerializationAllowed = 1;
    }
    const CUlaunchConfig config{params.gridDimX,       params.gridDimY,
                                params.gridDimZ,       params.blockDimX,
                                params.blockDimY,      params.blockDimZ,
                                params.sharedMemBytes, on,
                                attributes.data(),     static_cast<unsigned>(attributes.size())};
    CU(cuLaunchKernelEx, &config, params.func, params.kernelParams, nullptr);
}

void launchMemset(const CUDA_MEMSET_NODE_PARAMS_v2& set, CUstream on) {
    if (set.elementSize == 1) {
        CU(cuMemsetD2D8Async, set.dst, set.pitch, set.value, set.width, set.height, on);
    } else if (set.elementSize == 2) {
        CU(cuMemsetD2D16Async, set.dst, set.pitch, set.value, set.width, set.height, on);
    } else {
        CU(cuMemsetD2D32Async, set.dst, set.pitch, set.value, set.width, set.height, on);
    }
}

CUstreamCaptureMode driverMode(CaptureMode mode) {
    constexpr std::array modes{CU_STREAM_CAPTURE_MODE_GLOBAL, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL,
                               CU_STREAM_CAPTURE_MODE_RELAXED};
    return modes.at(static_cast<std::size_t>(mode));
}

CUgraphNode lastCaptured(CUstream on) {
    CUstreamCaptureStatus status{};
    const CUgraphNode* tips = nullptr;
    const CUgraphEdgeData* data = nullptr;
    std::size_t count = 0;
    CU(cuStreamGetCaptureInfo, on, &status, nullptr, nullptr, &tips, &data, &count);
    if (status != CU_STREAM_CAPTURE_STATUS_ACTIVE || count != 1) {
        throw Error("its stream has not joined the capture, so the work ran at once");
    }
    return *tips;
}

} // namespace

StreamWorkload::StreamWorkload(Resources& resources, RevisionPointer predicted, StreamProgram program)
    : m_resources(resources),
      m_revision(std::move(predicted)),
      m_program(std::move(program)),
      m_params(m_revision->topology.size()),
      m_attachments(m_params.size()) {
    // Loading code and allocating buffers are themselves calls that a capture forbids, so they come first.
    for (const Buffer& buffer : m_revision->document.buffers) {
        if (buffer.memory == MemoryKind::Graph) {
            m_bindings.allocations[buffer.name] = 0;
        }
    }
    for (NodeIndex index = 0; index < m_params.size(); ++index) {
        const Node& node = m_revision->topology.node(index);
        onBehalfOf(node.name, [&] {
            m_params[index] = std::make_unique<NodeParams>(resources, m_revision->document, m_bindings, node);
        });
        m_attachments[index] = m_params[index]->takeAttachment();
        const auto moves = [&](const BufferName& name) { return m_bindings.allocations.contains(name); };
        if (node.kind() != Kind::Host && std::ranges::any_of(buffersUsed(node.operation), moves)) {
            m_params[index].reset();
        }
    }
    for (const StreamStep& step : m_program.steps) {
        stream(step.stream);
    }
}

CUstream StreamWorkload::stream(std::uint32_t number) {
    if (number == 0) {
        return m_resources.gpu().stream();
    }
    return (m_streams.contains(number) ? m_streams[number] : m_streams[number] = makeStream()).get();
}

CUevent StreamWorkload::event(const EventName& name) {
    return (m_events.contains(name) ? m_events[name] : m_events[name] = makeEvent(CU_EVENT_DISABLE_TIMING)).get();
}

void StreamWorkload::issueWork(NodeIndex index, bool programmatic, CUstream on) {
    const Node& node = m_revision->topology.node(index);
    std::optional<NodeParams> fresh;
    const CUgraphNodeParams& raw = m_params[index]
                                       ? m_params[index]->raw()
                                       : fresh.emplace(m_resources, m_revision->document, m_bindings, node).raw();
    switch (node.kind()) {
    case Kind::Kernel:
        launchKernel(*node.as<Kernel>(), raw.kernel,
                     programmatic && m_resources.gpu().info().overlapsProgrammaticEdges(), on);
        break;
    case Kind::Memcpy:
        CU(cuMemcpy3DAsync, &raw.memcpy.copyParams, on);
        break;
    case Kind::Memset:
        launchMemset(raw.memset, on);
        break;
    case Kind::Host:
        CU(cuLaunchHostFunc, on, raw.host.fn, raw.host.userData);
        break;
    case Kind::Alloc:
        m_bindings.allocations[node.as<Alloc>()->buffer] =
            m_resources.memory().source(m_capturing ? graphMemory : defaultPool).allocate({raw.alloc.bytesize}, on);
        break;
    case Kind::Free:
        CU(cuMemFreeAsync, raw.free.dptr, on);
        break;
    default:
        throw Error(fmt::format("a stream has no call that makes a {} node", spell(node.kind())));
    }
}

void StreamWorkload::issueAll(const std::function<void(CUstream)>& afterWork) {
    NodeIndex next = 0;
    for (std::size_t number = 0; number < m_program.steps.size(); ++number) {
        CUstream on = stream(m_program.steps[number].stream);
        const Overloaded issue{[&](const StreamWork& work) {
                                   issueWork(next++, work.programmatic, on);
                                   afterWork(on);
                               },
                               [&](const StreamRecord& call) { CU(cuEventRecord, event(call.event), on); },
                               [&](const StreamWait& call) { CU(cuStreamWaitEvent, on, event(call.event), 0); },
                               [&](StreamSynchronize) { CU(cuStreamSynchronize, on); },
                               [&](BlockingAllocation) { const Storage scratch(Bytes{256}, MemoryKind::Device); }};
        try {
            std::visit(issue, m_program.steps[number].call);
        } catch (const Error& error) {
            throw Error(fmt::format("Step {} was refused: {}.", number + 1, error.what()));
        }
    }
}

void StreamWorkload::launch() {
    m_capturing = false;
    issueAll([](CUstream) {});
}

Graph StreamWorkload::capture() {
    std::vector<CUgraphNode> handles;
    CUgraph graph = nullptr;
    m_capturing = true;
    CU(cuStreamBeginCapture, stream(0), driverMode(m_program.mode));
    try {
        issueAll([&](CUstream on) { handles.push_back(lastCaptured(on)); });
    } catch (const Error&) {
        // Ending even a broken capture gives the stream back.
        CU_RAW(cuStreamEndCapture)(stream(0), &graph);
        const Owned<CUgraph> discarded(graph);
        throw;
    }
    CU(cuStreamEndCapture, stream(0), &graph);
    const Owned<CUgraph> owner(graph);
    return readBack(graph, handles);
}

Graph StreamWorkload::readBack(CUgraph graph, const std::vector<CUgraphNode>& handles) const {
    const Topology& predicted = m_revision->topology;
    std::map<CUgraphNode, NodeId> ids;
    for (NodeIndex index = 0; index < handles.size(); ++index) {
        if (kindOfNode(handles[index]) == predicted.node(index).kind()) {
            ids[handles[index]] = predicted.node(index).id;
        }
    }
    if (ids.size() != predicted.size() || cuda::nodesOf(graph).size() != ids.size()) {
        throw Error("The driver's graph does not have one node of the expected kind for each step.");
    }
    Graph result{predicted.graph().name, predicted.graph().nodes};
    for (CUgraphNode node : handles) {
        for (const Dependency& dependency : dependenciesOf(node)) {
            result.edges.push_back({ids.at(dependency.from), ids.at(node), dependency.type});
        }
    }
    return result;
}

/// Correlation ids rise with each call, and each launch, memcpy and memset is one call.
std::vector<std::optional<NodeIndex>> StreamWorkload::nodesOf(std::span<const Activity> activities) const {
    std::map<std::uint32_t, std::optional<NodeIndex>> byCall;
    for (const Activity& activity : activities) {
        byCall[activity.correlation];
    }
    auto call = byCall.begin();
    for (NodeIndex index = 0; index < m_params.size() && call != byCall.end(); ++index) {
        if (m_revision->topology.node(index).kind() <= Kind::Memset) {
            (call++)->second = index;
        }
    }
    std::vector<std::optional<NodeIndex>> nodes;
    for (const Activity& activity : activities) {
        const auto node = byCall[activity.correlation];
        nodes.push_back(node && agrees(activity, *m_revision, *node) ? node : std::nullopt);
    }
    return nodes;
}

} // namespace heddle::cuda
