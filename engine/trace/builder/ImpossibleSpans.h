#pragma once

#include "engine/trace/records/Records.h"

#include <functional>
#include <span>

namespace heddle::building {

/// For each record, whether it is a copy outside graphs that still ran when later work of its stream had ended. CUPTI
/// can give the copy before a graph's first launch the end time of a later launch. O(records × log long copies).
std::vector<bool> impossibleCopiesIn(std::span<const raw::GpuRecord> records,
                                     const std::function<bool(raw::WorkId)>& isCopy);

} // namespace heddle::building
