#pragma once

#include "engine/rules/Subject.h"

#include <functional>

namespace heddle {

/// Calls `visit` for pairs of uses of one buffer that conflict and are unordered, the earlier first, until it returns
/// false. Two that are both atomic do not race. `uses` are in the order of Topology::order.
void forEachRacingPair(const Subject& subject, std::span<const BufferUse> uses,
                       const std::function<bool(const BufferUse&, const BufferUse&)>& visit);

} // namespace heddle
