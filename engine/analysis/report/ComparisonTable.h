#pragma once

#include "engine/analysis/CompareRuns.h"
#include "engine/analysis/report/ReportTable.h"

namespace heddle {

/// A row for each of the comparison's nodes, in its order. A row is about its node in `after`, if that has it.
ReportTable comparisonTable(const Run& before, const Run& after, const RunComparison& comparison);
/// The same nodes, summed where they do the same work, as the repeats of a fold do. A row is about the node of its sum
/// that changed the most.
ReportTable comparisonByWorkTable(const Run& before, const Run& after, const RunComparison& comparison);

} // namespace heddle
