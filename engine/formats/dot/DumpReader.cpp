#include "engine/formats/dot/DumpReader.h"

#include "engine/base/Error.h"
#include "engine/base/Limits.h"
#include "engine/formats/dot/DumpNode.h"
#include "engine/trace/NameBuffers.h"

#include <map>
#include <set>

namespace heddle::importing {
namespace {

/// From "graph_4_node_7".
std::optional<std::uint64_t> ownerOfDumped(const DotNode& node) {
    const std::size_t middle = node.name.find("_node_");
    return middle == std::string::npos ? std::nullopt : graphNumberOf(std::string_view(node.name).substr(0, middle));
}

bool isCudaDump(const DotGraph& dot) {
    return dot.nodes.empty()
               ? std::ranges::any_of(dot.clusterLabels, [](auto label) { return graphNumberOf(label).has_value(); })
               : std::ranges::all_of(dot.nodes, [](const DotNode& node) { return ownerOfDumped(node).has_value(); });
}

/// The text lists edges by their source. Where it numbers each node's dependencies, that is the driver's order.
void orderDependencies(std::vector<DotEdge>& edges) {
    std::unordered_map<std::uint32_t, std::vector<std::size_t>> places;
    for (const DotEdge& edge : edges) {
        if (edge.headLabel > 0U) {
            places[edge.to];
        }
    }
    for (std::size_t place = 0; place < edges.size(); ++place) {
        if (const auto found = places.find(edges[place].to); found != places.end()) {
            found->second.push_back(place);
        }
    }
    for (const auto& [target, own] : places) {
        std::vector<DotEdge> sorted(own.size());
        std::ranges::transform(own, sorted.begin(), [&](std::size_t place) { return edges[place]; });
        std::ranges::stable_sort(sorted, {}, &DotEdge::headLabel);
        for (std::size_t index = 0; index < own.size(); ++index) {
            edges[own[index]] = sorted[index];
        }
    }
}

/// One dump, whose clusters are the top level and the bodies, side by side.
class DumpAssembler {
public:
    DumpAssembler(Trace& trace, NameTable& names, const std::string& fileName, std::size_t line)
        : m_trace(trace), m_names(names), m_fileName(fileName), m_line(line) {}

    /// `total` counts the nodes of the whole file.
    void add(DotGraph dot, std::uint64_t& total) {
        sortIntoLevels(dot);
        for (const std::uint64_t number : m_order) {
            measure(number, 0);
        }
        for (const std::uint64_t number : m_order) {
            if (const Level& level = m_levels[number]; level.owners == 0) {
                total = saturatingSum(total, level.size);
                limits::requireNodes(total);
                addGraph(number);
            }
        }
    }

private:
    static constexpr const char* tooDeep = "the dump passes the limit of 64 levels of nesting, or a graph holds itself";

    struct Level {
        std::vector<DumpNode> nodes;
        /// Between positions in `nodes`.
        std::vector<DotEdge> edges;
        std::size_t owners = 0;
        /// With everything inside, once measured.
        std::uint64_t size = 0;
        std::optional<std::uint64_t> depth;
    };

    [[noreturn]] void refuse(const std::string& cause) const { throw FileError(m_fileName, m_line, cause); }

    void refuseIf(bool isBad, const char* cause) const {
        if (isBad) {
            refuse(cause);
        }
    }

    Level& levelNumbered(std::uint64_t number) {
        const auto [entry, isNew] = m_levels.try_emplace(number);
        if (isNew) {
            m_order.push_back(number);
        }
        return entry->second;
    }

    void sortIntoLevels(DotGraph& dot) {
        for (const std::string_view label : dot.clusterLabels) {
            if (const auto number = graphNumberOf(label)) {
                levelNumbered(*number);
            }
        }
        std::vector<std::pair<Level*, std::uint32_t>> places;
        places.reserve(dot.nodes.size());
        if (m_order.size() == 1) {
            m_levels.begin()->second.nodes.reserve(dot.nodes.size());
        }
        for (const DotNode& node : dot.nodes) {
            if (node.label.empty()) {
                refuse(fmt::format("the dump names {}, but does not describe it", node.name));
            }
            Level& level = levelNumbered(ownerOfDumped(node).value_or(0));
            places.emplace_back(&level, level.nodes.size());
            level.nodes.push_back(describeDumpNode(node, m_names, m_trace));
        }
        orderDependencies(dot.edges);
        std::set<std::pair<std::uint32_t, std::uint32_t>> joined;
        for (const DotEdge& edge : dot.edges) {
            if (places[edge.from].first != places[edge.to].first) {
                refuse(fmt::format("an edge leads from {} to {}, which is in another graph", dot.nodes[edge.from].name,
                                   dot.nodes[edge.to].name));
            }
            if (joined.emplace(edge.from, edge.to).second) {
                places[edge.from].first->edges.push_back({places[edge.from].second, places[edge.to].second, {}});
            }
        }
    }

