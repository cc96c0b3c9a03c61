#include "engine/trace/DesignedGraph.h"

#include "engine/base/Error.h"
#include "engine/trace/WorkNames.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

/// Gives the position of the first stack.
std::uint32_t addStacks(Sources& sources, const Snapshot& snapshot) {
    const auto firstFrame = static_cast<std::uint32_t>(sources.frames.size());
    const auto firstStack = static_cast<std::uint32_t>(sources.stacks.size());
    for (const SourceLine& line : snapshot.frames) {
        sources.frames.push_back({line, line.kind == FrameKind::Operator});
    }
    for (const std::vector<std::uint32_t>& stack : snapshot.stacks) {
        CodePlace place;
        for (const std::uint32_t frame : stack) {
            place.frames.push_back({firstFrame + frame});
        }
        sources.stacks.push_back({{}, addTo(sources.places, std::move(place))});
    }
    return firstStack;
}

} // namespace

Ref<ObservedGraph> addDesignedGraph(Trace& trace, const Document& document, const Topology& topology) {
    const Ref<ObservedGraph> added = addTo(trace.graphs, ObservedGraph{.process = {0}, .topology = topology});
    if (!document.snapshot) {
        return added;
    }
    const Snapshot& snapshot = **document.snapshot;
    const std::uint32_t firstStack = addStacks(trace.sources, snapshot);
    std::map<FunctionName, Ref<WorkName>> names;
    for (const KernelFacts& kernel : snapshot.kernels) {
        names[kernel.name] = addTo(trace.names, nameOfKernel(kernel.symbol));
    }
    for (const Shared<Node>& node : topology.graph().nodes) {
        NodeDetails& details = trace.graphs.back().nodes.emplace_back();
        if (const auto stack = snapshot.stackOf(*node)) {
            details.stack = {firstStack + *stack};
        }
        if (const auto* kernel = node->as<Kernel>()) {
            const std::string& own = kernel->function.text;
            Ref<WorkName>& name = names[kernel->function];
            details.name = name ? name : name = addTo(trace.names, WorkName{{}, own, own, own});
            details.launchSize = {kernel->grid, kernel->block};
        }
    }
    findLinesOfNodes(trace);
    return added;
}

Graph withCaptured(Graph graph, std::span<const CapturedNode> captured) {
    std::uint32_t firstId = 1;
    std::map<NodeName, std::pair<NodeId, std::uint32_t>> calls;
    for (Shared<Node>& node : graph.nodes) {
        firstId = std::max(firstId, node->id.value + 1);
        if (node->kind() == Kind::Call) {
            node.edit().operation = Child{};
            calls[node->name] = {node->id, 0};
        }
    }
    for (std::uint32_t index = 0; index < captured.size(); ++index) {
        const CapturedNode& inner = captured[index];
        const auto call = calls.find(inner.call);
        const auto isEarlier = [&](const CapturedNode::After& edge) {
            return edge.node < index && captured[edge.node].call == inner.call;
        };
        if (call == calls.end() || !std::ranges::all_of(inner.after, isEarlier)) {
            throw Error("a captured node names a call or a node that its graph does not have");
        }
        auto& [parent, count] = call->second;
        graph.nodes.emplace_back(Node{
            {firstId + index},
            NodeName(fmt::format("{}/{}", inner.call.text, count++)),
            inner.kind == Kind::Kernel ? Kernel{FunctionName(nameOfKernel(inner.symbol).brief), inner.grid, inner.block}
                                       : defaultOperation(inner.kind),
            {parent}});
        for (const CapturedNode::After& edge : inner.after) {
            graph.edges.push_back({{firstId + edge.node}, {firstId + index}, edge.type});
        }
    }
    return graph;
}

} // namespace heddle
