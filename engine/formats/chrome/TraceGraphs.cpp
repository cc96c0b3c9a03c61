#include "engine/base/Limits.h"
#include "engine/formats/NameTable.h"
#include "engine/formats/chrome/TraceReader.h"

#include <map>

namespace heddle::importing {
namespace {

/// What a span must share with a node: the node's id where the trace has one, and else its work.
struct SpanLikeness {
    Ref<Work> work;
    std::uint64_t node = 0;
    /// Whether all such spans of a launch are rounds of one node. If not, the nth is the nth such node.
    bool isOneNode = false;

    auto operator<=>(const SpanLikeness&) const = default;
};

SpanLikeness likenessOf(const ChromeTrace& chrome, std::uint32_t span) {
    const SpanOrigin& origin = chrome.origins[span];
    return origin.graph != 0 && origin.node != 0 ? SpanLikeness{{}, origin.node, true}
                                                 : SpanLikeness{chrome.trace.spans[span].work, 0, origin.isInBody()};
}

struct LaunchSignature {
    Ref<ObservedProcess> process;
    std::uint32_t device = 0;
    std::uint64_t graph = 0;
    /// Without order, since branches run in any; and without bodies, since they may not run. Ids make it needless.
    std::map<Ref<Work>, std::uint32_t> counts;

    auto operator<=>(const LaunchSignature&) const = default;
};

Operation operationFor(const Work& work, const WorkName& name) {
    const auto count = work.size ? std::optional(work.size->value) : std::nullopt;
    if (work.kind == Kind::Kernel) {
        return Kernel{FunctionName(name.whole), work.grid.value_or(Dim3{}), work.block.value_or(Dim3{})};
    }
    if (work.kind == Kind::Host || work.kind == Kind::EventRecord) {
        return work.kind == Kind::Host ? Operation(Host{}) : EventRecord{};
    }
    return work.kind == Kind::Memcpy ? Operation(Memcpy{.count = count}) : Memset{.count = count};
}

class RebuiltGraph {
public:
    /// `nodes` counts those of all graphs.
    RebuiltGraph(ChromeTrace& chrome, const LaunchSignature& signature, std::size_t spans, std::uint64_t& nodes)
        : m_chrome(chrome), m_allNodes(nodes) {
        std::uint64_t certain = 0;
        for (const auto& [work, count] : signature.counts) {
            certain += count;
        }
        limits::requireNodes(nodes + certain);
        Trace& trace = chrome.trace;
        m_graph.name.text = fmt::format("graph {}", signature.graph != 0 ? signature.graph : trace.graphs.size() + 1);
        m_graph.nodes.reserve(std::min(spans, limits::nodes));
        m_details.reserve(std::min(spans, limits::nodes));
        m_ref =
            addTo(trace.graphs,
                  ObservedGraph{.process = signature.process, .topology = Topology(), .edges = EdgeKnowledge::None});
        m_executable = addTo(trace.executables, ObservedExecutable{m_ref, signature.process});
    }

    void claim(std::size_t launch) {
        m_chrome.trace.launches[launch].graph = m_ref;
        m_chrome.trace.launches[launch].executable = m_executable;
        for (auto& [likeness, alike] : m_alike) {
            alike.used = 0;
        }
        for (const std::uint32_t index : m_chrome.spansOfLaunch[launch]) {
            GpuSpan& span = m_chrome.trace.spans[index];
            const SpanLikeness likeness = likenessOf(m_chrome, index);
            Alike& alike = m_alike[likeness];
            if (alike.used == alike.nodes.size()) {
                alike.nodes.push_back(addNode(m_chrome.trace[span.work]));
                takeLabel(m_chrome, index, m_details.back());
            }
            span.node = alike.nodes[alike.used];
            alike.used += likeness.isOneNode ? 0 : 1;
        }
    }

    void finish() {
        ObservedGraph& graph = m_chrome.trace.graphs[m_ref.index];
        graph.topology = Topology(std::move(m_graph));
        graph.nodes = std::move(m_details);
    }

private:
    struct Alike {
        std::vector<Ref<Node>> nodes;
        std::size_t used = 0;
    };

    Ref<Node> addNode(const Work& work) {
        limits::requireNodes(++m_allNodes);
        const auto index = static_cast<std::uint32_t>(m_graph.nodes.size());
        m_graph.nodes.emplace_back(Node{NodeId{index + 1}, NodeName("n" + std::to_string(index)),
                                        operationFor(work, m_chrome.trace[work.name])});
        m_details.push_back(
            {.name = work.name,
             .launchSize = work.grid && work.block ? std::optional(LaunchSize{*work.grid, *work.block}) : std::nullopt,
             .registers = work.registers,
             .size = work.size});
        return {index};
    }

    ChromeTrace& m_chrome;
    std::uint64_t& m_allNodes;
    Ref<ObservedGraph> m_ref;
    Ref<ObservedExecutable> m_executable;
    Graph m_graph;
    std::vector<NodeDetails> m_details;
    std::map<SpanLikeness, Alike> m_alike;
};

LaunchSignature signatureOf(const ChromeTrace& chrome, const std::vector<std::uint32_t>& spans) {
    const ObservedStream& stream = chrome.trace[chrome.trace.spans[spans.front()].stream];
    LaunchSignature signature{stream.process, stream.device, chrome.origins[spans.front()].graph, {}};
    for (const std::uint32_t index : spans) {
        if (const SpanLikeness likeness = likenessOf(chrome, index); !likeness.isOneNode) {
            ++signature.counts[likeness.work];
        }
    }
    return signature;
}

} // namespace

void takeLabel(const ChromeTrace& chrome, std::uint32_t span, NodeDetails& node) {
    const Ref<std::string> label = chrome.origins[span].label;
    if (label && std::ranges::none_of(node.notes, [](const auto& note) { return note.first == "Label"; })) {
        node.notes.emplace_back("Label", chrome.trace[label]);
    }
}

void rebuildGraphs(ChromeTrace& chrome) {
    std::map<LaunchSignature, RebuiltGraph> graphs;
    std::uint64_t nodes = 0;
    bool hasIds = true;
    for (std::size_t launch = 0; launch < chrome.spansOfLaunch.size(); ++launch) {
        const std::vector<std::uint32_t>& spans = chrome.spansOfLaunch[launch];
        if (spans.empty() || chrome.trace.launches[launch].graph) {
            continue;
        }
        const LaunchSignature signature = signatureOf(chrome, spans);
        hasIds = hasIds && signature.graph != 0;
        graphs.try_emplace(signature, chrome, signature, spans.size(), nodes).first->second.claim(launch);
    }
    for (auto& [signature, graph] : graphs) {
        graph.finish();
    }
    addEdgesFromArrows(chrome);
    if (std::ranges::count(chrome.trace.graphs, EdgeKnowledge::None, &ObservedGraph::edges) != 0) {
        chrome.trace.limits.emplace_back(
            "A trace has no edges, and no nodes that do no GPU work. For a critical path, open "
            "it together with a dump of the graph, or use heddle record.");
    }
    if (!hasIds) {
        chrome.trace.limits.emplace_back("This trace has no graph ids, so graphs with the same kernels appear as one.");
    }
}

} // namespace heddle::importing
