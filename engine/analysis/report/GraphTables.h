#pragma once

#include "engine/analysis/report/Report.h"
#include "engine/analysis/report/ReportTable.h"

/// The tables of one graph's launches. Their rows are about nodes and edges of the run.
namespace heddle {

/// The nodes that ran, in the graph's order.
ReportTable nodeTable(const Report& report);
/// The run's overlaps, in the order given.
ReportTable overlapTable(const Run& run, const std::vector<Overlap>& overlaps);
/// Edges that got no overlap come first, since they can be mended, and then the longest.
std::vector<Overlap> rankedOverlaps(const RunAnalysis& analysis);

} // namespace heddle
