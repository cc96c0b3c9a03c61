#include "engine/analysis/NodeActivity.h"

#include <algorithm>

namespace heddle {
namespace {

/// Takes spans by start, and says how much of each no earlier one covers.
class Coverage {
public:
    Nanoseconds add(const Span& span) {
        const Nanoseconds from = std::max(span.start, m_until);
        m_until = std::max(from, span.end);
        return m_until - from;
    }

private:
    Nanoseconds m_until = Nanoseconds::min();
};

void widen(NodeActivity& activity, Nanoseconds start, Nanoseconds end) {
    activity.start = activity.executions == 0 ? start : std::min(activity.start, start);
    activity.end = activity.executions == 0 ? end : std::max(activity.end, end);
}

void addBodies(const Topology& topology, std::vector<NodeActivity>& activities) {
    const auto order = topology.order();
    for (std::size_t place = order.size(); place-- > 0;) {
        const NodeActivity& inner = activities[order[place]];
        const auto parent = inner.executions == 0 ? std::nullopt : topology.parentOf(order[place]);
        if (parent) {
            NodeActivity& outer = activities[*parent];
            widen(outer, inner.start, inner.end);
            outer.executions = std::max(outer.executions, inner.executions);
            outer.duration = outer.end - outer.start;
            outer.added += inner.added;
        }
    }
}

} // namespace

std::vector<NodeActivity> activityIn(const Topology& topology, const TracedLaunch& launch) {
    std::vector<NodeActivity> activities(topology.size());
    Coverage coverage;
    for (const Span& span : launch.spans) {
        const Nanoseconds added = coverage.add(span);
        if (span.node) {
            NodeActivity& activity = activities[*span.node];
            widen(activity, span.start, span.end);
            ++activity.executions;
            activity.duration += span.duration();
            activity.added += added;
        }
    }
    if (topology.contains(Kind::Child) || topology.contains(Kind::Conditional)) {
        addBodies(topology, activities);
    }
    return activities;
}

Nanoseconds lengthOf(const TracedLaunch& launch) {
    if (launch.spans.empty()) {
        return {};
    }
    return std::ranges::max_element(launch.spans, {}, &Span::end)->end - launch.spans.front().start;
}

Nanoseconds busyTimeOf(const TracedLaunch& launch) {
    Coverage coverage;
    Nanoseconds busy{};
    for (const Span& span : launch.spans) {
        if (span.kind != Kind::Host) {
            busy += coverage.add(span);
        }
    }
    return busy;
}

} // namespace heddle
