#include "engine/rules/program/Evidence.h"

#include <algorithm>

namespace heddle::diagnosis {
namespace {

/// Whether the graph itself may write the source: by a host node, or by a node that points into it and may write.
bool mayWriteSource(const ObservedGraph& graph, const NodeDetails& copy) {
    return graph.topology.contains(Kind::Host) || std::ranges::any_of(graph.nodes, [&](const NodeDetails& node) {
               return std::ranges::any_of(pointersOf(node), [&](const Pointer& pointer) {
                   return !pointer.isReadOnly &&
                          pointer.address - *copy.source.address < copy.size.value_or(Bytes{}).value;
               });
           });
}

/// The ends of the copies to the host, in order. One of them may have changed the source in stream order.
std::vector<Nanoseconds> endsOfDownloads(const Trace& trace) {
    std::vector<Nanoseconds> ends;
    for (const GpuSpan& span : trace.spans) {
        if (!span.launch && span.work && trace[span.work].name && trace[trace[span.work].name].whole.ends_with("toH")) {
            ends.push_back(span.end);
        }
    }
    std::ranges::sort(ends);
    return ends;
}

struct LateReads {
    Ref<ObservedLaunch> first;
    Nanoseconds changed{};
    std::size_t count = 0;
};

} // namespace

void checkHostBufferRaces(const Evidence& evidence, FindingSink& report) {
    const Trace& trace = evidence.trace();
    const std::vector<Nanoseconds> downloads =
        evidence.seen().hostSourceChanges.empty() ? std::vector<Nanoseconds>() : endsOfDownloads(trace);
    // The GPU's clock is mapped to the host's to within a few microseconds.
    constexpr Nanoseconds margin = std::chrono::microseconds(20);
    std::map<std::pair<Ref<ObservedGraph>, NodeIndex>, LateReads> late;
    for (const HostSourceChange& change : evidence.seen().hostSourceChanges) {
        const auto& launches = evidence.launchesOf(change.executable);
        const auto next =
            std::ranges::lower_bound(launches, change.time, {}, [&](auto each) { return timeOf(trace, trace[each]); });
        if (next == launches.begin()) {
            continue;
        }
        const ObservedLaunch& earlier = trace[next[-1]];
        const auto download = std::ranges::lower_bound(downloads, timeOf(trace, earlier));
        for (const Ref<GpuSpan> ref : download != downloads.end() && *download < change.time + margin
                                          ? std::span<const Ref<GpuSpan>>()
                                          : earlier.spans) {
            const GpuSpan& span = trace[ref];
            if (span.node && span.start > change.time + margin &&
                trace[earlier.graph].nodes[span.node.index].source.address == change.address) {
                ++late.try_emplace({earlier.graph, span.node.index}, LateReads{next[-1], change.time})
                      .first->second.count;
            }
        }
    }
    for (const auto& [place, reads] : late) {
        const auto [graph, node] = place;
        if (mayWriteSource(trace[graph], trace[graph].nodes[node])) {
            continue;
        }
        const Moment launch = evidence.momentOf(reads.first);
        report.add(evidence.about(
            graph, {node},
            {.rule = Rule::HostBufferRace,
             .message = fmt::format("The pinned source of {} changed while {} had yet to read it.",
                                    evidence.nameWithLineOf(graph, node), launch.label),
             .reason = fmt::format(
                 "This happened to {}. A launch call returns at once, and the copy reads the memory only when "
                 "it runs, so it got a later launch's data. Wait for an event recorded after the launch "
                 "before writing the buffer again, or give each launch in flight a buffer of its own.",
                 counted(reads.count, "launch")),
             .moments = {launch, {"the change", reads.changed}}}));
    }
}

} // namespace heddle::diagnosis
