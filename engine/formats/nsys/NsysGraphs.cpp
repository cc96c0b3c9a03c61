#include "engine/formats/nsys/NsysReader.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <utility>

namespace heddle::importing {

namespace {

/// Each executable graph that was traced as a whole becomes a graph with no nodes.
void addWholeGraphs(NsysTrace& nsys) {
    Trace& trace = nsys.spans.trace;
    std::map<std::pair<Ref<ObservedProcess>, std::uint64_t>, Ref<ObservedExecutable>> executables;
    for (const NsysTrace::WholeGraph& whole : nsys.wholeGraphs) {
        const GpuSpan& span = trace.spans[whole.span];
        if (!span.launch || trace[span.launch].graph) {
            continue;
        }
        const auto process = trace[span.stream].process;
        Ref<ObservedExecutable>& executable = executables[{process, nsys.spans.origins[whole.span].graph}];
        if (!executable) {
            Graph empty;
            empty.name.text = fmt::format("graph {}", whole.graph);
            const auto graph = addTo(trace.graphs, ObservedGraph{.process = process,
                                                                 .topology = Topology(std::move(empty)),
                                                                 .edges = EdgeKnowledge::None,
                                                                 .stack = nsys.captures.ofGraph(process, whole.graph)});
            executable = addTo(trace.executables, ObservedExecutable{graph, process});
        }
        trace.launches[span.launch.index].executable = executable;
        trace.launches[span.launch.index].graph = trace[executable].graph;
    }
    if (!executables.empty()) {
        trace.limits.emplace_back("Nsight Systems traced graphs as a whole, so their launches have times but no nodes. "
                                  "To see the nodes, profile with --cuda-graph-trace=node.");
    }
}

/// The nodes of a child graph have that graph's id, and any of them may start first. The lowest id is the same in
/// every launch.
void giveEachLaunchOneGraphId(ChromeTrace& spans) {
    for (const std::vector<std::uint32_t>& own : spans.spansOfLaunch) {
        for (const std::uint32_t index : own) {
            std::uint64_t& lowest = spans.origins[own.front()].graph;
            if (const SpanOrigin& origin = spans.origins[index]; origin.graph != 0 && !origin.isInBody()) {
                lowest = std::min(lowest, origin.graph);
            }
        }
    }
}

void giveNodesTheirRanges(NsysTrace& nsys) {
    Trace& trace = nsys.spans.trace;
    for (std::size_t index = 0; index < trace.spans.size(); ++index) {
        if (const GpuSpan& span = trace.spans[index]; span.node) {
            Ref<Stack>& stack = trace.graphs[trace[span.launch].graph.index].nodes[span.node.index].stack;
            stack = stack ? stack : nsys.captures.ofNode(trace[span.stream].process, nsys.spans.origins[index].node);
        }
    }
}

/// The innermost range around both. A stack comes after its caller in the list.
Ref<Stack> commonRange(const Sources& sources, Ref<Stack> one, Ref<Stack> other) {
    while (one && other && one != other) {
        Ref<Stack>& later = one > other ? one : other;
        later = sources.stacks[later.index].caller;
    }
    return one == other ? one : Ref<Stack>{};
}

void nameByRange(const Sources& sources, ObservedGraph& observed) {
    if (!observed.nodes.empty()) {
        observed.stack = observed.nodes.front().stack;
    }
    for (const NodeDetails& node : observed.nodes) {
        observed.stack = commonRange(sources, observed.stack, node.stack);
    }
    if (observed.stack) {
        Graph graph = observed.topology.graph();
        graph.name.text = sources[sources.framesOf(observed.stack).back()].function;
        observed.topology = Topology(std::move(graph));
    }
}

} // namespace

Trace withGraphs(NsysTrace nsys) {
    Trace& trace = nsys.spans.trace;
    addWholeGraphs(nsys);
    giveEachLaunchOneGraphId(nsys.spans);
    // Its advice to join a dump is wrong where all graphs were traced as a whole.
    if (std::ranges::any_of(trace.spans,
                            [&](const GpuSpan& span) { return span.launch && !trace[span.launch].graph; })) {
        rebuildGraphs(nsys.spans);
    }
    if (!trace.sources.stacks.empty()) {
        giveNodesTheirRanges(nsys);
    }
    for (ObservedGraph& graph : trace.graphs) {
        // A dump's graph keeps the dump's name.
        if (graph.edges == EdgeKnowledge::None) {
            nameByRange(trace.sources, graph);
        }
    }
    return std::move(trace);
}

} // namespace heddle::importing
