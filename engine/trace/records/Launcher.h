#pragma once

#include "engine/trace/records/Records.h"

namespace heddle::raw {

/// Fills in the rank, the number of ranks and the job from the variables of torchrun, an MPI launcher or srun. The host
/// is named only along with a rank.
void addLauncherFacts(ProcessBegan& began);

std::string hostName();

} // namespace heddle::raw
