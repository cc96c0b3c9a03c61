#include "engine/analysis/GraphList.h"

#include "engine/analysis/Spread.h"
#include "engine/base/Hash.h"

#include <algorithm>
#include <bit>
#include <ranges>

namespace heddle {
namespace {

using TimedLaunchRefs = std::vector<std::pair<Nanoseconds, Ref<ObservedLaunch>>>;

std::optional<LaunchTimes> launchTimesOf(const Trace& trace, TimedLaunchRefs launches) {
    if (launches.empty()) {
        return std::nullopt;
    }
    std::ranges::sort(launches);
    LaunchTimes times{
        .traced = launches.size(), .longest = launches.back().first, .slowestLaunch = launches.back().second};
    for (const auto& launch : launches) {
        times.total += launch.first;
    }
    times.interrupted = std::erase_if(launches, [&](const auto& launch) { return trace[launch.second].isInterrupted; });
    std::vector<Nanoseconds> lengths;
    std::ranges::copy(std::views::keys(launches), std::back_inserter(lengths));
    times.shortest = lengths.front();
    times.p99 = lengths[(lengths.size() * 99 + 99) / 100 - 1];
    times.medianLaunch = launches[(launches.size() - 1) / 2].second;
    times.spread = *spreadOf(std::move(lengths));
    return times;
}

} // namespace

std::uint64_t shapeOf(const Topology& topology) {
    std::uint64_t hash = stableHash("");
    const auto mix = [&](std::uint64_t value) {
        const auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
        hash = stableHash({bytes.data(), bytes.size()}, hash);
    };
    for (NodeIndex node = 0; node < topology.size(); ++node) {
        mix(topology.node(node).operation.index());
        mix(topology.parentOf(node).value_or(node));
        mix(topology.node(node).scope.body);
        mix(topology.predecessors(node).size());
        for (const auto& from : topology.predecessors(node)) {
            mix(std::uint64_t{from.node} << 8U | static_cast<std::uint64_t>(from.type));
        }
    }
    return hash;
}

std::vector<ShapeGroup> graphsByShape(const Trace& trace) {
    std::vector<TimedLaunchRefs> timed(trace.graphs.size());
    std::vector<std::size_t> counts(trace.graphs.size());
    for (std::uint32_t index = 0; index < trace.launches.size(); ++index) {
        const ObservedLaunch& launch = trace.launches[index];
        if (!launch.graph || !launch.error.empty()) {
            continue;
        }
        ++counts[launch.graph.index];
        if (const auto extent = extentOf(trace, launch)) {
            timed[launch.graph.index].emplace_back(extent->length(), Ref<ObservedLaunch>{index});
        }
    }

    std::vector<ShapeGroup> groups;
    std::vector<TimedLaunchRefs> pooled;
    std::unordered_map<std::uint64_t, std::size_t> places;
    for (std::uint32_t graph = 0; graph < trace.graphs.size(); ++graph) {
        const std::size_t place =
            places.try_emplace(shapeOf(trace.graphs[graph].topology), places.size()).first->second;
        groups.resize(places.size());
        pooled.resize(places.size());
        groups[place].graphs.push_back({{graph}, counts[graph], launchTimesOf(trace, timed[graph])});
        groups[place].launches += counts[graph];
        pooled[place].insert(pooled[place].end(), timed[graph].begin(), timed[graph].end());
    }
    for (std::size_t place = 0; place < groups.size(); ++place) {
        groups[place].times = launchTimesOf(trace, std::move(pooled[place]));
        std::ranges::stable_sort(groups[place].graphs, {},
                                 [&](const GraphSummary& each) { return trace[each.graph].process; });
    }
    std::ranges::stable_sort(groups, std::greater(), [](const ShapeGroup& group) {
        return std::pair(group.times.value_or(LaunchTimes{}).total, group.launches);
    });
    return groups;
}

const GraphSummary* summaryOf(const std::vector<ShapeGroup>& groups, Ref<ObservedGraph> graph) {
    for (const ShapeGroup& group : groups) {
        if (const auto found = std::ranges::find(group.graphs, graph, &GraphSummary::graph);
            found != group.graphs.end()) {
            return &*found;
        }
    }
    return nullptr;
}

std::vector<Ref<ObservedLaunch>> launchesOf(const Trace& trace, Ref<ObservedGraph> graph) {
    std::vector<Ref<ObservedLaunch>> launches;
    for (std::uint32_t index = 0; graph && index < trace.launches.size(); ++index) {
        if (trace.launches[index].graph == graph) {
            launches.push_back({index});
        }
    }
    return launches;
}

bool hasOnlyGraphs(const Trace& trace) {
    return !trace.graphs.empty() && trace.executables.empty() && trace.launches.empty() && trace.spans.empty() &&
           !trace.observations;
}

} // namespace heddle
