#pragma once

#include "engine/trace/Trace.h"

#include <fmt/format.h>

#include <functional>

/// Measured spans for other tools, described in docs/export.md. Both throw Error, with what to do instead, for
/// a trace that has nothing to write.
namespace heddle {

/// Takes the text piece by piece, since it may be larger than memory.
using TextSink = std::function<void(std::string_view)>;

/// Chrome's trace format, which Perfetto opens, with an arrow for each dependency. Heddle reads it back as a trace.
void exportTrace(const Trace& trace, const TextSink& write);

/// A row for each span on the GPU, or for each node of a dump. No cell can be taken for a formula.
void exportCsv(const Trace& trace, const TextSink& write);

/// With every nanosecond: "1234.567".
inline std::string exactMicroseconds(Nanoseconds time) {
    const auto size = std::chrono::abs(time).count();
    return fmt::format("{}{}.{:03}", time.count() < 0 ? "-" : "", size / 1000, size % 1000);
}

} // namespace heddle
