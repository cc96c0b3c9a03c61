#pragma once

#include "engine/trace/Trace.h"

namespace heddle {

/// `Code` is by `codeNameOf`, and by family where there is none.
enum class KernelGrouping : std::uint8_t { Family, Brief, Whole, Code };

struct KernelTotal {
    std::string name;
    Kind kind = Kind::Kernel;
    std::uint64_t count = 0;
    /// Kernel time: the sum of the durations, which counts overlap twice.
    Nanoseconds reported{};
    /// Non-overlapped time: the part that no earlier span on the same GPU covers.
    Nanoseconds added{};
    /// The part in which nothing else ran on that GPU.
    Nanoseconds alone{};
    Ref<GpuSpan> longest;
};

struct KernelTotals {
    /// Sorted by non-overlapped time, largest first.
    std::vector<KernelTotal> rows;
    Nanoseconds reported{};
    Nanoseconds added{};
    /// Inside graph launches, while none of the launch's nodes ran.
    Nanoseconds gaps{};
};

/// Of one graph's launches that were not interrupted or, without a graph, of all spans, in graphs or not. O(spans).
KernelTotals totalsByKernel(const Trace& trace, Ref<ObservedGraph> graph = {},
                            KernelGrouping grouping = KernelGrouping::Family);
/// Of these spans, which are in order of start.
KernelTotals totalsByKernel(const Trace& trace, std::span<const Ref<GpuSpan>> spans,
                            KernelGrouping grouping = KernelGrouping::Family);

struct SpanTotals {
    /// The union of all spans but those of host nodes.
    Nanoseconds busy{};
    /// Of graph launches.
    std::uint64_t matched = 0;
    std::uint64_t unmatched = 0;
    std::uint64_t outsideGraphs = 0;
};
SpanTotals spanTotalsOf(const Trace& trace);

} // namespace heddle
