#pragma once

#include "engine/analysis/MemoryUse.h"
#include "engine/analysis/report/ReportTable.h"

/// A table for each list of MemoryUse, in its order.
namespace heddle {

/// Its summary has the gist of the other three.
ReportTable graphMemoryTable(const Trace& trace, const MemoryUse& memory);
ReportTable processMemoryTable(const Trace& trace, const MemoryUse& memory);
ReportTable sharedMemoryTable(const Trace& trace, const MemoryUse& memory);
ReportTable deviceMemoryTable(const MemoryUse& memory);

} // namespace heddle