    /// Recurses by nesting alone. A graph may be named by several nodes, so sizes can grow exponentially.
    const Level& measure(std::uint64_t number, std::uint64_t depth) {
        refuseIf(depth > limits::nesting, tooDeep);
        if (!m_levels.contains(number)) {
            m_trace.warnings.push_back(fmt::format("The dump lacks graph_{}, so that body is shown empty.", number));
        }
        Level& level = m_levels[number];
        if (level.depth) {
            return level;
        }
        std::uint64_t size = level.nodes.size();
        std::uint64_t below = 0;
        for (const DumpNode& node : level.nodes) {
            refuseIf(node.bodies.size() > maxCases, "a switch passes the limit of 1,024 cases");
            for (const std::uint64_t body : node.bodies) {
                const Level& inner = measure(body, depth + 1);
                m_isShared = ++m_levels[body].owners > 1 || m_isShared;
                size = saturatingSum(size, inner.size);
                below = std::max(below, inner.depth.value_or(0) + 1);
            }
        }
        refuseIf(below > limits::nesting, tooDeep);
        level.size = size;
        level.depth = below;
        return level;
    }

    void addGraph(std::uint64_t number) {
        Graph graph{.name = GraphName(fmt::format("graph {}", number))};
        ObservedGraph observed{.process = {0}, .topology = Topology(), .edges = EdgeKnowledge::Ends};
        graph.nodes.reserve(m_levels[number].size);
        observed.nodes.reserve(m_levels[number].size);
        addLevel(m_levels[number], {}, graph, observed.nodes);
        observed.topology = Topology(std::move(graph));
        nameBuffers(m_trace, observed, m_trace.document.buffers);
        m_trace.graphs.push_back(std::move(observed));
    }

    void addLevel(Level& level, Scope scope, Graph& graph, std::vector<NodeDetails>& details) {
        const auto first = static_cast<std::uint32_t>(graph.nodes.size());
        const auto idOf = [&](std::size_t place) { return NodeId{static_cast<std::uint32_t>(first + place + 1)}; };
        for (std::size_t place = 0; place < level.nodes.size(); ++place) {
            DumpNode& node = level.nodes[place];
            graph.nodes.emplace_back(Node{idOf(place),
                                          NodeName(fmt::format("n{}", first + place)),
                                          m_isShared ? node.operation : std::move(node.operation),
                                          scope,
                                          {}});
            details.push_back(m_isShared ? node.details : std::move(node.details));
        }
        for (const DotEdge& edge : level.edges) {
            graph.edges.push_back({idOf(edge.from), idOf(edge.to)});
        }
        for (std::size_t place = 0; place < level.nodes.size(); ++place) {
            const std::vector<std::uint64_t>& bodies = level.nodes[place].bodies;
            for (std::uint32_t body = 0; body < bodies.size(); ++body) {
                addLevel(m_levels[bodies[body]], {idOf(place), body}, graph, details);
            }
        }
    }

    Trace& m_trace;
    NameTable& m_names;
    const std::string& m_fileName;
    std::size_t m_line;
    std::map<std::uint64_t, Level> m_levels;
    std::vector<std::uint64_t> m_order;
    /// Whether some level is the body of several nodes, and so must be copied.
    bool m_isShared = false;
};

std::string whyNoDump(const DotPassage& passage, const std::optional<DotGraph>& dot) {
    if (!dot) {
        return "the DOT graph that starts here is cut short before its last brace; write or paste the dump again";
    }
    if (passage.text.find("graph [rankdir=LR, fontname=Helvetica") != std::string_view::npos) {
        return "this is a DOT picture that Heddle exported, which holds too little to read back; open the file that it "
               "was exported from, or draw it with Graphviz";
    }
    return "this is a DOT graph, but not a CUDA graph; draw it with Graphviz, and give Heddle a file from "
           "cudaGraphDebugDotPrint or PyTorch's CUDAGraph.debug_dump";
}

void noteDumpLimits(Trace& trace) {
    trace.limits = {"A dump has no edge types, so a programmatic (PDL) edge is shown as a default edge.",
                    "A dump has no kernel arguments, so races and lifetimes cannot be checked."};
    for (const ObservedGraph& graph : trace.graphs) {
        for (NodeIndex index = 0; index < graph.topology.size(); ++index) {
            if (graph.topology.node(index).kind() == Kind::Kernel && !graph.nodes[index].launchSize) {
                trace.limits.emplace_back("This dump has no launch sizes; cudaGraphDebugDotFlagsVerbose adds them.");
                return;
            }
        }
    }
}

} // namespace

Trace readDumps(const std::vector<DotPassage>& passages, const std::string& fileName) {
    Trace trace{.source = TraceSource::Dump, .processes = {ObservedProcess{}}};
    NameTable names(trace);
    std::uint64_t nodes = 0;
    std::vector<std::pair<std::size_t, std::string>> leftOut;
    auto dots = parseDots(passages, fileName);
    for (std::size_t index = 0; index < passages.size(); ++index) {
        const DotPassage& passage = passages[index];
        if (auto& dot = dots[index]; dot && isCudaDump(*dot)) {
            DumpAssembler(trace, names, fileName, passage.line).add(std::move(*dot), nodes);
        } else {
            leftOut.emplace_back(passage.line, whyNoDump(passage, dot));
        }
    }
    for (const auto& [line, cause] : leftOut) {
        if (trace.graphs.empty()) {
            throw FileError(fileName, line, cause);
        }
        trace.warnings.push_back(fmt::format("Line {} was left out: {}.", line, cause));
    }
    noteDumpLimits(trace);
    return trace;
}

} // namespace heddle::importing
