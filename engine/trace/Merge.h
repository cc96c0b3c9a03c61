#pragma once

#include "engine/trace/Trace.h"

#include <string>
#include <vector>

namespace heddle {

/// One file of a job.
struct JobPart {
    std::string file;
    Trace trace;
    /// Where its time zero lies on the job's clock.
    Nanoseconds start{};
};

/// Sets each part's `start`, and the clock uncertainty of its processes. The first part's clock is the job's. Parts of
/// another host are moved so that matching collectives end together. Gives a sentence for each clock that is in doubt.
/// Throws FileError for parts that ran at different times.
std::vector<std::string> alignClocks(std::vector<JobPart>& parts);

/// One sealed trace of parts that have the same source and no runs. Throws LimitError.
Trace mergeParts(std::vector<JobPart> parts);

} // namespace heddle
