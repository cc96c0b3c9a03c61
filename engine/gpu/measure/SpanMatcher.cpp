#include "engine/gpu/measure/SpanMatcher.h"

#include <algorithm>

namespace heddle::cuda {
namespace {

void applyStamps(Span& span, const KernelStamps& stamps) {
    // The two clocks agree to about a microsecond, which could put a stamp just outside its kernel.
    const auto within = [&](std::optional<Nanoseconds> time) {
        return time ? std::optional(std::clamp(*time, span.start, span.end)) : std::nullopt;
    };
    span.trigger = within(stamps.trigger);
    span.waitStart = within(stamps.waitStart);
    span.waitEnd = within(stamps.waitEnd);
}

void addHostSpans(std::vector<Span>& spans, const Workload& workload) {
    const Nanoseconds toTraceClock = Tracer::now() - std::chrono::steady_clock::now().time_since_epoch();
    for (NodeIndex index = 0; index < workload.revision().topology.size(); ++index) {
        HostFunction* host = workload.attachmentOf(index).host.get();
        if (const auto call = host != nullptr ? host->takeCall() : std::nullopt) {
            spans.push_back({index, Kind::Host, call->start.time_since_epoch() + toTraceClock,
                             call->end.time_since_epoch() + toTraceClock});
        }
    }
}

void countFromFirstStart(std::vector<Span>& spans) {
    std::ranges::stable_sort(spans, {}, &Span::start);
    const Nanoseconds origin = spans.empty() ? Nanoseconds{} : spans.front().start;
    for (Span& span : spans) {
        span.start -= origin;
        span.end -= origin;
        for (auto* stamp : {&span.trigger, &span.waitStart, &span.waitEnd}) {
            if (*stamp) {
                **stamp -= origin;
            }
        }
    }
}

} // namespace

bool hasUntiedSpan(const TracedLaunch& launch) {
    return std::ranges::count(launch.spans, std::optional<NodeIndex>(), &Span::node) > 0;
}

TracedLaunch matchSpans(const Workload& workload, std::span<const Activity> activities,
                        const std::unordered_map<std::uint64_t, KernelStamps>& stamps) {
    const Revision& revision = workload.revision();
    const std::vector<std::optional<NodeIndex>> claims = workload.nodesOf(activities);
    std::unordered_map<std::uint64_t, int> gridUses;
    for (const Activity& activity : activities) {
        ++gridUses[activity.gridId];
    }

    TracedLaunch launch;
    std::unordered_map<NodeIndex, std::uint32_t> iterations;
    for (std::size_t at = 0; at < activities.size(); ++at) {
        const Activity& activity = activities[at];
        Span& span = launch.spans.emplace_back(Span{std::nullopt, activity.kind, activity.start, activity.end});
        if (!claims[at]) {
            continue;
        }
        span.node = claims[at];
        const bool isCaptured = *span.node >= revision.topology.size();
        span.kind = isCaptured ? activity.kind : revision.topology.node(*span.node).kind();
        span.iteration = iterations[*span.node]++;
        // The iterations of a loop share a grid id, so their stamps cannot be told apart.
        if (span.kind == Kind::Kernel && !isCaptured && gridUses[activity.gridId] == 1 &&
            stamps.contains(activity.gridId)) {
            applyStamps(span, stamps.at(activity.gridId));
        }
    }
    addHostSpans(launch.spans, workload);
    countFromFirstStart(launch.spans);
    return launch;
}

} // namespace heddle::cuda
