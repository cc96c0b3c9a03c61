#pragma once

#include "engine/model/Graph.h"

namespace heddle {

/// A launch, memcpy, memset, host function, allocation or free. It becomes one node of that name.
struct StreamWork {
    NodeName name;
    Operation operation;
    /// The programmatic stream serialization attribute of a kernel launch.
    bool programmatic = false;

    bool operator==(const StreamWork&) const = default;
};

/// cuEventRecord and cuStreamWaitEvent. Under capture they become edges, not nodes.
struct StreamRecord {
    EventName event;

    bool operator==(const StreamRecord&) const = default;
};
struct StreamWait {
    EventName event;

    bool operator==(const StreamWait&) const = default;
};

/// cuStreamSynchronize, which a capturing stream forbids.
struct StreamSynchronize {
    bool operator==(const StreamSynchronize&) const = default;
};

/// cuMemAlloc and cuMemFree of a scratch block, which only relaxed capture allows.
struct BlockingAllocation {
    bool operator==(const BlockingAllocation&) const = default;
};

using StreamCall = std::variant<StreamWork, StreamRecord, StreamWait, StreamSynchronize, BlockingAllocation>;

inline constexpr std::uint32_t maxStreams = 32;

struct StreamStep {
    /// Capture begins and ends on stream 0.
    std::uint32_t stream = 0;
    StreamCall call;

    bool operator==(const StreamStep&) const = default;
};

enum class CaptureMode : std::uint8_t { Global, ThreadLocal, Relaxed };
constexpr auto spellings(CaptureMode /*tag*/) {
    return std::to_array<std::string_view>({"global", "thread_local", "relaxed"});
}

/// The calls that one host thread makes, in order, between the start and the end of a capture.
struct StreamProgram {
    GraphName name;
    CaptureMode mode = CaptureMode::Global;
    std::vector<StreamStep> steps;

    bool operator==(const StreamProgram&) const = default;
};

} // namespace heddle
