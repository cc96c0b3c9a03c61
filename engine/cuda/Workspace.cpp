#include "engine/cuda/Workspace.h"

#include "engine/capture/Capture.h"
#include "engine/cuda/Inspect.h"
#include "engine/cuda/StreamWorkload.h"
#include "engine/document/DocumentFile.h"
#include "engine/update/Executable.h"

namespace heddle::cuda {
namespace {

Document readWithFacts(const std::string& text, std::vector<LinkedFile> files) {
    Document document = readDocument(text, "the request");
    document.linked.files = std::move(files);
    if (document.currentFacts() == nullptr) {
        document.facts = inspectCode(document.code());
    }
    return document;
}

} // namespace

Graph adaptedTo(const DeviceInfo& device, Graph graph) {
    for (Edge& edge : graph.edges) {
        if (isProgrammatic(edge.type) && !device.overlapsProgrammaticEdges()) {
            edge.type = EdgeType::Full;
        }
    }
    return graph;
}

bool Workspace::serve(const Request& request) {
    try {
        std::visit([this](const auto& kind) { this->handle(kind); }, request);
        m_outlet.emitEvent(Done{});
        return true;
    } catch (const std::exception& error) {
        const Failed failure = describe(error);
        m_outlet.emitEvent(failure);
        return failure.kind != FailureKind::Fault;
    }
}

Failed Workspace::describe(const std::exception& error) const {
    if (dynamic_cast<const Unavailable*>(&error) != nullptr) {
        return {FailureKind::Unavailable, error.what()};
    }
    // After a fault every call fails in the same way, whichever one met it first.
    const CUresult health = m_gpu ? CU_RAW(cuStreamSynchronize)(m_gpu->stream()) : CUDA_SUCCESS;
    if (const std::string_view fault = faultOf(health); !fault.empty()) {
        const char* name = "";
        CU_RAW(cuGetErrorName)(health, &name);
        return {FailureKind::Fault,
                fmt::format("A kernel {} ({}). The next Run starts a fresh GPU process.", fault, name)};
    }
    if (const auto* ofNode = dynamic_cast<const NodeError*>(&error)) {
        return {FailureKind::Refused, error.what(), {ofNode->node}};
    }
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) {
        return {FailureKind::Refused, "This machine has too little memory to fill and read the buffers."};
    }
    return {FailureKind::Refused, error.what()};
}

Resources& Workspace::resources() {
    if (!m_resources) {
        m_resources.emplace(m_gpu.emplace());
    }
    return *m_resources;
}

SnapshotPointer Workspace::snapshotOf(const Document& document, Graph graph) {
    Topology topology(adaptedTo(resources().gpu().info(), std::move(graph)));
    if (topology.hasCycle()) {
        throw Error("The graph has a cycle.");
    }
    return std::make_shared<Snapshot>(Snapshot{withOnly(document, {}), std::move(topology)});
}

void Workspace::handle(const CompileRequest& request) {
    m_outlet.emitEvent(Compiled{inspectCode(request.code)});
}

void Workspace::handle(const DeviceRequest& /*request*/) {
    m_outlet.emitEvent(resources().gpu().info());
}

void Workspace::handle(const DestroyRequest& request) {
    m_executables.erase(request.executable);
}

void Workspace::handle(const RunRequest& request) {
    handle(DeviceRequest{});
    const Document document = readWithFacts(request.document, request.files);
    ExecutableState state{snapshotOf(document, document.definitions.front())};
    Graph effective = document.definitions.back();
    effective.name = document.definitions.front().name;
    state.effective = document.definitions.size() > 1 ? snapshotOf(document, effective) : state.definition;
    if (state.effective->topology.size() != state.definition->topology.size()) {
        throw Error("Overrides cannot add or remove nodes.");
    }
    state.disabled = {request.disabled.begin(), request.disabled.end()};
    run(request.executable, state, withOnly(document, std::move(effective)), {request.launches, request.wholeBuffers});
}

void Workspace::handle(const StreamsRequest& request) {
    handle(DeviceRequest{});
    const Document document = readWithFacts(request.document, request.files);
    const StreamProgram& program = document.streamPrograms.at(0);
    const Graph predicted = predictCapture(program).graph;
    StreamWorkload workload(resources(), snapshotOf(document, predicted), program);
    if (request.mode == LaunchMode::Streams) {
        startRun({.executable = request.executable, .mode = LaunchMode::Streams}, withOnly(document, predicted));
        measure(resources(), workload, {request.launches, request.wholeBuffers}, m_outlet);
        return;
    }
    const Document captured = withOnly(document, workload.capture());
    m_outlet.emitEvent(Captured{writeDocument(captured)});
    const SnapshotPointer snapshot = snapshotOf(document, captured.definitions.front());
    run(request.executable, {snapshot, snapshot}, captured, {request.launches, request.wholeBuffers});
}

void Workspace::run(ExecutableId id, const ExecutableState& state, const Document& asWritten,
                    const MeasureOptions& options) {
    LiveExecutable& executable = m_executables.try_emplace(id, resources()).first->second;
    try {
        if (Tracer* tracer = m_gpu->tracer()) {
            tracer->setEnabled(true);
        }
        const Updated update = executable.follow(state);
        startRun({.executable = id,
                  .version = executable.version(),
                  .disabled = {state.disabled.begin(), state.disabled.end()}},
                 asWritten);
        m_outlet.emitEvent(update);
        measure(resources(), executable, options, m_outlet);
    } catch (...) {
        CU_RAW(cuStreamSynchronize)(m_gpu->stream());
        m_executables.erase(id);
        throw;
    }
}

void Workspace::startRun(RunStarted started, const Document& asWritten) {
    started.document = writeDocument(asWritten);
    started.files = asWritten.linked.files;
    for (LinkedFile& file : started.files) {
        if (file.role == FileRole::Data || file.role == FileRole::Binary) {
            file.contents = {};
        }
    }
    m_outlet.emitEvent(started);
    const DeviceInfo& device = m_gpu->info();
    const Graph& graph = asWritten.definitions.front();
    if (adaptedTo(device, graph) != graph) {
        m_outlet.emitEvent(Logged{
            LogSource::Heddle, fmt::format("Programmatic edges cannot overlap on the {}, which is older than Hopper. "
                                           "They ran as full edges.",
                                           device.name)});
    }
}

} // namespace heddle::cuda
