#pragma once

#include "app/cli/Commands.h"
#include "engine/analysis/RunAnalysis.h"

namespace heddle::cli {

/// What `report` and `run` print.
struct Report {
    GraphName graph;
    Bytes memoryPeak;
    /// Over every traced launch in the file. The time is unknown if there is none.
    std::optional<Nanoseconds> busy;
    std::uint64_t matchedSpans = 0;
    std::uint64_t unmatchedSpans = 0;

    /// Null for a document, and then the rest means nothing.
    RunPointer run;
    RunAnalysis analysis;
    RunPointer baseline;
    std::optional<BaselineDifference> difference;
};

Report reportOn(const Document& document, const Graph& graph);
/// `run` is one of the recording's.
Report reportOn(const Recording& recording, const RunPointer& run);

std::string reportText(const Report& report);
void printReport(const Report& report, Format format);

} // namespace heddle::cli
