#pragma once

#include "engine/analysis/KernelTotals.h"
#include "ui/model/Runner.h"

/// Words for where the numbers on show come from.
namespace heddle::ui {

QString deviceDescription(const DeviceInfo& device);
/// "Recorded on NVIDIA H100 · Driver 13.0 · CUPTI 13.0 · no records dropped".
QString sourceOfNumbers(const Session& session);
/// "All 361,500 records matched to a node".
QString matchedRecords(const Trace& trace, const SpanTotals& spans);
/// Empty unless the graph has edges that this GPU, or the one of the run on show, runs as default edges.
QString overlapCaveat(const Session& session, const Runner& runner);
/// Whether the run on show is of older code because the present code does not compile.
bool showsLastGoodCode(const Session& session);

} // namespace heddle::ui
