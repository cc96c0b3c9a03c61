#include "engine/analysis/Comparable.h"

#include <algorithm>

namespace heddle {
namespace {

/// What is known of every node of both graphs.
struct CommonKnowledge {
    bool launchSizes = true;
    bool arguments = true;
    bool addresses = true;
    bool edgeTypes = true;
    /// Most drivers leave them out of a dump.
    bool clusters = true;

    void narrowTo(const ObservedGraph& graph) {
        edgeTypes = edgeTypes && graph.edges == EdgeKnowledge::EndsAndTypes;
        for (NodeIndex index = 0; index < graph.topology.size(); ++index) {
            const NodeDetails& details = graph.nodes[index];
            const Kind kind = graph.topology.node(index).kind();
            if (kind == Kind::Kernel) {
                launchSizes = launchSizes && details.knowsLaunchSize;
                arguments = arguments && details.knowsArguments;
            } else if (kind == Kind::Memcpy || kind == Kind::Memset || kind == Kind::Alloc) {
                addresses = addresses && details.target.address;
            }
        }
    }

    /// Only a verbose dump numbers each node's dependencies.
    bool dependencyOrder() const { return edgeTypes || (launchSizes && addresses); }
};

bool looksAlike(const Node& a, const Node& b) {
    return a.kind() == b.kind() && (a.kind() != Kind::Kernel || a.as<Kernel>()->function == b.as<Kernel>()->function);
}

/// How many nodes to pass over on each side until a run of like ones begins.
std::pair<NodeIndex, NodeIndex> nextLikeRun(const Topology& before, NodeIndex old, const Topology& after,
                                            NodeIndex now) {
    constexpr NodeIndex furthest = 128;
    constexpr NodeIndex run = 4;
    const auto runsAlike = [&](NodeIndex a, NodeIndex b) {
        NodeIndex length = 0;
        while (length < run && a + length < before.size() && b + length < after.size() &&
               looksAlike(before.node(a + length), after.node(b + length))) {
            ++length;
        }
        return length == run || (length > 0 && (a + length == before.size() || b + length == after.size()));
    };
    for (NodeIndex distance = 1; distance <= furthest; ++distance) {
        for (NodeIndex removed = 0; removed <= distance; ++removed) {
            if (runsAlike(old + removed, now + distance - removed)) {
                return {removed, distance - removed};
            }
        }
    }
    return {furthest, furthest};
}

std::vector<NodeName> namesOfOldNodes(const Topology& before, const Topology& after) {
    std::vector<NodeName> names(before.size());
    for (NodeIndex old = 0; old < before.size(); ++old) {
        names[old].text = "old " + before.node(old).name.text;
    }
    for (NodeIndex old = 0, now = 0; old < before.size() && now < after.size();) {
        const bool isInStep = before.size() == after.size() || looksAlike(before.node(old), after.node(now));
        const auto [removed, added] = isInStep ? std::pair(1U, 1U) : nextLikeRun(before, old, after, now);
        for (NodeIndex step = 0; step < std::min({removed, added, before.size() - old, after.size() - now}); ++step) {
            names[old + step] = after.node(now + step).name;
        }
        old += removed;
        now += added;
    }
    return names;
}

Kernel comparableKernel(Kernel kernel, const CommonKnowledge& known) {
    if (!known.launchSizes) {
        return {.function = kernel.function};
    }
    kernel.cluster = known.clusters ? kernel.cluster : std::nullopt;
    kernel.arguments.resize(known.arguments ? kernel.arguments.size() : 0);
    return kernel;
}

BufferRef placeOf(const Operand& operand, bool isOnHost, const CommonKnowledge& known) {
    return {BufferName(isOnHost ? "host" : "device"), known.addresses ? operand.address.value_or(0) : 0};
}

Operation comparableOperation(const Node& node, const NodeDetails& details, const CommonKnowledge& known,
                              Document& document) {
    const auto size = details.size ? std::optional(details.size->value) : std::nullopt;
    const auto isOnHost = [](const Operand& operand) {
        return operand.residence != Residence::Device && operand.residence != Residence::Managed;
    };
    if (const auto* kernel = node.as<Kernel>()) {
        return comparableKernel(*kernel, known);
    }
    if (const auto* copy = node.as<Memcpy>()) {
        return Memcpy{placeOf(details.source, isOnHost(details.source), known),
                      placeOf(details.target, isOnHost(details.target), known), size, known.addresses ? copy->rows : 1};
    }
    if (const auto* set = node.as<Memset>()) {
        return Memset{placeOf(details.target, false, known), set->value, size, known.addresses ? set->rows : 1};
    }
    if (node.kind() == Kind::Alloc && known.addresses) {
        document.buffers.push_back({.name = BufferName(node.name.text),
                                    .type = ElementType::U8,
                                    .count = size.value_or(0),
                                    .memory = MemoryKind::Graph});
        return Alloc{document.buffers.back().name};
    }
    // The two files number their buffers apart.
    return node.kind() == Kind::Alloc || node.kind() == Kind::Free ? defaultOperation(node.kind()) : node.operation;
}

/// `names` is empty to keep the nodes' own.
Document comparableDocument(const ObservedGraph& observed, const CommonKnowledge& known,
                            const std::vector<NodeName>& names) {
    constexpr std::uint64_t everything = std::numeric_limits<std::uint64_t>::max();
    Document document;
    document.buffers = {
        {.name = BufferName("device"), .type = ElementType::U8, .count = everything},
        {.name = BufferName("host"), .type = ElementType::U8, .count = everything, .memory = MemoryKind::Pinned}};
    Graph graph = observed.topology.graph();
    for (NodeIndex index = 0; index < graph.nodes.size(); ++index) {
        Node& node = graph.nodes[index].edit();
        node.name = names.empty() ? node.name : names[index];
        node.operation = comparableOperation(node, observed.nodes[index], known, document);
    }
    for (Edge& edge : graph.edges) {
        edge.type = known.edgeTypes ? edge.type : EdgeType::Default;
    }
    if (!known.dependencyOrder()) {
        std::ranges::sort(graph.edges, {}, &Edge::ends);
    }
    graph.flags = known.edgeTypes ? graph.flags : InstantiateFlags{};
    document.graphs = {std::move(graph)};
    return document;
}

} // namespace

ComparableGraphs comparableGraphs(const ObservedGraph& before, const ObservedGraph& after) {
    CommonKnowledge known{.clusters = before.edges == after.edges};
    known.narrowTo(before);
    known.narrowTo(after);
    ComparableGraphs result{comparableDocument(before, known, namesOfOldNodes(before.topology, after.topology)),
                            comparableDocument(after, known, {}),
                            {}};
    const auto noteUnless = [&](bool isKnown, const char* sentence) {
        if (!isKnown) {
            result.unknown.emplace_back(sentence);
        }
    };
    noteUnless(known.edgeTypes, "Edge types are not known, and cluster sizes usually are not. A change to either needs "
                                "a new executable graph.");
    noteUnless(known.dependencyOrder(),
               "The order of dependencies is not known. Another order can need a new executable graph.");
    noteUnless(known.launchSizes,
               "Launch sizes and attributes are not known. A change to them needs at least an update.");
    noteUnless(known.arguments, "Kernel arguments are not known. A changed argument needs a node update.");
    noteUnless(known.addresses, "The addresses of memcpys, memsets and allocations are not known.");
    return result;
}

} // namespace heddle
