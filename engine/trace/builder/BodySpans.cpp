#include "engine/trace/builder/BodySpans.h"

#include <algorithm>
#include <ranges>

namespace heddle::building {
namespace {

bool leavesCorrelatedSpan(const Node& node) {
    return node.kind() == Kind::Kernel || node.kind() == Kind::Memcpy || node.kind() == Kind::Memset ||
           node.kind() == Kind::Child;
}

/// For each node, whether it runs before every span that names its launch, and some such span follows.
std::vector<bool> openersOf(const Topology& topology) {
    std::vector<bool> preceded(topology.size());
    std::vector<bool> followed(topology.size());
    for (const NodeIndex node : topology.members({})) {
        for (const auto& from : topology.predecessors(node)) {
            preceded[node] = preceded[node] || preceded[from.node] || leavesCorrelatedSpan(topology.node(from.node));
        }
    }
    for (const NodeIndex node : std::views::reverse(topology.members({}))) {
        for (const auto& next : topology.successors(node)) {
            followed[node] = followed[node] || followed[next.node] || leavesCorrelatedSpan(topology.node(next.node));
        }
    }
    std::vector<bool> opens(topology.size());
    for (const NodeIndex node : topology.order()) {
        const auto parent = topology.parentOf(node);
        opens[node] = parent ? static_cast<bool>(opens[*parent]) : !preceded[node] && followed[node];
    }
    return opens;
}

struct LaunchWindow {
    /// Of its other spans, or the moment of its call.
    TimeRange range;
    Ref<ObservedLaunch> launch;
};

struct LaunchWindows {
    std::vector<LaunchWindow> windows;
    std::vector<bool> opens;

    Ref<ObservedLaunch> at(Nanoseconds time, Ref<Node> node) const {
        const auto next =
            std::ranges::upper_bound(windows, time, {}, [](const LaunchWindow& each) { return each.range.start; });
        const bool isEarly = next == windows.begin() || (node && opens[node.index] && (next - 1)->range.end <= time);
        if (isEarly && next != windows.end()) {
            return next->launch;
        }
        return windows.empty() ? Ref<ObservedLaunch>{} : (next - 1)->launch;
    }
};

} // namespace

void placeBodySpans(Trace& trace, std::size_t firstSpan, const std::vector<BodySpan>& spans) {
    if (spans.empty()) {
        return;
    }
    std::vector<std::optional<TimeRange>> extents(trace.launches.size());
    for (const GpuSpan& span : std::span(trace.spans).subspan(firstSpan)) {
        if (span.launch) {
            auto& extent = extents[span.launch.index];
            extent = extent ? TimeRange{std::min(extent->start, span.start), std::max(extent->end, span.end)}
                            : TimeRange{span.start, span.end};
        }
    }
    std::map<Ref<ObservedExecutable>, LaunchWindows> executables;
    for (std::uint32_t index = 0; index < trace.launches.size(); ++index) {
        if (const ObservedLaunch& launch = trace.launches[index]; launch.executable && launch.error.empty()) {
            const Nanoseconds called = timeOf(trace, launch);
            executables[launch.executable].windows.push_back(
                {extents[index].value_or(TimeRange{called, called}), {index}});
        }
    }
    for (auto& [executable, launches] : executables) {
        std::ranges::stable_sort(launches.windows, {}, [](const LaunchWindow& each) { return each.range.start; });
        launches.opens = openersOf(trace[trace[executable].graph].topology);
    }
    for (const BodySpan& body : spans) {
        GpuSpan& span = trace.spans[body.span.index];
        span.launch = executables[body.executable].at(span.start, body.node);
    }
}

} // namespace heddle::building
