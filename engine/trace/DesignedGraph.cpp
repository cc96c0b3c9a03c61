#include "engine/trace/DesignedGraph.h"

#include "engine/trace/WorkNames.h"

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

} // namespace heddle
