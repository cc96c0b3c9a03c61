#pragma once

#include "engine/model/Graph.h"

namespace heddle {

/// `after` is `before` with an edit in one repeat of a fold. Makes the same edit in the other repeats, each with its
/// own buffers, and returns how many those are. Throws Error if the edit lies in no one repeat.
std::size_t applyToRepeats(const Graph& before, Graph& after);

} // namespace heddle
