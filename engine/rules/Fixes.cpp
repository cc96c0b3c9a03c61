#include "engine/rules/Fixes.h"

#include "engine/base/Error.h"

#include <algorithm>

namespace heddle {

void connectByDefaultEdge(Graph& graph, NodeId from, NodeId to) {
    if (graph.find(EdgeEnds{from, to}) != nullptr) {
        setEdgeType(graph, {from, to}, EdgeType::Default);
    } else {
        addEdge(graph, {from, to});
    }
}

void bypass(Graph& graph, NodeId node, Side side) {
    std::vector<NodeId> before;
    std::vector<NodeId> after;
    std::set<EdgeEnds> present;
    for (const Edge& edge : graph.edges) {
        present.insert(edge.ends());
        if (edge.to == node && edge.from != node) {
            before.push_back(edge.from);
        } else if (edge.from == node && edge.to != node) {
            after.push_back(edge.to);
        }
    }
    std::erase_if(graph.edges, [&](const Edge& edge) {
        return (edge.to == node && side != Side::Outgoing) || (edge.from == node && side != Side::Incoming);
    });
    for (const NodeId from : before) {
        for (const NodeId to : after) {
            if (from != to && !present.contains({from, to})) {
                graph.edges.push_back({from, to});
            }
        }
    }
}

Fix orderFix(const Subject& subject, NodeIndex first, NodeIndex second) {
    const auto [from, to] = subject.siblingsOf(first, second);
    const auto edges = subject.topology().successors(from);
    const bool joined = std::ranges::find(edges, to, &Topology::Neighbour::node) != edges.end();
    return {joined ? fmt::format("Make the edge from {} to {} a default edge", subject.name(from), subject.name(to))
                   : fmt::format("Add an edge from {} to {}", subject.name(from), subject.name(to)),
            [ends = subject.endsOf(from, to)](Document& /*document*/, Graph& graph) {
                connectByDefaultEdge(graph, ends.from, ends.to);
            }};
}

void offerOrders(Finding& race, const Subject& subject, NodeIndex likelierFirst, NodeIndex likelierSecond) {
    const Ordering& order = subject.dependencyOrder();
    if (order.precedes(likelierSecond, likelierFirst)) {
        race.fix = orderFix(subject, likelierSecond, likelierFirst);
        return;
    }
    race.fix = orderFix(subject, likelierFirst, likelierSecond);
    if (!order.precedes(likelierFirst, likelierSecond)) {
        race.otherFix = orderFix(subject, likelierSecond, likelierFirst);
    }
}

Fix removeEdgeFix(const Subject& subject, NodeIndex from, NodeIndex to) {
    return {fmt::format("Remove the edge from {} to {}", subject.name(from), subject.name(to)),
            [ends = subject.endsOf(from, to)](Document& /*document*/, Graph& graph) { removeEdge(graph, ends); }};
}

Finding removableEdge(const Subject& subject, Rule rule, NodeIndex from, NodeIndex to, std::string message,
                      std::string reason) {
    const EdgeEnds ends = subject.endsOf(from, to);
    return {rule,
            Severity::Note,
            {ends.from, ends.to},
            std::move(message),
            std::move(reason),
            removeEdgeFix(subject, from, to),
            ends};
}

Fix removeNodeFix(const Node& node) {
    return {fmt::format("Remove {}", node.name.text), [id = node.id](Document& /*document*/, Graph& graph) {
                bypass(graph, id, Side::Both);
                removeNodes(graph, {id});
            }};
}

Fix bufferFix(std::string label, const BufferName& name, std::function<void(Buffer&)> change) {
    return {std::move(label), [name, change = std::move(change)](Document& document, Graph& /*graph*/) {
                const auto found = std::ranges::find(document.buffers, name, &Buffer::name);
                if (found == document.buffers.end()) {
                    throw Error(fmt::format("There is no longer a buffer called {}.", name.text));
                }
                change(*found);
            }};
}

std::optional<Fix> createBufferFix(Buffer buffer) {
    if (buffer.name.text.empty()) {
        return std::nullopt;
    }
    std::string label = fmt::format("Create the buffer {}", buffer.name.text);
    return Fix{std::move(label), [buffer = std::move(buffer)](Document& document, Graph& /*graph*/) {
                   if (document.find(buffer.name) == nullptr) {
                       addBuffer(document, buffer);
                   }
               }};
}

void appendParagraph(std::string& source, const std::string& text) {
    while (!source.empty() && !source.ends_with("\n\n")) {
        source += '\n';
    }
    source += text;
}

bool isLoop(const Operation& operation) {
    const auto* conditional = std::get_if<Conditional>(&operation);
    return conditional != nullptr && conditional->type == ConditionType::While;
}

void makeLoopRunAndEnd(Document& document, Graph& graph, NodeId loop) {
    auto& conditional = std::get<Conditional>(editOperation(graph, loop, Kind::Conditional));
    conditional.initial = std::max<std::uint64_t>(conditional.initial.value_or(1), 1);
    const Argument handle = ConditionArgument{graph.find(loop)->name};
    const std::set<NodeId> inside = withDescendants(graph, {loop});
    const auto canEndIt = [&](const Shared<Node>& node) {
        return node->as<Kernel>() != nullptr && inside.contains(node->id) &&
               std::ranges::any_of(leafArguments(*node->as<Kernel>()),
                                   [&](const Argument* argument) { return *argument == handle; });
    };
    if (std::ranges::any_of(graph.nodes, canEndIt)) {
        return;
    }
    const auto textFor = [](const std::string& name) {
        return fmt::format("// Pass 1 instead of 0 to run the loop's body again.\n"
                           "extern \"C\" __global__ void {}(cudaGraphConditionalHandle loop) {{\n"
                           "    cudaGraphSetConditional(loop, 0);\n}}",
                           name);
    };
    const auto holds = [](const std::string& code, const std::string& text) {
        return code.find(text) != std::string::npos;
    };
    const std::string name = uniqueName("endLoop", [&](const std::string& candidate) {
        return !holds(*document.source, textFor(candidate)) &&
               (holds(*document.source, candidate) ||
                std::ranges::any_of(document.linked.files, [&](const LinkedFile& file) {
                    return file.role != FileRole::Data && holds(*file.contents, candidate);
                }));
    });
    if (!holds(*document.source, textFor(name))) {
        appendParagraph(document.source.edit(), textFor(name) + '\n');
    }
    addNode(graph, {.name = NodeName(name),
                    .operation = Kernel{.function = FunctionName(name), .arguments = {handle}},
                    .scope = {loop, 0}});
}

Operation& editOperation(Graph& graph, NodeId id, Kind expected) {
    Node& node = editNode(graph, id);
    if (node.kind() != expected) {
        throw Error("The node has changed since it was checked.");
    }
    return node.operation;
}

Fix lowerPeakFix(const MemoryPlan& plan, const Topology& topology, std::size_t count) {
    std::vector<EdgeEnds> edges;
    edges.reserve(count);
    for (const PeakEdge& edge : std::span(plan.edges).first(count)) {
        edges.push_back({topology.node(edge.from).id, topology.node(edge.to).id});
    }
    const std::string label = count == 1
                                  ? fmt::format("Add an edge from {} to {}", topology.find(edges[0].from)->name.text,
                                                topology.find(edges[0].to)->name.text)
                                  : fmt::format("Add {} edges", count);
    return {label, [edges](Document& /*document*/, Graph& graph) {
                for (const EdgeEnds& edge : edges) {
                    connectByDefaultEdge(graph, edge.from, edge.to);
                }
            }};
}

} // namespace heddle
