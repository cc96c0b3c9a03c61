#include "engine/formats/Join.h"

#include "engine/formats/GraphFinder.h"
#include "engine/formats/NameTable.h"

#include <fmt/format.h>

#include <map>

namespace heddle::importing {
namespace {

using SizeToMatch = std::optional<std::pair<Dim3, Dim3>>;

/// The driver runs some memcpy and memset nodes as kernels of its own, such as "memcpy128" and "memset32".
Kind kindBehind(Kind kind, std::string_view name) {
    const bool isDrivers = kind == Kind::Kernel && name.size() > 6 && (isDigit(name[6]) || name.substr(6) == "_post");
    return isDrivers && name.starts_with("memcpy")   ? Kind::Memcpy
           : isDrivers && name.starts_with("memset") ? Kind::Memset
                                                     : kind;
}

class LikenessTable {
public:
    /// Sizes count only if both files have them all.
    LikenessTable(const Trace& trace, bool usesSizes) : m_trace(trace), m_usesSizes(usesSizes) {}

    Likeness of(Kind kind, Ref<WorkName> name, const SizeToMatch& size) {
        kind = name ? kindBehind(kind, m_trace[name].whole) : kind;
        if (kind != Kind::Kernel) {
            return numberFor(spell(kind));
        }
        const auto [entry, isNew] = m_ofName.try_emplace(name);
        if (isNew) {
            // Demanglers differ in their spaces.
            std::string bare = "kernel:" + m_trace[name].whole;
            std::erase(bare, ' ');
            entry->second = numberFor(bare);
        }
        if (!m_usesSizes || !size) {
            return entry->second;
        }
        const auto& [grid, block] = *size;
        return numberFor(
            fmt::format("{} {} {} {} {} {} {}", entry->second, grid.x, grid.y, grid.z, block.x, block.y, block.z));
    }

private:
    Likeness numberFor(std::string_view text) {
        return interned(m_numbers, text, [&] { return static_cast<Likeness>(m_numbers.size()); });
    }

    const Trace& m_trace;
    bool m_usesSizes;
    TextMap<Likeness> m_numbers;
    std::map<Ref<WorkName>, Likeness> m_ofName;
};

void adoptGraphs(Trace& trace, Trace dump) {
    const auto firstName = static_cast<std::uint32_t>(trace.names.size());
    std::ranges::move(dump.names, std::back_inserter(trace.names));
    std::ranges::move(dump.warnings, std::back_inserter(trace.warnings));
    trace.graphs = std::move(dump.graphs);
    trace.document.buffers = std::move(dump.document.buffers);
    for (ObservedGraph& graph : trace.graphs) {
        for (NodeDetails& details : graph.nodes) {
            details.name.index += details.name ? firstName : 0;
        }
    }
    trace.source = TraceSource::DumpAndTrace;
    trace.limits = {
        "A dump has no edge types. An edge is treated as programmatic (PDL) only where its kernels overlapped.",
        "Neither a dump nor a trace has kernel arguments, so races and lifetimes cannot be checked.",
        "Spans are tied to nodes by name, launch size and order, since the two files share no ids."};
}

bool bothHaveLaunchSizes(const ChromeTrace& chrome) {
    const Trace& trace = chrome.trace;
    for (const ObservedGraph& graph : trace.graphs) {
        for (NodeIndex node = 0; node < graph.topology.size(); ++node) {
            if (graph.topology.node(node).kind() == Kind::Kernel && !graph.nodes[node].launchSize) {
                return false;
            }
        }
    }
    return std::ranges::all_of(trace.spans, [&](const GpuSpan& span) {
        const Work& work = trace[span.work];
        return !span.launch || work.kind != Kind::Kernel || (work.grid && work.block);
    });
}

class Joiner {
public:
    explicit Joiner(ChromeTrace& chrome)
        : m_chrome(chrome), m_trace(chrome.trace), m_executables(m_trace.graphs.size()) {
        LikenessTable table(m_trace, bothHaveLaunchSizes(chrome));
        for (const Work& work : m_trace.works) {
            m_ofWork.push_back(table.of(
                work.kind, work.name, work.grid && work.block ? SizeToMatch({*work.grid, *work.block}) : std::nullopt));
        }
        const bool tracesHosts = std::ranges::count(m_trace.works, Kind::Host, &Work::kind) != 0;
        for (const ObservedGraph& graph : m_trace.graphs) {
            std::vector<std::optional<Likeness>> ofNode(graph.topology.size());
            for (NodeIndex index = 0; index < ofNode.size(); ++index) {
                const Node& node = graph.topology.node(index);
                const auto* kernel = node.as<Kernel>();
                if (const auto name = graph.nodes[index].name; name || (tracesHosts && node.kind() == Kind::Host)) {
                    ofNode[index] =
                        table.of(node.kind(), name, kernel ? SizeToMatch({kernel->grid, kernel->block}) : std::nullopt);
                }
            }
            m_finder.add(PairingGraph(graph.topology, std::move(ofNode),
                                      tracesHosts ? HostNodes::LeaveSpans : HostNodes::LeaveNoSpan));
        }
    }

