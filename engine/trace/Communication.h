#pragma once

#include "engine/trace/Trace.h"

#include <map>
#include <string>
#include <vector>

namespace heddle {

/// For each of Trace::works, whether it is one of NCCL's kernels.
std::vector<bool> communicationWorks(const Trace& trace);

/// NCCL's kernels by operation, such as "nccl AllReduce", and then by rank, each in order of start.
using CollectiveSpans = std::map<std::string, std::map<std::uint32_t, std::vector<Ref<GpuSpan>>>>;
CollectiveSpans collectiveSpansOf(const Trace& trace);

/// That of the span's process, if it has one.
std::optional<std::uint32_t> rankOf(const Trace& trace, const GpuSpan& span);

} // namespace heddle
