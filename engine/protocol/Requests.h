#pragma once

#include "engine/predict/Executable.h"
#include "engine/predict/Steps.h"
#include "engine/trace/Events.h"

/// What heddle asks of heddle-gpu. Requests are served in order, and each ends with Done or Failed.
namespace heddle {

/// Answered by Compiled. Needs no GPU.
struct CompileRequest {
    Code code;
};

/// Answered by DeviceInfo.
struct DeviceRequest {};

inline constexpr std::uint32_t defaultLaunches = 50;

/// Brings an executable to the given state by the cheapest update method, making it if the process does not have it,
/// and runs it. The request holds the whole state, so a process that dies loses nothing.
struct RunRequest {
    ExecutableId executable{1};
    /// A .heddle text. Its first graph runs. A second one, if present, is the first with this executable's
    /// overrides applied; it may differ only in what a node update can change.
    std::string document;
    std::vector<NodeName> disabled;
    /// Timed launches. As many again are traced.
    std::uint32_t launches = defaultLaunches;
    /// The document's linked files.
    std::vector<LinkedFile> files;
    /// Buffers to report in full, however large.
    std::vector<BufferName> wholeBuffers;
    /// Without it, a graph that has a call node is refused.
    bool allowsHostCode = false;
};

RunRequest runRequestFor(const Executable& executable, std::uint32_t launches);

/// Makes the calls of the document's first stream program. As a graph, they are captured for real, answered by
/// Captured, and the result updates and runs the executable. On streams, they run as they are.
struct StreamsRequest {
    ExecutableId executable{1};
    std::string document;
    LaunchMode mode = LaunchMode::Graph;
    std::uint32_t launches = defaultLaunches;
    std::vector<LinkedFile> files;
    std::vector<BufferName> wholeBuffers;
};

/// Destroys an executable and its graph.
struct DestroyRequest {
    ExecutableId executable;
};

/// Brings the executable to that state, and launches nothing. Unlike a run, it is served while a launch is held.
struct ApplyRequest {
    RunRequest state;
};

struct StepRequest {
    step::Any step;
};

enum class Question : std::uint8_t { FirstNan, FirstFault, Serial, Inspect, Hashes };
constexpr auto spellings(Question /*tag*/) {
    return std::to_array<std::string_view>({"first-nan", "first-fault", "serial", "node", "against"});
}

/// Asks about a snapshot's launch. Inspect is answered by NodeInspected, Hashes by LaunchHashed, and the others by
/// DebugAnswer. The answer holds even if a fault then ends the request.
struct DebugRequest {
    RunRequest state;
    Question question = Question::FirstNan;
    /// For Inspect.
    NodeName node;
};

using Request = std::variant<CompileRequest, DeviceRequest, RunRequest, StreamsRequest, DestroyRequest, ApplyRequest,
                             StepRequest, DebugRequest>;

} // namespace heddle
