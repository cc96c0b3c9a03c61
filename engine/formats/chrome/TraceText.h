#pragma once

#include "engine/formats/FileStream.h"
#include "engine/formats/chrome/TraceEvents.h"
#include "engine/trace/Trace.h"

#include <functional>

namespace heddle::importing {

/// Reads on until it finds the bracket that opens a trace's events, and returns its place in the stream's buffer.
/// Nothing if the file is no trace; then all of it is in the buffer.
std::optional<std::size_t> findTraceEvents(FileStream& stream);

/// What a trace holds besides its events.
struct TraceSurroundings {
    std::vector<DeviceInfo> devices;
    std::string host;
    std::optional<Rank> rank;
    Nanoseconds base{};
    bool isCut = false;
    std::uint64_t damagedEvents = 0;
};

/// Hands over each event, in the order of the file. Memory does not grow with the file's size.
TraceSurroundings streamTraceEvents(FileStream& stream, std::size_t bracket,
                                    const std::function<void(const TraceEvent&)>& take);

} // namespace heddle::importing
