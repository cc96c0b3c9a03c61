#include "engine/formats/codegen/CppNodes.h"

#include "engine/formats/codegen/CppOperations.h"
#include "engine/formats/codegen/NodeOrder.h"

#include <algorithm>

namespace heddle::exporting {
namespace {

/// Buffers and allocations come by value, since a kernel's arguments are passed by addresses that are not const.
Texts updateParameters(const Outline& outline, std::string_view code) {
    return textsWhere({{true, "cudaGraphExec_t exec"},
                       {true, "const Nodes& nodes"},
                       {true, cppParameter("Buffers", "buffers", code)},
                       {true, cppParameter("const Constants&", "constants", code)},
                       {hasResources(outline), cppParameter("const Resources&", "resources", code)},
                       {outline.hasAllocations(), cppParameter("Allocations", "allocations", code)}});
}

class CppNodeWriter {
public:
    CppNodeWriter(const Outline& outline, CppForm form, Lines& lines)
        : m_outline(outline),
          m_topology(outline.topology()),
          m_isPair(form == CppForm::Pair),
          m_lines(lines),
          m_order(outline, lines),
          m_names(outline.scope(takenNames())) {
        for (NodeIndex index = 0; m_isPair && index < m_topology.size(); ++index) {
            m_result.nodes.push_back({m_names.claim(m_topology.node(index).name.text)});
        }
    }

    void write() {
        if (m_isPair) {
            m_functions.addCall("using NodeUpdate = cudaError_t (*)",
                                updateParameters(m_outline, "buffers. constants. resources. allocations."), ";");
            m_functions.add();
        }
        for (const NodeIndex index : m_topology.order()) {
            if (const auto* conditional = m_topology.node(index).as<Conditional>()) {
                writeCondition(index, *conditional);
            }
        }
        std::ranges::for_each(m_topology.order(), [this](NodeIndex index) { writeNode(index); });
        for (const auto& [from, to] : m_order.takeLateEdges()) {
            m_lines.add("{");
            m_lines.indent();
            Identifiers locals = m_outline.locals();
            writeEdge(from, to, locals);
            m_lines.outdent();
            m_lines.add("}");
        }
    }

    std::vector<ListedRange> takeRanges() { return m_order.takeRanges(); }
    CppNodes takeNodes() {
        m_result.statements = m_lines.text();
        m_result.functions = m_functions.text();
        return std::move(m_result);
    }

private:
    static Words takenNames() {
        Words taken = supportFor(Language::Cpp).graph.names();
        taken.merge(
            wordsIn("buffers constants resources allocations variables nodes definition graph build fixedValues update "
                    "updateNodes Buffers Constants Resources Allocations Variables Events Nodes Graph NodeUpdate"));
        return taken;
    }

    std::string handleOf(NodeIndex index) const {
        return m_isPair ? "nodes." + m_result.nodes[index].identifier : m_outline.handle(index);
    }

    void writeCondition(NodeIndex index, const Conditional& conditional) {
        const std::string& condition = m_outline.condition(m_topology.node(index).name);
        m_lines.addGap();
        const std::size_t first = m_lines.count();
        m_lines.add(fmt::format("cudaGraphConditionalHandle {};", condition));
        m_lines.addStatement(fmt::format(
            "cudaGraphConditionalHandleCreate(&{}, graph{});", condition,
            conditional.initial ? fmt::format(", {}, cudaGraphCondAssignDefault", *conditional.initial) : ""));
        m_order.markNode(index, first);
    }

    void writeNode(NodeIndex index) {
        const Node& node = m_topology.node(index);
        const NodeOrder::Edges edges = m_order.begin(index);
        // The order of a node's edges matters to an update, so those after one with data are also added later.
        const auto withData = std::ranges::find_if(edges, [](auto from) { return from.type != EdgeType::Default; });
        Identifiers locals = m_outline.locals();
        const CppOperation operation = cppOperation(m_outline, index, handleOf(index), locals);
        if (!m_isPair) {
            m_lines.add(fmt::format("cudaGraphNode_t {};", handleOf(index)));
        }
        for (std::uint32_t body = 0; body < bodyCount(node.operation); ++body) {
            if (node.kind() == Kind::Child || !m_topology.members({node.id, body}).empty()) {
                m_lines.add(fmt::format("cudaGraph_t {};", m_outline.graph({node.id, body})));
            }
        }
        const bool hasLocals = !operation.setup.empty() || edges.size() > 1 || withData != edges.end();
        if (hasLocals) {
            m_lines.add("{");
            m_lines.indent();
        }
        m_lines.addStatements(operation.setup);
        writeAddition(index, operation, {edges.begin(), withData});
        m_lines.addStatements(operation.cleanup);
        m_lines.addStatements(operation.after);
        std::for_each(withData, edges.end(), [&](Topology::Neighbour from) { writeEdge(from, index, locals); });
        if (hasLocals) {
            m_lines.outdent();
            m_lines.add("}");
        }
        m_order.end(index);
        m_result.fixed.insert(operation.fixed.begin(), operation.fixed.end());
        if (m_isPair) {
            writeUpdate(index, operation);
        }
    }

