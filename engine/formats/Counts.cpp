#include "engine/formats/Counts.h"

#include "engine/layout/folding/Folding.h"
#include "engine/trace/Trace.h"

#include <fmt/format.h>

namespace heddle {
namespace {

void countGraph(const Graph& graph, const Folding& folding, Counts& counts) {
    counts.topLevelCards += folding.cardsOf().size();
    ++counts.graphs;
    counts.nodes += graph.nodes.size();
    counts.edges += graph.edges.size();
    for (const auto& node : graph.nodes) {
        ++counts.kinds[node->kind()];
    }
    for (const Edge& edge : graph.edges) {
        counts.programmaticEdges += isProgrammatic(edge.type) ? 1 : 0;
    }
}

void countGraphs(const Trace& trace, Counts& counts) {
    std::map<GraphName, const Topology*> lastVersions;
    for (const Run& run : trace.runs) {
        lastVersions[run.topology.graph().name] = &run.topology;
    }
    for (const auto& [name, topology] : lastVersions) {
        countGraph(topology->graph(), fold(*topology), counts);
    }
    for (const ObservedGraph& graph : trace.graphs) {
        if (lastVersions.empty() && !graph.supersededBy) {
            countGraph(graph.topology.graph(), fold(graph), counts);
        }
    }
}

std::uint64_t launchesIn(const Trace& trace) {
    std::uint64_t launches = std::ranges::count(trace.launches, "", &ObservedLaunch::error);
    for (const Run& run : trace.runs) {
        if (run.started.mode != LaunchMode::Graph) {
            launches -= run.launches.size();
        } else if (run.launches.empty()) {
            launches += run.totals.size();
        }
    }
    return launches;
}

void countSpan(Kind kind, Nanoseconds duration, Counts& counts) {
    counts.kernels += kind == Kind::Kernel ? 1 : 0;
    counts.memcpys += kind == Kind::Memcpy ? 1 : 0;
    counts.memsets += kind == Kind::Memset ? 1 : 0;
    if (kind == Kind::Kernel) {
        counts.kernelTime += std::clamp(duration, Nanoseconds{}, Nanoseconds::max() - counts.kernelTime);
    }
}

void countTrace(const Trace& trace, Counts& counts) {
    constexpr std::array sources{"recording", "dump", "trace", "trace", "recording", "nsys"};
    counts.source = sources.at(static_cast<std::size_t>(trace.source));
    counts.limits = trace.limits;
    counts.runs = trace.runs.size();
    counts.launches = launchesIn(trace);
    countGraphs(trace, counts);
    for (const GpuSpan& span : trace.spans) {
        const Kind own = span.work ? trace[span.work].kind : Kind::Other;
        countSpan(span.node ? trace[trace[span.launch].graph].topology.node(span.node.index).kind() : own,
                  span.end - span.start, counts);
    }
}

} // namespace

std::vector<std::string> warningsOf(const FileContents& contents) {
    return traceOf(contents) ? traceOf(contents)->warnings : std::vector<std::string>();
}

Counts countsOf(const FileContents& contents) {
    Counts counts{.source = "document", .warnings = warningsOf(contents)};
    if (const TracePointer trace = traceOf(contents)) {
        countTrace(*trace, counts);
        return counts;
    }
    for (const Graph& graph : documentOf(contents).graphs) {
        countGraph(graph, fold(Topology(graph)), counts);
    }
    return counts;
}

} // namespace heddle
