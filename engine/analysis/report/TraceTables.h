#pragma once

#include "engine/analysis/Idle.h"
#include "engine/analysis/report/Report.h"
#include "engine/analysis/report/ReportTable.h"

/// The tables of a whole trace, and the words for its parts.
namespace heddle {

/// Every graph, in the order of Report::shapes.
ReportTable graphTable(const Report& report);
/// Each topology that several graphs share, with their figures together.
ReportTable topologyTable(const Report& report);
/// A row is about the kernel's longest span.
ReportTable kernelTable(const Trace& trace, const KernelTotals& totals);
ReportTable idleCauseTable(const Trace& trace, const std::vector<IdlePeriod>& periods);
/// The longest periods, up to `maxRows`.
ReportTable idlePeriodTable(const Trace& trace, const std::vector<IdlePeriod>& periods, std::size_t maxRows);
/// Where the numbers come from, what is missing, and what the format cannot tell.
ReportTable aboutTable(const Trace& trace);

/// "Recording", "Dump", "Trace", "Dump and trace" or "Run".
std::string_view sourceName(const Trace& trace);
/// The names of its GPUs, each once. Empty if it has none.
std::string deviceNames(const Trace& trace);
/// "Process 1181", or "The program".
std::string processName(const Trace& trace, Ref<ObservedProcess> process);
/// The process's id. It has a title only where there is another to tell it from.
Figure processFigure(const Trace& trace, Ref<ObservedProcess> process);
/// "2050 matched to nodes, 0 unmatched, 143 outside graphs".
std::string describe(const SpanTotals& spans);

} // namespace heddle
