#pragma once

#include "engine/gpu/execute/Executables.h"
#include "engine/gpu/measure/Helpers.h"
#include "engine/gpu/measure/Measure.h"
#include "engine/gpu/replay/Replay.h"
#include "engine/protocol/Requests.h"

namespace heddle::cuda {

/// Serves requests on one thread. It touches the GPU only once a request needs it.
class Workspace {
public:
    explicit Workspace(Outlet outlet) : m_outlet(std::move(outlet)) {}

    /// Emits the request's events, ending with Done or Failed. False once the context is lost: the process must end.
    bool serve(const Request& request);
    /// Call it this often between requests, once `isOpen`. It releases old attachments, cleans up and emits what has
    /// happened.
    static constexpr auto idleInterval = std::chrono::milliseconds(25);
    void idle();
    /// Releases old attachments now, even if the workspace is busy or automatic release is off.
    void releaseOldNow() {
        executables().releaseOld([](const LiveExecutable&) { return true; });
    }
    bool isOpen() const { return m_resources.has_value(); }

    /// Opens the GPU at the first call. Throws Unavailable.
    Resources& resources();
    const LiveExecutable& executable(ExecutableId id) const { return m_executables->at(id); }

private:
    /// What runs, before it is adapted to the device.
    struct Written {
        const Document& document;
        std::string text;
    };

    void handle(const CompileRequest& request);
    void handle(const DeviceRequest& request);
    void handle(const RunRequest& request);
    void handle(const StreamsRequest& request);
    void handle(const DestroyRequest& request);
    void handle(const ApplyRequest& request);
    void handle(const StepRequest& request);
    void handle(const DebugRequest& request);
    /// Also loads its snapshot, if it has one. That must come before anything else opens the GPU.
    Document receive(const std::string& text, LinkedFiles linked);

    Executables& executables();
    void tidy(Nanoseconds idleFor);
    ExecutableState stateOf(const Document& document, const std::vector<NodeName>& disabled);
    RevisionPointer revisionOf(const Document& document, Graph graph);
    TimingMethod timingOf(const ExecutableState& state) const;
    void run(ExecutableId id, const ExecutableState& state, const Written& asWritten, MeasureOptions options);
    void startRun(RunStarted started, const Written& asWritten);
    Failed describe(const std::exception& error) const;

    Outlet m_outlet;
    Helpers m_helpers;
    /// Of the latest graph.
    std::string m_otherCausesOfFailure;
    std::optional<Gpu> m_gpu;
    std::optional<Resources> m_resources;
    std::optional<SnapshotFolder> m_snapshotFolder;
    std::optional<Replay> m_replay;
    std::optional<Executables> m_executables;
    Nanoseconds m_lastRequest{};
};

/// The graph as this device can run it: below Hopper, programmatic edges become default edges.
Graph adaptedTo(const DeviceInfo& device, Graph graph);

} // namespace heddle::cuda