    bool join(std::size_t launch) {
        const std::vector<std::uint32_t>& own = m_chrome.spansOfLaunch[launch];
        std::vector<PairingSpan> spans;
        spans.reserve(own.size());
        LikenessCounts counts;
        for (const std::uint32_t index : own) {
            const GpuSpan& span = m_trace.spans[index];
            spans.push_back({m_ofWork[span.work.index], span.stream.index, m_chrome.origins[index].isInBody()});
            // An event record has no length, so its place among the spans is unsure, and it is left unmatched.
            if (!spans.back().isInBody && m_trace[span.work].kind != Kind::EventRecord) {
                ++counts[spans.back().likeness];
            }
        }
        const GraphFit fit = m_finder.find(counts);
        if (!fit.graph) {
            return false;
        }
        adopt(launch, fit.graph);
        const std::vector<Pairing> pairings = pairSpans(m_finder[fit.graph], spans);
        for (std::size_t place = 0; place < own.size(); ++place) {
            if (const auto node = pairings[place].node) {
                fillIn(own[place], fit.graph, *node);
                if (fit.hasRival || pairings[place].isAmbiguous) {
                    m_trace.ambiguous.push_back({own[place]});
                }
            }
        }
        return true;
    }

private:
    void adopt(std::size_t launch, Ref<ObservedGraph> graph) {
        Ref<ObservedExecutable>& executable = m_executables[graph.index];
        if (!executable) {
            const auto process = m_trace[m_trace.spans[m_chrome.spansOfLaunch[launch].front()].stream].process;
            m_trace.graphs[graph.index].process = process;
            executable = addTo(m_trace.executables, ObservedExecutable{graph, process});
        }
        m_trace.launches[launch].graph = graph;
        m_trace.launches[launch].executable = executable;
    }

    void fillIn(std::uint32_t index, Ref<ObservedGraph> graph, NodeIndex node) {
        GpuSpan& span = m_trace.spans[index];
        NodeDetails& details = m_trace.graphs[graph.index].nodes[node];
        span.node = {node};
        takeLabel(m_chrome, index, details);
        if (m_trace[graph].topology.node(node).kind() == Kind::Kernel) {
            details.registers = m_trace[span.work].registers;
        }
    }

    ChromeTrace& m_chrome;
    Trace& m_trace;
    std::vector<Ref<ObservedExecutable>> m_executables;
    std::vector<Likeness> m_ofWork;
    GraphFinder m_finder;
};

} // namespace

std::size_t joinDump(ChromeTrace& chrome, Trace dump) {
    adoptGraphs(chrome.trace, std::move(dump));
    Joiner joiner(chrome);
    std::size_t joined = 0;
    std::size_t traced = 0;
    for (std::size_t launch = 0; launch < chrome.spansOfLaunch.size(); ++launch) {
        traced += chrome.spansOfLaunch[launch].empty() ? 0 : 1;
        joined += joiner.join(launch) ? 1 : 0;
    }
    if (joined < traced) {
        chrome.trace.warnings.push_back(
            fmt::format("No graph in the dump fits {} of the {} traced launches.", traced - joined, traced));
    }
    return joined;
}

} // namespace heddle::importing
