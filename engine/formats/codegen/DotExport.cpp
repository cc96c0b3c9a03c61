#include "engine/analysis/RunAnalysis.h"
#include "engine/formats/codegen/Export.h"
#include "engine/formats/codegen/Lines.h"
#include "engine/formats/codegen/SourceText.h"
#include "engine/model/Extent.h"

#include <functional>

namespace heddle {
namespace {

/// Graphviz reads no quoted string over 16 KiB, and takes "&...;" in a label for a character.
std::string dotText(std::string_view text) {
    constexpr std::size_t longest = 500;
    std::string escaped;
    for (const char character : text) {
        const auto byte = static_cast<unsigned char>(character);
        if (escaped.size() >= longest && (byte & 0xc0U) != 0x80) {
            return escaped + "…";
        }
        escaped += character == '"' || character == '\\' ? std::string{'\\', character}
                   : character == '&'                    ? std::string("&amp;")
                                                         : std::string{byte < 0x20 ? ' ' : character};
    }
    return escaped;
}

std::string dotSides(const Dim3& size) {
    return size.z > 1   ? fmt::format("({}, {}, {})", size.x, size.y, size.z)
           : size.y > 1 ? fmt::format("({}, {})", size.x, size.y)
                        : std::to_string(size.x);
}

std::string dotDetail(const Node& node, const BufferFinder auto& buffers) {
    return std::visit(Overloaded{[&](const Kernel& kernel) {
                                     return fmt::format("{}<<<{}, {}>>>", kernel.function.text, dotSides(kernel.grid),
                                                        dotSides(kernel.block));
                                 },
                                 [&](const Memcpy& copy) {
                                     const auto extents = extentsOf(copy, buffers);
                                     return fmt::format("memcpy {} → {}{}", copy.from.buffer.text, copy.to.buffer.text,
                                                        extents ? ", " + formatBytes(extents->from.size()) : "");
                                 },
                                 [](const Memset& set) {
                                     return fmt::format("memset {} = {}", set.target.buffer.text, toText(set.value));
                                 },
                                 [](const Host& host) { return fmt::format("host {}", spell(host.action)); },
                                 [](const EventRecord& record) { return "record " + record.event.text; },
                                 [](const EventWait& wait) { return "wait for " + wait.event.text; },
                                 [](const Alloc& alloc) { return "alloc " + alloc.buffer.text; },
                                 [](const Free& free) { return "free " + free.buffer.text; },
                                 [](const Conditional& conditional) { return std::string(spell(conditional.type)); },
                                 [](const Other& other) { return other.description; },
                                 [&](const auto& /*plain*/) { return std::string(spell(node.kind())); }},
                      node.operation);
}

std::string dotDetail(const Node& node, const NodeDetails& details, const Trace& trace) {
    if (node.kind() == Kind::Conditional || node.kind() == Kind::Other) {
        return dotDetail(node, trace.document);
    }
    const std::string name = details.name ? trace[details.name].brief : std::string(spell(node.kind()));
    if (const auto* kernel = node.as<Kernel>(); kernel != nullptr && details.launchSize) {
        return fmt::format("{}<<<{}, {}>>>", name, dotSides(kernel->grid), dotSides(kernel->block));
    }
    return details.size ? fmt::format("{}, {}", name, formatBytes(*details.size)) : name;
}

std::string dotBodyName(const Node& node, std::uint32_t body) {
    const auto* conditional = node.as<Conditional>();
    if (conditional == nullptr || conditional->type == ConditionType::While) {
        return "body";
    }
    return conditional->type == ConditionType::Switch ? fmt::format("case {}", body) : body == 0 ? "then" : "else";
}

class DotWriter {
public:
    using Describe = std::function<std::string(NodeIndex)>;

    DotWriter(const Graph& graph, const Run* run, Describe describe)
        : m_describe(std::move(describe)),
          m_topology(graph),
          m_run(run),
          m_analysis(run ? analyse(*run) : RunAnalysis()) {}

    std::string write() {
        m_lines.add(fmt::format("digraph \"{}\" {{", dotText(m_topology.graph().name.text)));
        m_lines.indent();
        m_lines.add("graph [rankdir=LR, fontname=Helvetica, fontsize=10];\n"
                    "node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=11];\n"
                    "edge [color=\"#5b6472\", fontname=Helvetica, fontsize=9];");
        if (m_analysis.total) {
            m_lines.add(fmt::format("label=\"{} for each launch on the {}\";", formatTime(m_analysis.total->median),
                                    dotText(m_run->device.name)));
        }
        writeScope({});
        closeBraces();
        return m_lines.text();
    }

private:
    std::optional<NodeIndex> inRun(NodeIndex index) const {
        return m_run != nullptr ? m_run->topology.indexOf(m_topology.node(index).name) : std::nullopt;
    }

