#pragma once

#include "engine/analysis/report/Report.h"
#include "engine/analysis/report/ReportTable.h"

namespace heddle::cli {

/// The answer to --compare.
struct ComparedRun {
    std::string file;
    GraphName graph;
    std::optional<BaselineDifference> launch;
    bool isRelated = true;
    /// Without the profiler's time.
    std::optional<BaselineDifference> step;
    ReportTable nodes;
    ReportTable byWork;
};

/// The answer to --what-if.
struct WhatIfReport {
    /// "n3 is 2 times as fast".
    std::vector<std::string> changes;
    Estimate estimate;
};

struct Answers {
    std::optional<ComparedRun> compared;
    std::optional<WhatIfReport> whatIf;
    /// A sentence for each limit of --max-slowdown and --budget that is passed.
    std::vector<std::string> exceeded;
};

/// What `report` and `run` print.
std::string reportText(const Report& report, const Answers& answers = {});

} // namespace heddle::cli
