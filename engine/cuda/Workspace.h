#pragma once

#include "engine/cuda/LiveExecutable.h"
#include "engine/cuda/Measure.h"
#include "engine/link/Requests.h"

namespace heddle::cuda {

/// Serves requests on one thread. It touches the GPU only once a request needs it.
class Workspace {
public:
    explicit Workspace(Outlet outlet) : m_outlet(std::move(outlet)) {}

    /// Emits the request's events, ending with Done or Failed. False once the context is lost: the process must end.
    bool serve(const Request& request);

    /// Opens the GPU at the first call. Throws Unavailable.
    Resources& resources();
    const LiveExecutable& executable(ExecutableId id) const { return m_executables.at(id); }

private:
    void handle(const CompileRequest& request);
    void handle(const DeviceRequest& request);
    void handle(const RunRequest& request);
    void handle(const StreamsRequest& request);
    void handle(const DestroyRequest& request);
    void handle(const ApplyRequest&) {}
    void handle(const StepRequest&) {}

    SnapshotPointer snapshotOf(const Document& document, Graph graph);
    void run(ExecutableId id, const ExecutableState& state, const Document& asWritten, const MeasureOptions& options);
    void startRun(RunStarted started, const Document& asWritten);
    Failed describe(const std::exception& error) const;

    Outlet m_outlet;
    std::optional<Gpu> m_gpu;
    std::optional<Resources> m_resources;
    std::map<ExecutableId, LiveExecutable> m_executables;
};

/// The graph as this device can run it: below Hopper, programmatic edges become full ones.
Graph adaptedTo(const DeviceInfo& device, Graph graph);

} // namespace heddle::cuda
