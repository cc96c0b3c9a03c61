#include "tests/ui/panels/profile/Server.h"

#include "engine/trace/Observations.h"

#include <fmt/format.h>

namespace heddle::test {
namespace {

using namespace std::chrono_literals;

void addKernelName(Trace& trace, const std::string& brief, const std::string& whole) {
    trace.names.push_back({.whole = whole, .brief = brief, .family = brief});
    trace.works.push_back({.name = lastOf(trace.names)});
}

/// Node i runs the kernel `kernels[i]`, and is called "n" and i.
void addGraph(Trace& trace, const std::string& name, const std::vector<std::uint32_t>& kernels,
              std::vector<Edge> edges) {
    Graph graph{GraphName(name), {}, std::move(edges)};
    ObservedGraph observed{lastOf(trace.processes), Topology()};
    for (std::uint32_t node = 0; node < kernels.size(); ++node) {
        graph.nodes.emplace_back(Node{NodeId{node + 1}, NodeName(fmt::format("n{}", node)),
                                      Kernel{FunctionName(trace.names[kernels[node]].whole),
                                             {4096},
                                             {256},
                                             {},
                                             {RawArgument{std::string("\x2a\0\0\0", 4)}}}});
        observed.nodes.push_back({.name = {kernels[node]},
                                  .launchSize = LaunchSize{{4096}, {256}},
                                  .registers = 168,
                                  .waits = true,
                                  .argumentPointers = std::vector<Pointer>()});
    }
    observed.topology = Topology(std::move(graph));
    trace.graphs.push_back(std::move(observed));
}

void addProcess(Trace& trace, std::uint64_t id) {
    trace.processes.push_back({id, "worker", {{.name = "Made-up GPU", .capability = 90}}});
    trace.threads.push_back({lastOf(trace.processes), id, "main"});
    trace.streams.push_back({lastOf(trace.processes), 0, 7});
}

void addHostSpan(Trace& trace, const std::string& label, HostSpanKind kind, Nanoseconds start, Nanoseconds end) {
    const auto known = std::ranges::find(trace.labels, label) - trace.labels.begin();
    if (known == std::ssize(trace.labels)) {
        trace.labels.push_back(label);
    }
    trace.hostSpans.push_back({start, end, {static_cast<std::uint32_t>(known)}, lastOf(trace.threads), kind});
}

void addSpan(Trace& trace, std::uint32_t work, std::uint32_t node, Nanoseconds start, Nanoseconds end) {
    trace.spans.push_back({start, end, {work}, lastOf(trace.streams), lastOf(trace.launches), {node}});
}

void addStep(Trace& trace, std::uint32_t step, Ref<ObservedGraph> graph) {
    const Nanoseconds begin = step * 1ms + (step >= 6 ? 5ms : 0ms);
    if (step == 6) {
        addHostSpan(trace, "schedule", HostSpanKind::Range, begin - 5ms, begin);
    }
    addHostSpan(trace, "step", HostSpanKind::Range, begin, begin + 900us);
    addHostSpan(trace, "forward", HostSpanKind::Range, begin + 1us, begin + 400us);
    addHostSpan(trace, "cudaStreamSynchronize", HostSpanKind::Wait, begin + 30us, begin + 300us);
    addHostSpan(trace, "cudaGraphLaunch", HostSpanKind::GraphLaunch, begin + 5us, begin + 20us);
    trace.launches.push_back({.graph = graph, .call = lastOf(trace.hostSpans)});
    const std::array times{std::pair(0us, 10us), std::pair(6us, 50us), std::pair(12us, 22us),
                           std::pair(52us, step == 6 ? 90us : 60us)};
    const std::uint32_t stretch = 1 + step % 2;
    for (std::uint32_t node = 0; node < times.size(); ++node) {
        addSpan(trace, node, node, begin + 25us + stretch * times.at(node).first,
                begin + 25us + stretch * times.at(node).second);
    }
    trace.spans.push_back({begin + 200us, begin + 240us, {2}, lastOf(trace.streams)});
}

} // namespace

Trace madeUpServer(std::uint32_t steps) {
    Trace trace;
    for (const char* kernel : {"load", "gemm", "scale", "store"}) {
        addKernelName(trace, kernel, fmt::format("void serve::{}<float, serve::Tile<128, 256>>(float*, int)", kernel));
    }
    for (const std::uint64_t worker : {101, 102}) {
        addProcess(trace, worker);
        const std::uint32_t small = trace.graphs.size();
        for (const char* size : {"small", "large"}) {
            addGraph(trace, fmt::format("{} {}", worker, size), {0, 1, 2, 3},
                     {{{1}, {2}, EdgeType::Programmatic}, {{1}, {3}}, {{2}, {4}}, {{3}, {4}}});
        }
        addGraph(trace, fmt::format("{} idle", worker), {0}, {});
        for (std::uint32_t step = 0; step < steps; ++step) {
            addStep(trace, step, {small + step % 2});
        }
    }
    return trace;
}

Trace madeUpChain(std::uint32_t nodes) {
    Trace trace;
    addKernelName(trace, "Mul", "void elementwise<" + std::string(600, 'x') + ", Mul>()");
    addKernelName(trace, "Add", "void elementwise<" + std::string(20'000, 'x') + ", Needle, Add>()");
    addProcess(trace, 1);
    std::vector<std::uint32_t> kernels(nodes);
    kernels.back() = 1;
    std::vector<Edge> edges;
    trace.launches.push_back({.graph = {0}});
    for (std::uint32_t node = 0; node < nodes; ++node) {
        addSpan(trace, kernels[node], node, node * 3us, node * 3us + 2us);
        if (node != 0) {
            edges.push_back({{node}, {node + 1}});
        }
    }
    addGraph(trace, "chain", kernels, std::move(edges));
    return trace;
}

TracePointer sealed(Trace trace) {
    seal(trace);
    Observations observations;
    observations.exited.resize(trace.processes.size());
    trace.observations = std::make_shared<Observations>(std::move(observations));
    return std::make_shared<Trace>(std::move(trace));
}

} // namespace heddle::test
