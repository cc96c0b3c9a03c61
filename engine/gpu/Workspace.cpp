#include "engine/gpu/Workspace.h"

#include "engine/formats/heddle/DocumentFile.h"
#include "engine/gpu/compile/Inspect.h"
#include "engine/gpu/execute/Shortage.h"
#include "engine/gpu/execute/StreamWorkload.h"
#include "engine/gpu/replay/Debugger.h"
#include "engine/gpu/replay/FixedAddresses.h"
#include "engine/model/Signatures.h"
#include "engine/predict/Capture.h"
#include "engine/predict/DriverFaults.h"
#include "engine/predict/Executable.h"

namespace heddle::cuda {
namespace {

void completeFacts(Document& document) {
    if (document.currentFacts() == nullptr) {
        takeFacts(document, inspectCode(document.code()));
    }
}

/// Names the executable or the source that a refused step was aimed at.
StepTaken refusalOf(const Request& request, std::string message) {
    StepTaken refusal{StepKind::Refused, std::move(message)};
    const auto aim = [&refusal](const auto& taken) {
        if constexpr (requires { taken.source; }) {
            refusal.source = taken.source;
        } else if constexpr (std::is_same_v<decltype(taken), const step::Launch&>) {
            refusal.executable = taken.executable;
        }
    };
    if (const auto* asked = std::get_if<StepRequest>(&request)) {
        std::visit(aim, asked->step);
    }
    return refusal;
}

LinkedFiles linkedOf(const RunRequest& request) {
    return {.files = request.files, .allowsHostCode = request.allowsHostCode};
}

/// The GPU, or the older one that the code is compiled for.
DeviceInfo targetOf(DeviceInfo device, const BuildSettings& build) {
    if (build.isBeforeHopper() && device.overlapsProgrammaticEdges()) {
        device = {.name = "architecture " + build.architecture};
    }
    return device;
}

Graph effectiveOf(const Document& document) {
    Graph effective = document.graphs.back();
    effective.name = document.graphs.front().name;
    return effective;
}

} // namespace

Graph adaptedTo(const DeviceInfo& device, Graph graph) {
    for (Edge& edge : graph.edges) {
        if (isProgrammatic(edge.type) && !device.overlapsProgrammaticEdges()) {
            edge.type = EdgeType::Default;
        }
    }
    return graph;
}

bool Workspace::serve(const Request& request) {
    std::optional<Failed> failure;
    try {
        std::visit([this](const auto& kind) { this->handle(kind); }, request);
    } catch (const std::exception& error) {
        failure = describe(error);
    }
    const bool healthy = !failure || failure->kind != FailureKind::Fault;
    if (isOpen() && healthy) {
        if (failure) {
            m_resources->journal().note(refusalOf(request, failure->message));
        }
        tidy({});
        m_lastRequest = m_resources->journal().now();
    }
    m_outlet.emitEvent(failure ? Event(*failure) : Done{});
    return healthy;
}

void Workspace::idle() {
    if (isOpen()) {
        tidy(m_resources->journal().now() - m_lastRequest);
    }
}

void Workspace::tidy(Nanoseconds idleFor) {
    try {
        m_executables->launcher().watch();
        m_executables->releaseOldIfDue(idleFor);
        m_resources->attachments().collect();
        m_resources->memory().sample();
    } catch (const Error&) {
        // Only a lost context throws here. The next request fails in the same way, and reports it.
        return;
    }
    if (std::vector<JournalEntry> entries = m_resources->journal().take(); !entries.empty()) {
        m_outlet.emitEvent(JournalBatch{std::move(entries)});
    }
}

Failed Workspace::describe(const std::exception& error) const {
    if (dynamic_cast<const Unavailable*>(&error) != nullptr) {
        return {FailureKind::Unavailable, error.what()};
    }
    if (dynamic_cast<const NeedsFreshProcess*>(&error) != nullptr) {
        return {FailureKind::NeedsFreshProcess, error.what()};
    }
    if (dynamic_cast<const MemoryStranded*>(&error) != nullptr) {
        return {FailureKind::Fault, error.what()};
    }
    // After a fault every call fails in the same way, whichever one met it first.
    const bool holding = m_executables && m_executables->isHolding();
    const CUresult health = m_gpu && !holding ? CU_RAW(cuStreamSynchronize)(m_gpu->stream()) : CUDA_SUCCESS;
    if (const std::string_view fault = faultOf(health); !fault.empty()) {
        const char* name = "";
        CU_RAW(cuGetErrorName)(health, &name);
        const bool isPoisoned = m_replay && m_replay->isEdited();
        return {FailureKind::Fault, fmt::format("A kernel {} ({}). {}{}The next Run starts a fresh GPU process.", fault,
                                                name, health == CUDA_ERROR_LAUNCH_FAILED ? m_otherCausesOfFailure : "",
                                                isPoisoned ? "An edited snapshot's temporaries start with all bits "
                                                             "set, so an index that is no longer written is -1. "
                                                           : "")};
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
        m_executables.emplace(m_resources.emplace(m_gpu ? *m_gpu : m_gpu.emplace()));
    }
    return *m_resources;
}

Executables& Workspace::executables() {
    resources();
    return *m_executables;
}

RevisionPointer Workspace::revisionOf(const Document& document, Graph graph) {
    Topology topology(adaptedTo(targetOf(resources().gpu().info(), document.build), std::move(graph)));
    if (topology.hasCycle()) {
        throw Error("The graph has a cycle.");
    }
    m_otherCausesOfFailure.clear();
    for (const DriverFault& fault : driverFaultsIn(topology)) {
        m_otherCausesOfFailure +=
            fmt::format("Or the driver caused it, as it can where {}. {} ", fault.shape, fault.remedy);
    }
    return std::make_shared<Revision>(Revision{withOnly(document, {}), std::move(topology)});
}

Document Workspace::receive(const std::string& text, LinkedFiles linked) {
    Document document = readDocument(text, "the request");
    document.linked = std::move(linked);
    if (const Snapshot* snapshot = document.snapshot ? &**document.snapshot : nullptr;
        snapshot != nullptr && (!m_replay || m_snapshotFolder.value().index().id != snapshot->id)) {
        const LinkedFile* folder = document.linked.find(shortestPath(snapshot->folder));
        if (folder == nullptr || folder->contents->empty()) {
            throw Error("The snapshot's data folder has not been found. A recording of a run does not hold it.");
        }
        if (m_gpu) {
            throw NeedsFreshProcess("A snapshot needs a GPU process of its own.");
        }
        const SnapshotIndex& index = m_snapshotFolder.emplace(*folder->contents, snapshot->id).index();
        m_gpu.emplace([&](const DeviceInfo& device) { reserveAddresses(index, device); });
        resources().adopt(m_replay.emplace(resources(), *m_snapshotFolder).memory());
    }
    handle(DeviceRequest{});
    return document;
}

void Workspace::handle(const DebugRequest& request) {
    Document document = receive(request.state.document, linkedOf(request.state));
    if (!document.snapshot) {
        throw Error("Only a snapshot can be debugged.");
    }
    completeFacts(document);
    executables().launcher().requireIdle("Debugging");
    resources().gpu().setTracing(false);
    debugLaunch(resources(), m_replay.value(), *stateOf(document, {}).effective, request, m_outlet);
    m_outlet.takeKernelOutput();
}

void Workspace::handle(const CompileRequest& request) {
    m_outlet.emitEvent(Compiled{inspectCode(request.code)});
}

void Workspace::handle(const DeviceRequest& /*request*/) {
    m_outlet.emitEvent(resources().gpu().info());
}

void Workspace::handle(const DestroyRequest& request) {
    if (isOpen()) {
        m_executables->destroy(request.executable);
    }
}

ExecutableState Workspace::stateOf(const Document& document, const std::vector<NodeName>& disabled) {
    ExecutableState state{revisionOf(document, document.graphs.front())};
    state.effective = document.graphs.size() > 1 ? revisionOf(document, effectiveOf(document)) : state.withoutOverrides;
    if (state.effective->topology.size() != state.withoutOverrides->topology.size()) {
        throw Error("Overrides cannot add or remove nodes.");
    }
    state.disabled = {disabled.begin(), disabled.end()};
    return state;
}

void Workspace::handle(const RunRequest& request) {
    Document document = receive(request.document, linkedOf(request));
    executables().launcher().requireIdle("A run");
    const bool cameWithFacts = document.currentFacts() != nullptr;
    completeFacts(document);
    const ExecutableState state = stateOf(document, request.disabled);
    MeasureOptions options{request.launches, request.wholeBuffers};
    if (document.snapshot) {
        resources().gpu().setTracing(false);
        options.replay = &m_replay.value();
        options.replay->prepare(*state.effective, state.disabled);
    }
    if (timingOf(state) == TimingMethod::ProcessWithoutCupti) {
        m_helpers.follow(request, document);
        options.helpers = &m_helpers;
    }
    const Document asWritten = withOnly(document, effectiveOf(document));
    run(request.executable, state,
        {asWritten, cameWithFacts && asWritten == document ? request.document : writeDocument(asWritten)},
        std::move(options));
}

TimingMethod Workspace::timingOf(const ExecutableState& state) const {
    return timingMethodFor(state.effective->topology, m_gpu->tracer() != nullptr, isHelper());
}

void Workspace::handle(const ApplyRequest& request) {
    Document document = receive(request.state.document, linkedOf(request.state));
    completeFacts(document);
    executables().change(request.state.executable, stateOf(document, request.state.disabled),
                         [&](const LiveExecutable&, const Updated& update) { m_outlet.emitEvent(update); });
}

void Workspace::handle(const StepRequest& request) {
    Executables& live = executables();
    Memory& memory = resources().memory();
    std::visit(Overloaded{[&](const step::Read& read) {
                              live.launcher().requireIdle("Reading memory");
                              m_outlet.emitEvent(memory.read(read.allocation));
                          },
                          [&](const step::Free& free) {
                              if (free.byGraph) {
                                  live.launcher().requireIdle("Freeing by a graph");
                              }
                              memory.take(free);
                          },
                          [&](const auto& step) {
                              if constexpr (requires { memory.take(step); }) {
                                  memory.take(step);
                              } else {
                                  live.take(step);
                              }
                          }},
               request.step);
}

void Workspace::handle(const StreamsRequest& request) {
    Document document = receive(request.document, {request.files});
    executables().launcher().requireIdle("A run");
    completeFacts(document);
    const StreamProgram& program = document.streamPrograms.at(0);
    const Graph predicted = predictCapture(program).graph;
    StreamWorkload workload(resources(), revisionOf(document, predicted), program);
    if (request.mode == LaunchMode::Streams) {
        const Document asWritten = withOnly(document, predicted);
        startRun({.executable = request.executable, .mode = LaunchMode::Streams},
                 {asWritten, writeDocument(asWritten)});
        measure(resources(), workload, {request.launches, request.wholeBuffers, LaunchMode::Streams}, m_outlet);
        return;
    }
    const Document captured = withOnly(document, workload.capture());
    const std::string text = writeDocument(captured);
    m_outlet.emitEvent(Captured{text});
    const RevisionPointer revision = revisionOf(document, captured.graphs.front());
    run(request.executable, {revision, revision}, {captured, text}, {request.launches, request.wholeBuffers});
}

void Workspace::run(ExecutableId id, const ExecutableState& state, const Written& asWritten, MeasureOptions options) {
    resources().memory().freeEscaped(id);
    executables().change(id, state, [&](LiveExecutable& executable, const Updated& update) {
        startRun({.executable = id,
                  .version = executable.version(),
                  .disabled = {state.disabled.begin(), state.disabled.end()},
                  .captured = executable.captured()},
                 asWritten);
        m_outlet.emitEvent(update);
        options.around = [&](std::uint32_t launches, const std::function<void()>& batch) {
            executables().launcher().runBatch(executable, launches, batch);
        };
        options.timing = timingOf(state);
        options.disabled = state.disabled;
        measure(resources(), executable, options, m_outlet);
    });
}

void Workspace::startRun(RunStarted started, const Written& asWritten) {
    started.document = asWritten.text;
    started.files = asWritten.document.linked.files;
    for (LinkedFile& file : started.files) {
        if (file.role == FileRole::Data || file.role == FileRole::Binary) {
            file.contents = {};
        }
    }
    m_outlet.emitEvent(started);
    const DeviceInfo device = targetOf(m_gpu->info(), asWritten.document.build);
    const Graph& graph = asWritten.document.graphs.front();
    if (adaptedTo(device, graph) != graph) {
        m_outlet.emitEvent(Logged{
            LogSource::Heddle,
            fmt::format(
                "Programmatic edges cannot overlap on the {}, which is older than Hopper. They ran as default edges.",
                device.name)});
    }
}

} // namespace heddle::cuda
