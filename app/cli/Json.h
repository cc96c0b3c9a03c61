#pragma once

#include "app/cli/Findings.h"
#include "app/cli/ReportText.h"
#include "engine/analysis/Compare.h"
#include "engine/analysis/Sweep.h"
#include "engine/formats/Counts.h"

/// Everything that --json prints. Scripts rely on these keys: add, never rename.
namespace heddle::cli {

/// `trace` is null for a document.
std::string jsonOf(const Counts& counts, const TracePointer& trace);
std::string jsonOf(const Findings& findings, const std::vector<std::string>& warnings);
std::string jsonOf(const Plan& plan, const Comparison& comparison, const std::vector<std::string>& unknown);
std::string jsonOf(const Report& report, const Answers& answers = {});
std::string jsonOf(const Document& document, const DebugAnswer& answer);
std::string jsonOf(const Document& document, const NodeInspected& inspected);
/// An object with the table's rows under `key`.
std::string jsonOf(const std::string& key, const ReportTable& table);
std::string jsonOf(const std::string& constant, const std::vector<SweepPoint>& points);

} // namespace heddle::cli
