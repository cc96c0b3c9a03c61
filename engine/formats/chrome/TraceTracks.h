#pragma once

#include "engine/trace/Trace.h"

namespace heddle {

/// Rows for a viewer that drops a span if it crosses another in its row.
struct TraceTracks {
    struct Track {
        /// A position in `groups`.
        std::uint32_t group = 0;
        std::string name;
    };
    /// The processes, in order, and then each one's GPUs.
    std::vector<std::string> groups;
    std::vector<Track> tracks;
    /// No two of a track overlap. The lanes of a launch come from its graph, where that has edges.
    std::vector<std::uint32_t> ofSpan;
    /// Those of a track may nest.
    std::vector<std::uint32_t> ofHostSpan;
};

TraceTracks traceTracksOf(const Trace& trace);

} // namespace heddle