    void writeScope(Scope scope) {
        for (const NodeIndex index : m_topology.members(scope)) {
            if (bodyCount(m_topology.node(index).operation) > 0) {
                writeWithBodies(index);
            } else {
                writeNode(index);
            }
        }
        for (const NodeIndex index : m_topology.members(scope)) {
            for (const auto& [from, type] : m_topology.predecessors(index)) {
                writeEdge(from, index, type);
            }
        }
    }

    void writeNode(NodeIndex index) {
        constexpr std::array fills{"#dbe7ff", "#d3f3ee", "#e2f3d5", "#fde0ec", "#eceef1", "#eceef1",
                                   "#eceef1", "#e9e0fd", "#e9e0fd", "#eceef1", "#ffe6d8", "#eceef1"};
        const Node& node = m_topology.node(index);
        const auto measured = inRun(index);
        const NodeTimes* times = measured ? m_analysis.timesOf(*measured) : nullptr;
        m_lines.add(fmt::format(R"(n{} [label="{}\n{}{}", fillcolor="{}"];)", index, dotText(node.name.text),
                                dotText(m_describe(index)),
                                times != nullptr ? "\\n" + formatTime(times->duration.median) : "",
                                fills.at(static_cast<std::size_t>(node.kind()))));
    }

    /// A cluster ties the node to its bodies, so that every edge in the file is an edge of the graph.
    void writeWithBodies(NodeIndex parent) {
        const Node& node = m_topology.node(parent);
        openCluster(fmt::format("{}", parent), "", "#f5f6f8");
        writeNode(parent);
        for (std::uint32_t body = 0; body < bodyCount(node.operation); ++body) {
            if (!m_topology.members({node.id, body}).empty()) {
                openCluster(fmt::format("{}_{}", parent, body),
                            dotText(node.name.text) + ": " + dotBodyName(node, body), "white");
                writeScope({node.id, body});
                closeBraces();
            }
        }
        closeBraces();
    }

    void openCluster(const std::string& id, const std::string& label, std::string_view fill) {
        m_lines.add(fmt::format("subgraph cluster_{} {{", id));
        m_lines.indent();
        m_lines.add(fmt::format(R"(graph [label="{}", style="rounded,filled", color="#aab1bc", fillcolor="{}"];)",
                                label, fill));
    }

    void closeBraces() {
        m_lines.outdent();
        m_lines.add("}");
    }

    void writeEdge(NodeIndex from, NodeIndex to, EdgeType type) {
        if (type == EdgeType::Default) {
            m_lines.add(fmt::format("n{} -> n{};", from, to));
            return;
        }
        const Overlap* overlap = inRun(from) && inRun(to) ? m_analysis.overlapOf(*inRun(from), *inRun(to)) : nullptr;
        m_lines.add(fmt::format(R"(n{} -> n{} [label="{}{}", style={}, {}];)", from, to, spell(type),
                                overlap != nullptr ? fmt::format("\\n{} overlap", formatTime(overlap->overlap)) : "",
                                type == EdgeType::Programmatic ? "dashed" : "dotted",
                                isProgrammatic(type) ? R"(color="#b97400", penwidth=2)" : "arrowhead=empty"));
    }

    Describe m_describe;
    Topology m_topology;
    const Run* m_run;
    RunAnalysis m_analysis;
    exporting::Lines m_lines{exporting::Language::Cpp};
};

} // namespace

std::string exportDot(const Document& document, const Graph& graph, const Run* run) {
    const BufferIndex buffers(document);
    return DotWriter(graph, run, [&](NodeIndex index) { return dotDetail(*graph.nodes[index], buffers); }).write();
}

std::string exportDot(const TracePointer& trace, Ref<ObservedGraph> graph) {
    const RunPointer run = runOf(trace, graph);
    const auto describe = [&](NodeIndex index) {
        return dotDetail(run->topology.node(index), (*trace)[graph].nodes[index], *trace);
    };
    return DotWriter(run->topology.graph(), run->launches.empty() ? nullptr : run.get(), describe).write();
}

} // namespace heddle
