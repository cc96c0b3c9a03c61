#include "engine/trace/Trace.h"

#include <algorithm>
#include <map>

namespace heddle {
namespace {

/// Shorter than any time slice that the driver gives another process.
constexpr Nanoseconds leastPause = std::chrono::microseconds(200);

/// A node's span, or the gap before it.
struct Place {
    NodeIndex node = 0;
    bool isGap = false;

    std::size_t index() const { return 2 * std::size_t{node} + (isGap ? 1 : 0); }
};

void visitPlaces(const Trace& trace, const ObservedLaunch& launch, const auto& visit) {
    Nanoseconds covered = trace[launch.spans.front()].start;
    for (const Ref<GpuSpan> ref : launch.spans) {
        const GpuSpan& span = trace[ref];
        if (span.node) {
            visit(Place{span.node.index, true}, std::max(span.start - covered, Nanoseconds{}));
            visit(Place{span.node.index, false}, span.end - span.start);
        }
        covered = std::max(covered, span.end);
    }
}

/// The launches of one graph that stood still, and the number of nodes that show this to come from outside.
struct Pauses {
    std::vector<ObservedLaunch*> launches;
    std::size_t witnesses = 0;
};

/// A time slice stretches whichever node it meets to many times its length, and few nodes in one launch. A gap alone
/// proves nothing, since the host may have been slow, and nor does a node that is slow again and again.
Pauses pausesIn(const Trace& trace, NodeIndex nodes, const std::vector<ObservedLaunch*>& launches) {
    const auto lengthOf = [&](const ObservedLaunch* launch) { return extentOf(trace, *launch)->length(); };
    const ObservedLaunch* fastest = std::ranges::min(launches, {}, lengthOf);
    const auto maxStretched = static_cast<std::size_t>(2 + lengthOf(fastest) / std::chrono::milliseconds(1));
    std::vector<Nanoseconds> shortest(2 * std::size_t{nodes}, Nanoseconds::max());
    for (const ObservedLaunch* launch : launches) {
        visitPlaces(trace, *launch, [&](Place place, Nanoseconds time) {
            shortest[place.index()] = std::min(shortest[place.index()], time);
        });
    }
    Pauses pauses;
    std::map<NodeIndex, std::size_t> timesStretched;
    for (ObservedLaunch* launch : launches) {
        bool stoodStill = false;
        std::vector<NodeIndex> stretched;
        visitPlaces(trace, *launch, [&](Place place, Nanoseconds time) {
            if (const Nanoseconds usual = shortest[place.index()]; time - usual > leastPause + usual / 2) {
                stoodStill = true;
                if (!place.isGap && time / 5 > usual) {
                    stretched.push_back(place.node);
                }
            }
        });
        if (stoodStill && stretched.size() <= maxStretched && launch != fastest) {
            pauses.launches.push_back(launch);
            std::ranges::for_each(stretched, [&](NodeIndex node) { ++timesStretched[node]; });
        }
    }
    pauses.witnesses =
        std::ranges::count_if(timesStretched, [&](const auto& entry) { return entry.second * 4 <= launches.size(); });
    return pauses;
}

} // namespace

void markInterruptedLaunches(Trace& trace) {
    constexpr std::size_t leastWitnesses = 3;
    std::map<Ref<ObservedGraph>, std::vector<ObservedLaunch*>> traced;
    for (ObservedLaunch& launch : trace.launches) {
        if (launch.graph && !launch.spans.empty()) {
            traced[launch.graph].push_back(&launch);
        }
    }
    std::map<Ref<ObservedProcess>, Pauses> processes;
    for (const auto& [graph, launches] : traced) {
        const Pauses pauses = pausesIn(trace, trace[graph].topology.size(), launches);
        Pauses& all = processes[trace[graph].process];
        all.launches.insert(all.launches.end(), pauses.launches.begin(), pauses.launches.end());
        all.witnesses += pauses.witnesses;
    }
    for (const auto& [process, pauses] : processes) {
        for (ObservedLaunch* launch : pauses.launches) {
            launch->isInterrupted = pauses.witnesses >= leastWitnesses;
        }
    }
}

} // namespace heddle
