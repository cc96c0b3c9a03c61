#pragma once

#include "engine/analysis/JobTimes.h"
#include "engine/analysis/report/ReportTable.h"

namespace heddle {

/// Its summary names the straggler.
ReportTable rankTable(const JobTimes& job);
/// Those with the longest waits, longest first.
ReportTable collectiveTable(const Trace& trace, const JobTimes& job, std::size_t maxRows);

} // namespace heddle
