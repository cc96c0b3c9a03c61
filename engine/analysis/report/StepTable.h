#pragma once

#include "engine/analysis/report/Report.h"
#include "engine/analysis/report/ReportTable.h"

namespace heddle {

/// The parts of the median step, which sum to it.
ReportTable stepTable(const std::optional<Steps>& steps);

/// Without the profiler's time. Nothing unless both programs have steps.
std::optional<BaselineDifference> stepDifference(const std::optional<Steps>& before, const std::optional<Steps>& after);
std::string stepSentence(const BaselineDifference& difference);

/// The few sentences that matter most about a program in steady state.
std::vector<std::string> headlinesOf(const Report& report);

} // namespace heddle
