#include "engine/formats/Counts.h"

#include "engine/layout/folding/Folding.h"
#include "engine/trace/Trace.h"

#include <fmt/format.h>

namespace heddle {
namespace {

void countGraph(const Graph& graph, Counts& counts) {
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

void countDesigned(const Topology& topology, Counts& counts) {
    countGraph(topology.graph(), counts);
    counts.topLevelCards += fold(topology).cardsOf().size();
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
    counts.source = trace.source == TraceSource::Recorder ? "recording"
                    : trace.source == TraceSource::Dump   ? "dump"
                                                          : "trace";
    counts.limits = trace.limits;
    for (const ObservedGraph& graph : trace.graphs) {
        if (!graph.supersededBy) {
            countGraph(graph.topology.graph(), counts);
            counts.topLevelCards += fold(graph).cardsOf().size();
        }
    }
    counts.launches = std::ranges::count_if(trace.launches, [](const auto& launch) { return launch.error.empty(); });
    for (const GpuSpan& span : trace.spans) {
        const Kind own = span.work ? trace[span.work].kind : Kind::Other;
        countSpan(span.node ? trace[trace[span.launch].graph].topology.node(span.node.index).kind() : own,
                  span.end - span.start, counts);
    }
}

void countRun(const Run& run, Counts& counts) {
    ++counts.runs;
    if (run.started.mode == LaunchMode::Graph) {
        counts.launches += run.launches.empty() ? run.totals.size() : run.launches.size();
    }
    for (const TracedLaunch& launch : run.launches) {
        for (const Span& span : launch.spans) {
            countSpan(span.node ? run.topology.node(*span.node).kind() : span.kind, span.duration(), counts);
        }
    }
}

} // namespace

std::vector<std::string> warningsOf(const Recording& recording) {
    if (recording.readProblem.empty()) {
        return {};
    }
    return {fmt::format("Only the start of the recording was read: {}.", recording.readProblem)};
}

std::vector<std::string> warningsOf(const FileContents& contents) {
    return std::visit(Overloaded{[](const Document& /*document*/) { return std::vector<std::string>(); },
                                 [](const Recording& recording) { return warningsOf(recording); },
                                 [](const TracePointer& trace) { return trace->warnings; }},
                      contents);
}

Counts countsOf(const FileContents& contents) {
    Counts counts{.source = std::holds_alternative<Document>(contents) ? "document" : "recording",
                  .warnings = warningsOf(contents)};
    if (const auto* document = std::get_if<Document>(&contents)) {
        for (const Graph& graph : document->graphs) {
            countDesigned(Topology(graph), counts);
        }
        return counts;
    }
    if (const auto* trace = std::get_if<TracePointer>(&contents)) {
        countTrace(**trace, counts);
        return counts;
    }
    std::map<GraphName, const Topology*> lastVersions;
    for (const RunPointer& run : std::get<Recording>(contents).runs) {
        lastVersions[run->topology.graph().name] = &run->topology;
        countRun(*run, counts);
    }
    for (const auto& [name, topology] : lastVersions) {
        countDesigned(*topology, counts);
    }
    return counts;
}

} // namespace heddle
