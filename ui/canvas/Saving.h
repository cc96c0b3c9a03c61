#pragma once

#include "engine/trace/Run.h"

namespace heddle::ui {

/// The one edge, by the ids of `run`, that is a default edge in the baseline and not in the run, provided that the two
/// ran on the same GPU and differ in nothing else. Only then is the difference of their times that edge's doing.
std::optional<EdgeEnds> onlyRelaxedEdge(const Run& run, const Run& baseline);

} // namespace heddle::ui
