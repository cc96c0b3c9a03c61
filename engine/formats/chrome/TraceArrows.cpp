#include "engine/base/Limits.h"
#include "engine/formats/chrome/TraceReader.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <tuple>

namespace heddle::importing {

namespace {

/// Finds the spans of launches that start, or that end, at a place and time.
class SpanBorders {
public:
    struct Border {
        std::tuple<std::uint32_t, std::uint64_t, Nanoseconds> place;
        std::uint32_t span = 0;
    };

    SpanBorders(const Trace& trace, Nanoseconds GpuSpan::* border) {
        for (std::uint32_t index = 0; index < trace.spans.size(); ++index) {
            if (const GpuSpan& span = trace.spans[index]; span.launch && span.node) {
                m_borders.push_back({{trace[span.stream].device, trace[span.stream].id, span.*border}, index});
            }
        }
        std::ranges::stable_sort(m_borders, {}, [&](const Border& each) {
            return std::tuple(each.place, trace.spans[each.span].start, trace.spans[each.span].end);
        });
    }

    /// In running order. There are several where nodes take no time.
    std::span<const Border> at(const ArrowEnd& end) const {
        // The times have passed through floating point.
        constexpr Nanoseconds rounding{2};
        constexpr std::ptrdiff_t maxCandidates = 16;
        const auto first = std::ranges::lower_bound(m_borders, std::tuple(end.device, end.stream, end.time - rounding),
                                                    {}, &Border::place);
        const auto last = std::ranges::upper_bound(m_borders, std::tuple(end.device, end.stream, end.time + rounding),
                                                   {}, &Border::place);
        return {first, first + std::min(last - first, maxCandidates)};
    }

private:
    std::vector<Border> m_borders;
};

class ArrowBinder {
public:
    explicit ArrowBinder(const Trace& trace)
        : m_trace(trace), m_starts(trace, &GpuSpan::start), m_ends(trace, &GpuSpan::end) {}

    /// It takes the first span that it could enter, from the last that it could leave, unless another arrow has.
    void bind(const ArrowEnd& tail, const ArrowEnd& head) {
        const auto sources = m_ends.at(tail);
        for (const SpanBorders::Border& target : m_starts.at(head)) {
            for (auto source = sources.rbegin(); source != sources.rend(); ++source) {
                const GpuSpan& from = m_trace.spans[source->span];
                const GpuSpan& to = m_trace.spans[target.span];
                const bool isForward =
                    std::tuple(from.start, from.end, source->span) < std::tuple(to.start, to.end, target.span);
                if (from.launch == to.launch && from.node != to.node && (isForward || from.stream != to.stream) &&
                    m_bound.emplace(source->span, target.span).second) {
                    m_edges[m_trace[to.launch].graph].emplace(to.node.index, from.node.index);
                    return;
                }
            }
        }
    }

    /// For each graph, each node with one of its dependencies.
    using Edges = std::map<Ref<ObservedGraph>, std::set<std::pair<NodeIndex, NodeIndex>>>;
    const Edges& edges() const { return m_edges; }

private:
    const Trace& m_trace;
    SpanBorders m_starts;
    SpanBorders m_ends;
    std::set<std::pair<std::uint32_t, std::uint32_t>> m_bound;
    Edges m_edges;
};

} // namespace

void addEdgesFromArrows(ChromeTrace& chrome) {
    std::vector<ArrowEnd>& ends = chrome.arrowEnds;
    if (ends.empty()) {
        return;
    }
    std::ranges::stable_sort(ends, {}, [](const ArrowEnd& end) { return std::pair(end.arrow, end.isHead); });
    ArrowBinder binder(chrome.trace);
    for (std::size_t index = 1; index < ends.size(); ++index) {
        if (ends[index].isHead && !ends[index - 1].isHead && ends[index].arrow == ends[index - 1].arrow) {
            binder.bind(ends[index - 1], ends[index]);
        }
    }
    bool hasEdges = false;
    for (const auto& [ref, edges] : binder.edges()) {
        ObservedGraph& observed = chrome.trace.graphs[ref.index];
        if (observed.edges != EdgeKnowledge::None) {
            continue;
        }
        limits::requireEdges(edges.size());
        Graph graph = observed.topology.graph();
        graph.edges.reserve(edges.size());
        for (const auto& [to, from] : edges) {
            graph.edges.push_back({graph.nodes[from]->id, graph.nodes[to]->id});
        }
        if (Topology topology(std::move(graph)); topology.hasCycle()) {
            chrome.trace.warnings.push_back(
                fmt::format("The arrows of {} form a cycle, so its edges are left out.", topology.graph().name.text));
        } else {
            observed.topology = std::move(topology);
            observed.edges = EdgeKnowledge::Ends;
            hasEdges = true;
        }
    }
    if (hasEdges) {
        chrome.trace.limits.emplace_back(
            "The edges come from the trace's arrows. Their types are unknown, and nodes that leave no span, such as "
            "event waits, are missing along with their edges.");
    }
}

} // namespace heddle::importing
