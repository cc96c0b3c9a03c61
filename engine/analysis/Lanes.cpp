#include "engine/analysis/Lanes.h"

#include <algorithm>
#include <map>

namespace heddle {
namespace {

/// Covers the graph with chains, and gives each node the number of its own. Each body starts on its parent's chain.
std::vector<std::uint32_t> chainsOf(const Topology& topology) {
    std::vector<std::uint32_t> chains(topology.size());
    std::vector<bool> isTail(topology.size());
    std::uint32_t count = 0;
    for (const NodeIndex node : topology.order()) {
        std::optional<NodeIndex> continued;
        for (const auto& from : topology.predecessors(node)) {
            if (isTail[from.node] && (!continued || chains[from.node] < chains[*continued])) {
                continued = from.node;
            }
        }
        const auto parent = topology.parentOf(node);
        if (continued) {
            chains[node] = chains[*continued];
            isTail[*continued] = false;
        } else if (parent && topology.members(topology.node(node).scope).front() == node) {
            chains[node] = chains[*parent];
        } else {
            chains[node] = count++;
        }
        isTail[node] = true;
    }
    return chains;
}

LaneGroup laneGroupOf(const Topology& topology, const Span& span) {
    if (!span.node) {
        return LaneGroup::Unmatched;
    }
    // Not the span's own kind: the driver runs some memcpys and memsets as kernels.
    switch (topology.node(*span.node).kind()) {
    case Kind::Memcpy:
    case Kind::Memset:
        return LaneGroup::Copies;
    case Kind::Host:
        return LaneGroup::Host;
    default:
        return LaneGroup::Kernels;
    }
}

/// The spans of one chain within one group.
struct Strand {
    Nanoseconds end = Nanoseconds::min();
    std::optional<std::uint32_t> branch;
};

} // namespace

std::uint32_t RowPacker::place(Nanoseconds start, Nanoseconds end) {
    for (; !m_taken.empty() && m_taken.top().first <= start; m_taken.pop()) {
        m_free.push(m_taken.top().second);
    }
    if (m_free.empty()) {
        m_free.push(m_taken.size());
    }
    const std::uint32_t row = m_free.top();
    m_free.pop();
    // The GPU's clock ticks every 32 ns, and kernels that ran in turn can seem to overlap by a few ticks.
    constexpr Nanoseconds timerNoise{200};
    m_taken.emplace(end - std::min(timerNoise, (end - start) / 4), row);
    return row;
}

std::vector<Lane> lanesOf(const Topology& topology, const TracedLaunch& launch) {
    const auto chains = chainsOf(topology);
    std::map<std::pair<LaneGroup, std::uint32_t>, Strand> strands;
    const auto strandOf = [&](const Span& span) -> Strand& {
        return strands[{laneGroupOf(topology, span), span.node ? chains[*span.node] : 0}];
    };
    for (const Span& span : launch.spans) {
        Strand& strand = strandOf(span);
        strand.end = std::max(strand.end, span.end);
    }

    std::map<LaneGroup, RowPacker> branches;
    std::map<std::pair<LaneGroup, std::uint32_t>, RowPacker> depths;
    std::map<std::tuple<LaneGroup, std::uint32_t, std::uint32_t>, std::vector<std::size_t>> rows;
    for (std::size_t index = 0; index < launch.spans.size(); ++index) {
        const Span& span = launch.spans[index];
        const LaneGroup group = laneGroupOf(topology, span);
        Strand& strand = strandOf(span);
        if (!strand.branch) {
            strand.branch = branches[group].place(span.start, strand.end);
        }
        rows[{group, *strand.branch, depths[{group, *strand.branch}].place(span.start, span.end)}].push_back(index);
    }

    std::vector<Lane> lanes;
    lanes.reserve(rows.size());
    for (auto& [key, spans] : rows) {
        lanes.push_back({std::get<0>(key), std::get<1>(key), std::get<2>(key), std::move(spans)});
    }
    return lanes;
}

} // namespace heddle