    void writeAddition(NodeIndex index, const CppOperation& operation, std::span<const Topology::Neighbour> edges) {
        const std::size_t first = m_lines.count();
        Texts sources;
        std::ranges::transform(edges, std::back_inserter(sources), [this](auto from) { return handleOf(from.node); });
        if (sources.size() > 1) {
            m_lines.addStatement(fmt::format("cudaGraphNode_t deps[] = {{{}}};", fmt::join(sources, ", ")));
        }
        Texts arguments = textsWhere({{true, '&' + handleOf(index)},
                                      {true, m_outline.graph(m_topology.node(index).scope)},
                                      {true, sources.empty()       ? "nullptr"
                                             : sources.size() == 1 ? '&' + sources.front()
                                                                   : "deps"},
                                      {operation.add == "cudaGraphAddNode", "nullptr"},
                                      {true, std::to_string(sources.size())}});
        std::ranges::copy(operation.arguments, std::back_inserter(arguments));
        m_lines.addStatement(fmt::format("{}({});", operation.add, fmt::join(arguments, ", ")));
        m_order.markCall();
        for (const Topology::Neighbour& from : edges) {
            m_order.markEdge(from.node, index, first, true);
        }
    }

    void writeEdge(Topology::Neighbour from, NodeIndex to, Identifiers& locals) {
        const std::size_t first = m_lines.count();
        std::string data = "nullptr";
        if (from.type != EdgeType::Default) {
            const std::string edge = locals.claim("edge");
            m_lines.addStatements(textsWhere(
                {{true, fmt::format("cudaGraphEdgeData {}{{}};", edge)},
                 {true, fmt::format("{}.from_port = cudaGraphKernelNodePort{};", edge,
                                    from.type == EdgeType::Programmatic ? "Programmatic" : "LaunchCompletion")},
                 {isProgrammatic(from.type), edge + ".type = cudaGraphDependencyTypeProgrammatic;"}}));
            data = '&' + edge;
        }
        m_lines.addStatement(fmt::format("cudaGraphAddDependencies({}, &{}, &{}, {}, 1);",
                                         m_outline.graph(m_topology.node(to).scope), handleOf(from.node), handleOf(to),
                                         data));
        m_order.markEdge(from.node, to, first);
    }

    void writeUpdate(NodeIndex index, const CppOperation& operation) {
        CppNode& node = m_result.nodes[index];
        const std::string code =
            fmt::format("{} {}", fmt::join(operation.setup, " "), fmt::join(operation.arguments, " "));
        node.rest = fmt::format("{} {} ", fmt::join(operation.after, " "), fmt::join(operation.unsettable, " "));
        if (!operation.isSettable || (!usesMember(code, "buffers") && !usesMember(code, "constants"))) {
            node.rest += code;
            return;
        }
        node.updatable = code;
        node.update = m_names.claim("update" + capitalised(node.identifier));
        m_functions.addCall("[[maybe_unused]] cudaError_t " + node.update, updateParameters(m_outline, code), " {");
        m_functions.indent();
        m_functions.addStatements(operation.setup);
        m_functions.addStatement(fmt::format("return {};", operation.updateCall(handleOf(index))));
        m_functions.outdent();
        m_functions.add("}\n");
    }

    const Outline& m_outline;
    const Topology& m_topology;
    bool m_isPair;
    Lines& m_lines;
    NodeOrder m_order;
    Identifiers m_names;
    Lines m_functions{Language::Cpp};
    CppNodes m_result;
};

} // namespace

CppNodes cppNodes(const Outline& outline, CppForm form) {
    Lines lines(Language::Cpp, 1);
    CppNodeWriter writer(outline, form, lines);
    writer.write();
    return writer.takeNodes();
}

std::vector<ListedRange> listCppNodes(const Outline& outline, Lines& lines) {
    CppNodeWriter writer(outline, CppForm::Program, lines);
    writer.write();
    return writer.takeRanges();
}

bool hasResources(const Outline& outline) {
    return !outline.events().empty() || !outline.libraries().empty();
}

std::string cppParameter(std::string_view type, const std::string& name, std::string_view body) {
    return fmt::format("{} {}", type, usesMember(body, name) ? name : "/*" + name + "*/");
}

} // namespace heddle::exporting
