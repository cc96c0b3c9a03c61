#include "engine/exchange/Counts.h"

namespace heddle {
namespace {

void countGraph(const Graph& graph, Counts& counts) {
    ++counts.graphs;
    counts.nodes += graph.nodes.size();
    counts.edges += graph.edges.size();
    for (const auto& node : graph.nodes) {
        ++counts.kinds[node->kind()];
        counts.topLevelCards += node->scope.isTop() ? 1 : 0;
    }
    for (const Edge& edge : graph.edges) {
        counts.programmaticEdges += isProgrammatic(edge.type) ? 1 : 0;
    }
}

void countRun(const Run& run, Counts& counts) {
    ++counts.runs;
    if (run.started.mode == LaunchMode::Graph) {
        counts.launches += run.launches.empty() ? run.totals.size() : run.launches.size();
    }
    for (const TracedLaunch& launch : run.launches) {
        for (const Span& span : launch.spans) {
            const Kind kind = span.node ? run.topology.node(*span.node).kind() : span.kind;
            counts.kernels += kind == Kind::Kernel ? 1 : 0;
            counts.memcpys += kind == Kind::Memcpy ? 1 : 0;
            counts.memsets += kind == Kind::Memset ? 1 : 0;
            counts.kernelTime += kind == Kind::Kernel ? span.duration() : Nanoseconds{};
        }
    }
}

} // namespace

Counts countsOf(const FileContents& contents) {
    Counts counts;
    if (const auto* document = std::get_if<Document>(&contents)) {
        for (const Graph& graph : document->definitions) {
            countGraph(graph, counts);
        }
        return counts;
    }
    std::map<GraphName, const Graph*> lastVersions;
    for (const RunPointer& run : std::get<Recording>(contents).runs) {
        lastVersions[run->topology.graph().name] = &run->topology.graph();
        countRun(*run, counts);
    }
    for (const auto& [name, graph] : lastVersions) {
        countGraph(*graph, counts);
    }
    return counts;
}

} // namespace heddle
