#include "engine/trace/Trace.h"

#include <algorithm>

namespace heddle {
namespace {

/// Kernels on a default edge can seem to overlap by this much, since some traces round to microseconds.
constexpr Nanoseconds clockGrain{1000};

using LaunchRefs = std::vector<Ref<ObservedLaunch>>;

LaunchRefs chooseLaunches(const Trace& trace, Ref<ObservedGraph> graph, std::size_t maxSpans) {
    LaunchRefs traced;
    std::size_t spans = 0;
    for (std::uint32_t index = 0; index < trace.launches.size(); ++index) {
        if (const ObservedLaunch& launch = trace.launches[index];
            launch.graph == graph && !launch.spans.empty() && !launch.isInterrupted) {
            traced.push_back({index});
            spans += launch.spans.size();
        }
    }
    if (spans <= maxSpans) {
        return traced;
    }
    const auto slowest = std::ranges::max(
        traced, {}, [&](Ref<ObservedLaunch> launch) { return extentOf(trace, trace[launch])->length(); });
    const std::size_t wanted = std::max<std::size_t>(traced.size() * maxSpans / spans, 1) - 1;
    LaunchRefs chosen{slowest};
    for (std::size_t step = 0; step < wanted; ++step) {
        if (const auto launch = traced[step * traced.size() / wanted]; launch != slowest) {
            chosen.push_back(launch);
        }
    }
    std::ranges::sort(chosen);
    return chosen;
}

Topology withSeenOverlaps(const Topology& topology, const Run& run) {
    Graph graph = topology.graph();
    bool changed = false;
    for (std::size_t position = 0; position < run.launches.size(); ++position) {
        const TracedLaunch launch = run.launch(position);
        std::vector<const Span*> first(topology.size());
        for (const Span& span : launch.spans) {
            if (span.node && span.iteration == 0 && span.kind == Kind::Kernel) {
                first[*span.node] = &span;
            }
        }
        for (Edge& edge : graph.edges) {
            const Span* from = first[*topology.indexOf(edge.from)];
            const Span* to = first[*topology.indexOf(edge.to)];
            if (from && to && to->start >= from->start && to->start + clockGrain < from->end) {
                edge.type = EdgeType::Programmatic;
                changed = true;
            }
        }
    }
    return changed ? Topology(std::move(graph)) : topology;
}

DeviceInfo deviceOf(const Trace& trace, const LaunchRefs& launches) {
    const auto stream = launches.empty() ? Ref<ObservedStream>{} : trace[trace[launches[0]].spans[0]].stream;
    if (!stream || !trace[stream].process) {
        return {};
    }
    const auto& devices = trace[trace[stream].process].devices;
    return trace[stream].device < devices.size() ? devices[trace[stream].device] : DeviceInfo{};
}

} // namespace

TracedLaunch tracedLaunchOf(const Trace& trace, const ObservedLaunch& launch) {
    TracedLaunch traced;
    if (launch.spans.empty()) {
        return traced;
    }
    const Nanoseconds origin = trace[launch.spans.front()].start;
    std::vector<std::uint32_t> iterations(launch.graph ? trace[launch.graph].topology.size() : 0);
    traced.spans.reserve(launch.spans.size());
    auto stamps = std::ranges::lower_bound(trace.stamps, launch.spans.front(), {}, &PdlStamps::span);
    for (const auto ref : launch.spans) {
        const GpuSpan& seen = trace[ref];
        Span& span = traced.spans.emplace_back(Span{.start = seen.start - origin, .end = seen.end - origin});
        if (seen.node) {
            span.node = seen.node.index;
            span.kind = trace[launch.graph].topology.node(seen.node.index).kind();
            span.iteration = iterations[seen.node.index]++;
        } else if (seen.work) {
            span.kind = trace[seen.work].kind;
        }
        if (stamps != trace.stamps.end() && stamps->span == ref) {
            span.trigger = stamps->trigger;
            span.waitStart = stamps->waitStart;
            span.waitEnd = stamps->waitEnd;
            ++stamps;
        }
    }
    return traced;
}

TracedLaunch Run::launch(std::size_t position) const {
    return tracedLaunchOf(*trace, (*trace)[launches.at(position)]);
}

const BufferContents* Run::find(const BufferName& name) const {
    const auto found = std::ranges::find(buffers, name, &BufferContents::name);
    return found == buffers.end() ? nullptr : &*found;
}

RunPointer runOf(const TracePointer& trace, Ref<ObservedGraph> graph, std::size_t maxSpans) {
    if (graph.index >= trace->graphs.size()) {
        return nullptr;
    }
    if (!trace->runs.empty()) {
        return {trace, &trace->runs[graph.index]};
    }
    const auto held = std::make_shared<std::pair<TracePointer, Run>>(trace, Run());
    Run& run = held->second;
    run.trace = trace.get();
    run.graph = graph;
    const ObservedGraph& observed = (*trace)[graph];
    run.launches = chooseLaunches(*trace, graph, maxSpans);
    run.device = deviceOf(*trace, run.launches);
    run.topology = observed.edges == EdgeKnowledge::Ends ? withSeenOverlaps(observed.topology, run) : observed.topology;
    run.document.buffers = trace->document.buffers;
    run.document.graphs = {run.topology.graph()};
    run.complete = true;
    return {held, &run};
}

RunPointer latestRun(const TracePointer& trace) {
    return trace->runs.empty() ? nullptr : runOf(trace, lastOf(trace->graphs));
}

Ref<ObservedGraph> busiestGraph(const Trace& trace) {
    struct Load {
        Nanoseconds time{};
        std::size_t launches = 0;
        std::size_t nodes = 0;

        auto operator<=>(const Load&) const = default;
    };
    std::vector<Load> loads;
    loads.reserve(trace.graphs.size());
    for (const ObservedGraph& graph : trace.graphs) {
        loads.push_back({.nodes = graph.topology.size()});
    }
    for (const ObservedLaunch& launch : trace.launches) {
        if (launch.graph) {
            loads[launch.graph.index].time += extentOf(trace, launch).value_or(TimeRange{}).length();
            ++loads[launch.graph.index].launches;
        }
    }
    if (loads.empty()) {
        return {};
    }
    return {static_cast<std::uint32_t>(std::ranges::max_element(loads) - loads.begin())};
}

} // namespace heddle
