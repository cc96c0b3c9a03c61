#pragma once

#include "engine/formats/FileStream.h"
#include "engine/formats/chrome/TraceReader.h"
#include "engine/formats/nsys/Captures.h"

#include <cstdint>
#include <vector>

namespace heddle::importing {

/// An export of Nsight Systems, with launches but no graphs yet, so that a dump can still be joined to it.
struct NsysTrace {
    /// A span that stands for a launch of a whole graph. Its SpanOrigin::graph is the executable graph's id.
    struct WholeGraph {
        std::uint32_t span = 0;
        std::uint64_t graph = 0;
    };

    ChromeTrace spans;
    std::vector<WholeGraph> wholeGraphs;
    Captures captures;
};

/// For a stream that `looksLikeNsys`. Throws FileError.
NsysTrace readNsys(FileStream& stream);

/// Gives a graph to each traced launch that has none, and NVTX ranges to graphs and nodes. The result is not sealed.
Trace withGraphs(NsysTrace nsys);

} // namespace heddle::importing
