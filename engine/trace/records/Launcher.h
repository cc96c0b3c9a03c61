#pragma once

#include "engine/trace/records/Records.h"

#include <functional>

namespace heddle::raw {

/// A process's place in its job.
struct LauncherFacts {
    std::optional<std::uint32_t> rank;
    std::optional<std::uint32_t> ranks;
    std::string job;
};

/// From the variables of torchrun, an MPI launcher or srun. `variableText` gives nothing for one that is not set.
LauncherFacts launcherFactsIn(const std::function<std::string(const char*)>& variableText);

/// Fills in those of this process. The host is named only along with a rank.
void addLauncherFacts(ProcessBegan& began);

std::string hostName();

} // namespace heddle::raw
