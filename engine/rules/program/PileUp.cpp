#include "engine/analysis/GraphList.h"
#include "engine/rules/program/Evidence.h"

#include <algorithm>
#include <queue>

namespace heddle::diagnosis {
namespace {

/// An executable is left behind once this many more of its shape have been made.
constexpr std::size_t newerOnes = 8;
constexpr std::size_t leastAbandoned = 24;
constexpr std::size_t leastLiveToNote = 100;

using ExecutableRefs = std::vector<Ref<ObservedExecutable>>;

struct Pile {
    std::size_t live = 0;
    Nanoseconds peak{};
    /// Launched, then left behind alive, and never launched again.
    std::size_t abandoned = 0;
    /// Launched after being left behind, as the entries of a cache are.
    std::size_t revisited = 0;

    bool isMistake() const { return abandoned >= leastAbandoned && revisited * 100 <= abandoned; }
};

Pile pileOf(const Evidence& evidence, const ExecutableRefs& executables) {
    const Trace& trace = evidence.trace();
    Pile pile;
    std::priority_queue<Nanoseconds, std::vector<Nanoseconds>, std::greater<>> ends;
    for (std::size_t place = 0; place < executables.size(); ++place) {
        const ObservedExecutable& executable = trace[executables[place]];
        while (!ends.empty() && ends.top() <= *executable.made) {
            ends.pop();
        }
        const Nanoseconds end = executable.destroyed.value_or(Nanoseconds::max());
        ends.push(end);
        if (ends.size() > pile.live) {
            pile.live = ends.size();
            pile.peak = *executable.made;
        }
        const auto& launches = evidence.launchesOf(executables[place]);
        if (place + newerOnes < executables.size() && !launches.empty()) {
            const Nanoseconds leftBehind = *trace[executables[place + newerOnes]].made;
            if (timeOf(trace, trace[launches.back()]) > leftBehind) {
                ++pile.revisited;
            } else if (end > *trace[executables.back()].made) {
                ++pile.abandoned;
            }
        }
    }
    return pile;
}

auto executablesByProcessAndShape(const Trace& trace) {
    std::map<Ref<ObservedGraph>, std::uint64_t> shapes;
    std::map<std::pair<Ref<ObservedProcess>, std::uint64_t>, ExecutableRefs> groups;
    for (std::uint32_t index = 0; index < trace.executables.size(); ++index) {
        const ObservedExecutable& executable = trace.executables[index];
        if (!shapes.contains(executable.graph)) {
            shapes[executable.graph] = shapeOf(trace[executable.graph].topology);
        }
        groups[{executable.process, shapes[executable.graph]}].push_back({index});
    }
    return groups;
}

} // namespace

bool pilesUpExecutables(const Evidence& evidence, Ref<ObservedProcess> process) {
    return std::ranges::any_of(executablesByProcessAndShape(evidence.trace()), [&](const auto& group) {
        return group.first.first == process && pileOf(evidence, group.second).isMistake();
    });
}

void checkPileUps(const Evidence& evidence, FindingSink& report) {
    const Trace& trace = evidence.trace();
    for (const auto& [key, executables] : executablesByProcessAndShape(trace)) {
        const Pile pile = pileOf(evidence, executables);
        const bool piles = pile.isMistake();
        if (!piles && pile.live < leastLiveToNote) {
            continue;
        }
        const ObservedExecutable& first = trace[executables.front()];
        const Topology& topology = trace[first.graph].topology;
        report.add(evidence.about(
            first.graph, topology.size() == 0 ? std::vector<NodeIndex>{} : std::vector{topology.order().front()},
            {.rule = Rule::ExecutablesPileUp,
             .severity = piles ? Severity::Warning : Severity::Note,
             .message = fmt::format("{} executable graphs with the same topology, of {}, are live at once.", pile.live,
                                    counted(topology.size(), "node")),
             .reason = fmt::format(
                 "{} Each holds host and device memory until it is destroyed. One executable graph could replace them: "
                 "update it with cudaGraphExecUpdate, which is also far quicker than instantiating.",
                 piles ? "The program launches the newest and leaves the older ones behind."
                       : "They may be a cache that is meant to stay."),
             .moments = {{"the most at once", pile.peak}, {"the first instantiation", *first.made}}}));
    }
}

} // namespace heddle::diagnosis
