#include "engine/formats/codegen/PythonNodes.h"

#include "engine/formats/codegen/NodeOrder.h"

#include <algorithm>
#include <utility>

namespace heddle::exporting {
namespace {

class PythonNodeWriter {
public:
    PythonNodeWriter(const Outline& outline, Lines& lines)
        : m_outline(outline), m_topology(outline.topology()), m_lines(lines), m_order(outline, lines) {}

    void write() {
        for (const NodeIndex index : m_topology.order()) {
            const Node& node = m_topology.node(index);
            if (const auto* conditional = node.as<Conditional>()) {
                const std::size_t first = m_lines.count();
                m_lines.addStatement(
                    fmt::format("{} = graph.create_condition({})", m_outline.condition(node.name),
                                conditional->initial ? fmt::format("default_value={}", *conditional->initial) : ""));
                m_order.markNode(index, first);
            }
        }
        writeScope({});
        for (const auto& [from, to] : m_order.takeLateEdges()) {
            writeEdges(std::array{from}, false, to, m_outline.handle(to));
        }
    }

    std::vector<ListedRange> takeRanges() { return m_order.takeRanges(); }
    const std::string& layouts() const { return m_operations.layouts(); }

private:
    /// Whether cuda.core itself can make the edge.
    bool isPlain(const Topology::Neighbour& from) const {
        return from.type == EdgeType::Default && !passesStruct(m_topology.node(from.node));
    }

    std::string graphOf(Scope scope) const {
        const auto parent = m_topology.indexOf(scope.parent);
        const auto* conditional = parent ? m_topology.node(*parent).as<Conditional>() : nullptr;
        if (conditional == nullptr) {
            return m_outline.graph(scope);
        }
        const std::string member = conditional->type == ConditionType::Switch  ? fmt::format("branches[{}]", scope.body)
                                   : conditional->type == ConditionType::While ? "body"
                                   : scope.body == 0                           ? "then"
                                                                               : "else_";
        return fmt::format("{}.{}", m_outline.handle(*parent), member);
    }

    void writeScope(Scope scope) {
        for (const NodeIndex index : m_topology.members(scope)) {
            const Node& node = m_topology.node(index);
            if (node.kind() == Kind::Child) {
                m_lines.addGap();
                m_lines.add(m_outline.graph({node.id, 0}) + " = GraphDefinition()");
                m_order.markNode(index, m_lines.count() - 1);
                writeScope({node.id, 0});
            }
            writeNode(index);
            for (std::uint32_t body = 0; node.kind() == Kind::Conditional && body < bodyCount(node.operation); ++body) {
                writeScope({node.id, body});
            }
        }
    }

    void explainLimits(const Node& node, const PythonOperation& operation) {
        if (const Texts features = featuresBeyondCudaCore(m_outline, node); !features.empty()) {
            m_lines.addComment(fmt::format("cuda.core cannot express {}. {}", fmt::join(features, " or "),
                                           operation.method == "join" ? "An empty node holds its place."
                                                                      : "The rest of the node is:"));
        } else if (passesStruct(node) && m_outline.isListing()) {
            m_lines.addComment("cuda.core cannot pass a struct, so the export's launch_with_structs calls "
                               "driver.cuGraphAddKernelNode.");
        }
    }

    void writeNode(NodeIndex index) {
        const Node& node = m_topology.node(index);
        const std::string& variable = m_outline.handle(index);
        const NodeOrder::Edges all = m_order.begin(index);
        std::span<const Topology::Neighbour> edges = all;
        PythonOperation operation = m_operations.of(node);
        explainLimits(node, operation);
        std::ranges::for_each(operation.setup, [this](const std::string& line) { m_lines.add(line); });
        const bool allPlain =
            !passesStruct(node) && std::ranges::all_of(edges, [&](auto from) { return isPlain(from); });
        const bool isMemory = node.kind() == Kind::Alloc || node.kind() == Kind::Free;
        // On a host node, `callback` is its own function, not the method that adds another.
        const bool followsHost = !edges.empty() && m_topology.node(edges.front().node).kind() == Kind::Host;
        const bool isChained = allPlain && !edges.empty() && (node.kind() != Kind::Host || !followsHost) &&
                               (edges.size() == 1 || !isMemory);
        std::string parent = graphOf(node.scope);
        if (isChained) {
            parent = m_outline.handle(edges.front().node);
            edges = edges.subspan(1);
        } else if (!edges.empty() && isMemory) {
            // The driver reuses addresses by what a node comes after at the moment when it is added.
            parent = m_locals.claim("before_" + variable);
            m_lines.add(fmt::format("{} = {}.empty()", parent, graphOf(node.scope)));
            writeEdges(std::exchange(edges, {}), allPlain, index, parent);
        }
        if (passesStruct(node)) {
            operation.arguments.insert(operation.arguments.begin(), graphOf(node.scope));
        }
        const std::size_t first = m_lines.count();
        m_lines.addCall(variable + " = " +
                            (passesStruct(node) ? "launch_with_structs" : parent + '.' + operation.method),
                        operation.arguments);
        m_order.markCall();
        if (isChained) {
            m_order.markEdge(all.front().node, index, first, true);
        }
        writeEdges(edges, allPlain, index, variable);
        if (const auto* alloc = node.as<Alloc>()) {
            m_lines.add(fmt::format("{} = int({}.dptr)", m_outline.buffer(alloc->buffer).pointer(), variable));
        }
        m_order.end(index);
    }

    /// `pred` reads the node's edges with no edge data, which the driver refuses once one of them has any.
    void writeEdges(std::span<const Topology::Neighbour> edges, bool allPlain, NodeIndex to,
                    const std::string& target) {
        for (const auto& [from, type] : edges) {
            const std::size_t first = m_lines.count();
            if (allPlain) {
                m_lines.addStatement(fmt::format("{}.pred.add({})", target, m_outline.handle(from)));
            } else {
                m_lines.addStatements(textsWhere(
                    {{type != EdgeType::Default, "# cuda.core has no edge data, so this calls the driver."},
                     {true, "edge = driver.CUgraphEdgeData()"},
                     {type != EdgeType::Default,
                      fmt::format("edge.from_port = driver.CU_GRAPH_KERNEL_NODE_PORT_{}",
                                  type == EdgeType::Programmatic ? "PROGRAMMATIC" : "LAUNCH_ORDER")},
                     {isProgrammatic(type),
                      "edge.type = driver.CUgraphDependencyType.CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC"},
                     {true, fmt::format("driver.cuGraphAddDependencies({}.handle, [{}.handle], [{}.handle], [edge], 1)",
                                        graphOf(m_topology.node(to).scope), m_outline.handle(from), target)}}));
            }
            m_order.markEdge(from, to, first);
        }
    }

    const Outline& m_outline;
    const Topology& m_topology;
    Lines& m_lines;
    NodeOrder m_order;
    Identifiers m_locals = m_outline.locals();
    PythonOperations m_operations{m_outline, m_locals};
};

} // namespace

PythonNodes pythonNodes(const Outline& outline) {
    Lines lines(Language::Python, 1);
    PythonNodeWriter writer(outline, lines);
    writer.write();
    return {writer.layouts(), lines.text()};
}

std::vector<ListedRange> listPythonNodes(const Outline& outline, Lines& lines) {
    PythonNodeWriter writer(outline, lines);
    writer.write();
    return writer.takeRanges();
}

} // namespace heddle::exporting
