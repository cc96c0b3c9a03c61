#include "engine/gpu/recorder/Executables.h"

#include "engine/gpu/recorder/Allocations.h"
#include "engine/gpu/recorder/Nvtx.h"
#include "engine/gpu/recorder/ParamsReader.h"

#include <memory>

namespace heddle::recorder {
namespace {

using Clones = std::vector<raw::NodeClone>;

/// A plain pointer: the program's destructors may call the driver after this thread's own have run.
thread_local Clones* collectedClones = nullptr;

Clones takeClones() {
    const std::unique_ptr<Clones> clones(std::exchange(collectedClones, nullptr));
    return clones ? std::move(*clones) : Clones();
}

void collectClones() {
    takeClones();
    collectedClones = new Clones;
}

std::optional<raw::FreeMemory> freeMemoryAround(const DriverCall& call) {
    const std::optional<Bytes> after = call.entry.freeMemory ? freeDeviceMemory() : std::nullopt;
    return after ? std::optional(raw::FreeMemory{*call.entry.freeMemory, *after}) : std::nullopt;
}

/// Every call that changes one node of an executable begins with these.
using NodeCall = cuGraphExecNodeSetParams_params;

} // namespace

bool Executables::isCloningNodes() {
    return collectedClones != nullptr;
}

void Executables::nodeCloned(const CUpti_GraphData& data) {
    collectedClones->push_back({idOf(data.originalNode), idOf(data.node)});
}

raw::ExecId Executables::find(CUgraphExec executable) {
    const std::scoped_lock lock(m_mutex);
    const auto known = m_known.find(executable);
    return known != m_known.end() ? known->second.id : raw::ExecId{};
}

void Executables::entering(const DriverCall& call) {
    switch (call.id) {
    case CALL_ID(cuGraphLaunch):
    case CALL_ID(cuGraphLaunch_ptsz):
        enteringLaunch(call, true);
        return m_hostSources.launching(call.entry.executable, call.entry.traced);
    case CALL_ID(cuGraphUpload):
    case CALL_ID(cuGraphUpload_ptsz):
        return enteringLaunch(call, false);
    case CALL_ID(cuGraphInstantiate):
    case CALL_ID(cuGraphInstantiate_v2):
    case CALL_ID(cuGraphInstantiateWithFlags):
    case CALL_ID(cuGraphInstantiateWithParams):
    case CALL_ID(cuGraphInstantiateWithParams_ptsz):
        call.entry.holdsTracing = m_graphs.hasSeenConditionals();
        if (call.entry.holdsTracing) {
            m_tracing.holdForInstantiation(true);
        }
        call.entry.freeMemory = freeDeviceMemory();
        return collectClones();
    case CALL_ID(cuGraphExecUpdate):
    case CALL_ID(cuGraphExecUpdate_v2):
        return collectClones();
    case CALL_ID(cuGraphExecDestroy):
        call.entry.executable = find(call.as<cuGraphExecDestroy_params>().hGraphExec);
        return;
    default:
        return;
    }
}

void Executables::enteringLaunch(const DriverCall& call, bool runs) {
    std::unique_lock lock(m_mutex);
    if (const auto known = m_known.find(call.as<cuGraphLaunch_params>().hGraph); known != m_known.end()) {
        call.entry.executable = known->second.id;
        const std::uint64_t launch = runs ? ++known->second.launches : 0;
        call.entry.isFirstLaunch = launch == 1;
        const bool pauses = runs && m_pause.isDue(launch, known->second.offered);
        const bool uploads = !std::exchange(known->second.isUploaded, true);
        lock.unlock();
        if (pauses) {
            m_pause.beforeLaunch(call.entry.executable, launch);
        }
        if (uploads) {
            call.entry.freeMemory = freeDeviceMemory();
        }
    }
}

void Executables::returned(const DriverCall& call) {
    switch (call.id) {
    case CALL_ID(cuGraphLaunch):
    case CALL_ID(cuGraphLaunch_ptsz):
        m_spool.write(raw::GraphLaunched{call.call, call.entry.executable,
                                         numberOf(call.resolve(call.as<cuGraphLaunch_params>().hStream)),
                                         call.entry.traced && m_tracing.isOn(), freeMemoryAround(call)});
        return m_tracing.graphLaunched();
    case CALL_ID(cuGraphUpload):
    case CALL_ID(cuGraphUpload_ptsz):
        return m_spool.write(raw::GraphUploaded{call.call, call.entry.executable, freeMemoryAround(call)});
    case CALL_ID(cuGraphInstantiate):
    case CALL_ID(cuGraphInstantiate_v2): {
        const auto& params = call.as<cuGraphInstantiate_v2_params>();
        return instantiated(call, params.phGraphExec, params.hGraph, 0, params.phErrorNode);
    }
    case CALL_ID(cuGraphInstantiateWithFlags): {
        const auto& params = call.as<cuGraphInstantiateWithFlags_params>();
        return instantiated(call, params.phGraphExec, params.hGraph, params.flags, nullptr);
    }
    case CALL_ID(cuGraphInstantiateWithParams):
    case CALL_ID(cuGraphInstantiateWithParams_ptsz): {
        const auto& params = call.as<cuGraphInstantiateWithParams_params>();
        const auto details = params.instantiateParams ? *params.instantiateParams : CUDA_GRAPH_INSTANTIATE_PARAMS{};
        return instantiated(call, params.phGraphExec, params.hGraph, details.flags, &details.hErrNode_out,
                            details.result_out);
    }
    case CALL_ID(cuGraphExecUpdate): {
        const auto& params = call.as<cuGraphExecUpdate_params>();
        return updated(call, params.hGraphExec, params.hGraph,
                       {params.updateResult_out ? *params.updateResult_out : CU_GRAPH_EXEC_UPDATE_ERROR,
                        params.hErrorNode_out ? *params.hErrorNode_out : nullptr, nullptr});
    }
    case CALL_ID(cuGraphExecUpdate_v2): {
        const auto& params = call.as<cuGraphExecUpdate_v2_params>();
        return updated(call, params.hGraphExec, params.hGraph,
                       params.resultInfo ? *params.resultInfo
                                         : CUgraphExecUpdateResultInfo{CU_GRAPH_EXEC_UPDATE_ERROR, nullptr, nullptr});
    }
    case CALL_ID(cuGraphNodeSetEnabled): {
        const auto& params = call.as<cuGraphNodeSetEnabled_params>();
        return m_spool.write(
            raw::NodeEnabled{call.call, find(params.hGraphExec), idOf(params.hNode), params.isEnabled != 0});
    }
    case CALL_ID(cuGraphExecDestroy):
        return destroyed(call);
    case CALL_ID(cuGraphExecNodeSetParams):
    case CALL_ID(cuGraphExecKernelNodeSetParams):
    case CALL_ID(cuGraphExecKernelNodeSetParams_v2):
    case CALL_ID(cuGraphExecMemcpyNodeSetParams):
    case CALL_ID(cuGraphExecMemsetNodeSetParams):
    case CALL_ID(cuGraphExecHostNodeSetParams):
    case CALL_ID(cuGraphExecChildGraphNodeSetParams):
    case CALL_ID(cuGraphExecEventRecordNodeSetEvent):
    case CALL_ID(cuGraphExecEventWaitNodeSetEvent):
    case CALL_ID(cuGraphExecBatchMemOpNodeSetParams):
    case CALL_ID(cuGraphExecExternalSemaphoresSignalNodeSetParams):
    case CALL_ID(cuGraphExecExternalSemaphoresWaitNodeSetParams):
        return nodeUpdated(call);
    default:
        return;
    }
}

void Executables::instantiated(const DriverCall& call, CUgraphExec* executable, CUgraph graph, std::uint64_t flags,
                               const CUgraphNode* errorNode, CUgraphInstantiateResult result) {
    raw::Instantiated record{.call = call.call,
                             .flags = flags,
                             .device = currentDevice(),
                             .clones = takeClones(),
                             .freeMemory = freeMemoryAround(call),
                             .ranges = openRanges(m_spool),
                             .result = result};
    if (call.entry.holdsTracing) {
        m_tracing.holdForInstantiation(false);
    }
    record.listing = m_graphs.listing(graph);
    if (call.succeeded()) {
        TOOLS(cuptiGetGraphExecId, *executable, &record.tracedAs);
        std::vector<HostSources::Source> sources = m_graphs.hostSourcesOf(graph);
        const std::scoped_lock lock(m_mutex);
        record.executable = {++m_last.value};
        m_hostSources.watch(record.executable, std::move(sources));
        m_known[*executable] = {record.executable};
    } else if (errorNode != nullptr && record.listing) {
        record.errorNode = m_graphs.idIfIn(graph, *errorNode);
    }
    m_spool.write(std::move(record));
    // The first launch of a new graph is a likely place for a crash.
    m_spool.flush();
}

void Executables::updated(const DriverCall& call, CUgraphExec executable, CUgraph graph,
                          CUgraphExecUpdateResultInfo outcome) {
    raw::GraphUpdate record{.call = call.call, .executable = find(executable), .clones = takeClones()};
    record.listing = m_graphs.listing(graph);
    // After any other result, `outcome` may be whatever was on the program's stack.
    if (call.result == CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE) {
        record.result = outcome.result;
        record.errorNode = m_graphs.idIfIn(graph, outcome.errorNode);
        record.errorFromNode = m_graphs.idIfIn(graph, outcome.errorFromNode);
    } else if (!call.succeeded()) {
        record.result = CU_GRAPH_EXEC_UPDATE_ERROR;
    } else {
        m_hostSources.watch(record.executable, m_graphs.hostSourcesOf(graph));
    }
    m_spool.write(std::move(record));
}

void Executables::nodeUpdated(const DriverCall& call) {
    raw::NodeUpdate record{call.call, find(call.as<NodeCall>().hGraphExec), idOf(call.as<NodeCall>().hNode)};
    const RelaxedCapture relaxed;
    ParamsReader reader(m_spool);
    switch (call.succeeded() ? call.id : 0) {
    case CALL_ID(cuGraphExecNodeSetParams): {
        const CUgraphNodeParams& params = *call.as<NodeCall>().nodeParams;
        record.params = reader.read(params);
        if (params.type == CU_GRAPH_NODE_TYPE_GRAPH) {
            record.child = m_graphs.listing(params.graph.graph);
        }
        break;
    }
    case CALL_ID(cuGraphExecKernelNodeSetParams):
        record.params = reader.readKernel(*call.as<cuGraphExecKernelNodeSetParams_params>().nodeParams);
        break;
    case CALL_ID(cuGraphExecKernelNodeSetParams_v2):
        record.params = reader.readKernel(*call.as<cuGraphExecKernelNodeSetParams_v2_params>().nodeParams);
        break;
    case CALL_ID(cuGraphExecMemcpyNodeSetParams):
        record.params = ParamsReader::readMemcpy(*call.as<cuGraphExecMemcpyNodeSetParams_params>().copyParams);
        break;
    case CALL_ID(cuGraphExecMemsetNodeSetParams):
        record.params = ParamsReader::readMemset(*call.as<cuGraphExecMemsetNodeSetParams_params>().memsetParams);
        break;
    case CALL_ID(cuGraphExecChildGraphNodeSetParams):
        record.child = m_graphs.listing(call.as<cuGraphExecChildGraphNodeSetParams_params>().childGraph);
        break;
    case CALL_ID(cuGraphExecEventRecordNodeSetEvent):
    case CALL_ID(cuGraphExecEventWaitNodeSetEvent):
        record.params = raw::EventParams{numberOf(call.as<cuGraphExecEventWaitNodeSetEvent_params>().event)};
        break;
    default:
        break;
    }
    if (const auto* kernel = std::get_if<raw::KernelParams>(&record.params); kernel && m_modules.hasAsked()) {
        m_modules.ask(reader.symbolOf(*kernel));
    }
    m_spool.write(std::move(record));
}

void Executables::destroyed(const DriverCall& call) {
    if (!call.succeeded()) {
        return;
    }
    m_spool.write(raw::ExecutableDestroyed{call.call, call.entry.executable});
    m_hostSources.watch(call.entry.executable, {});
    const std::scoped_lock lock(m_mutex);
    // Another thread may have been given the same handle already.
    const auto known = m_known.find(call.as<cuGraphExecDestroy_params>().hGraphExec);
    if (known != m_known.end() && known->second.id == call.entry.executable) {
        m_known.erase(known);
    }
}

} // namespace heddle::recorder
