#include "engine/analysis/NodeActivity.h"

#include <algorithm>

namespace heddle {
namespace {

void widen(NodeActivity& activity, Nanoseconds start, Nanoseconds end, bool isFirst) {
    activity.start = isFirst ? start : std::min(activity.start, start);
    activity.end = isFirst ? end : std::max(activity.end, end);
}

bool isLoop(const Node& node) {
    const auto* conditional = node.as<Conditional>();
    return conditional && conditional->type == ConditionType::While;
}

void addBodies(const Topology& topology, std::vector<NodeActivity>& activities) {
    const auto order = topology.order();
    for (std::size_t place = order.size(); place-- > 0;) {
        const Node& node = topology.node(order[place]);
        NodeActivity& outer = activities[order[place]];
        for (std::uint32_t body = 0; body < bodyCount(node.operation); ++body) {
            std::uint32_t runs = 0;
            for (const NodeIndex member : topology.members({node.id, body})) {
                if (const NodeActivity& inner = activities[member]; inner.executions != 0) {
                    widen(outer, inner.start, inner.end, outer.executions + runs == 0);
                    outer.duration = outer.end - outer.start;
                    outer.added += inner.added;
                    // An inner loop's iterations say nothing of how often it was entered.
                    runs = std::max(runs, isLoop(topology.node(member)) ? 1 : inner.executions);
                }
            }
            outer.executions += runs;
        }
    }
}

/// From first start to last end would include the rest of the loop, so these nodes get the union of their spans.
void retimeBodiesInLoops(const Topology& topology, const TracedLaunch& launch, std::vector<NodeActivity>& activities) {
    std::vector<bool> repeats(topology.size());
    for (const NodeIndex node : topology.order()) {
        const auto parent = topology.parentOf(node);
        repeats[node] = parent && (repeats[*parent] || isLoop(topology.node(*parent)));
        if (repeats[node] && bodyCount(topology.node(node).operation) != 0) {
            activities[node].duration = {};
        }
    }
    std::vector<Coverage> coverages(topology.size());
    for (const Span& span : launch.spans) {
        auto outer = span.node ? topology.parentOf(*span.node) : std::nullopt;
        for (; outer && repeats[*outer]; outer = topology.parentOf(*outer)) {
            activities[*outer].duration += coverages[*outer].add(span);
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
            widen(activity, span.start, span.end, activity.executions == 0);
            ++activity.executions;
            activity.duration += span.duration();
            activity.added += added;
        }
    }
    if (topology.contains(Kind::Child) || topology.contains(Kind::Conditional)) {
        addBodies(topology, activities);
        retimeBodiesInLoops(topology, launch, activities);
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
