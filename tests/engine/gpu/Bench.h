#pragma once

#include "engine/gpu/Workspace.h"
#include "engine/predict/Executable.h"
#include "engine/predict/History.h"
#include "engine/trace/Trace.h"
#include "tests/engine/gpu/RequireGpu.h"

/// Drives the GPU engine inside the test's own process, so that a test can also ask the driver directly.
namespace heddle::test {

struct Outcome {
    RunPointer run;
    std::optional<Failed> failure;
    std::optional<Document> captured;
    std::optional<BufferContents> read;
};

cuda::Workspace& workspace();
Outcome serve(const Request& request);
/// Empty if there is a GPU.
QString whyNoGpu();

/// Of everything that the process has done. Serving throws Error if the driver has released an attachment that is held.
const History& history();
/// Throws Error, which fails the test, if the step is refused.
void take(const step::Any& step);
/// The message, or empty if the step succeeds.
std::string refusalOf(const step::Any& step);
void apply(const Executable& executable);
/// Lets the workspace idle until the condition holds. False if it does not within the time.
bool idleUntil(const std::function<bool()>& condition, Nanoseconds patience = std::chrono::seconds(5));

/// An id that no executable has had.
ExecutableId freshId();
Outcome tryRun(const Executable& executable, std::uint32_t launches = 1);
/// These throw Error, which fails the test, unless the run succeeds.
RunPointer run(const Executable& executable, std::uint32_t launches = 1);
RunPointer run(const Document& document, ExecutableId id = freshId(), std::uint32_t launches = 1);

/// A document with the kernels in Bench.cpp, u32 buffers of 4 elements a, b, c (device), host (pinned) and temp
/// (graph), and the given JSON members, such as "nodes" and "edges".
Document documentWith(std::string_view members);

/// As it is now on the GPU, of a u32 buffer that some attachment still holds.
std::uint32_t firstElementOf(const Document& document, const std::string& buffer);
std::vector<double> valuesOf(const Run& run, const std::string& buffer);
/// Of the run's first traced launch.
std::vector<Span> spansOf(const Run& run, const std::string& node);
std::vector<TracedLaunch> launchesOf(const Run& run);

/// Where the driver's own nodes, kinds and ordered dependencies differ from the model; empty if nowhere.
std::string topologyMismatch(const cuda::DriverGraph& driverGraph);

} // namespace heddle::test
