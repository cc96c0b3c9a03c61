#include "engine/formats/SpanPairing.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace heddle::importing {
namespace {

/// These keep a wide graph linear.
constexpr std::size_t maxRivals = 32;
constexpr std::size_t furthestLook = 64;

class SpanPairer {
public:
    SpanPairer(const PairingGraph& graph, std::span<const PairingSpan> spans)
        : m_graph(graph), m_spans(spans), m_states(graph.likeness.size()), m_nextOnStream(spans.size(), spans.size()) {
        for (const auto& [likeness, nodes] : graph.once) {
            for (const NodeIndex node : nodes) {
                m_states[node].unmet = graph.before[node].size();
                offerIfReady(node);
            }
        }
        std::unordered_map<std::uint32_t, std::size_t> last;
        for (std::size_t index = 0; index < spans.size(); ++index) {
            if (!spans[index].isInBody) {
                const auto [entry, isFirst] = last.try_emplace(spans[index].stream, index);
                m_nextOnStream[entry->second] = isFirst ? spans.size() : index;
                entry->second = index;
            }
        }
        m_hasStreams = last.size() > 1;
    }

    Pairing pair(std::size_t index) {
        const PairingSpan& span = m_spans[index];
        const auto inBodies = m_graph.inBodies.find(span.likeness);
        const bool fitsBody = inBodies != m_graph.inBodies.end();
        if (span.isInBody || m_ready[span.likeness].empty()) {
            if (fitsBody) {
                return {inBodies->second.front(), inBodies->second.size() > 1};
            }
            return span.isInBody ? Pairing{} : pairOutOfOrder(span);
        }
        const NodeIndex node = choose(index);
        // Once every branch has come together, the doubt about which was which is over.
        const bool isAlone = m_readyCount == 1 && m_graph.before[node].size() > 1;
        const bool inherits = !isAlone && std::ranges::any_of(m_graph.before[node], [&](NodeIndex from) {
            return m_states[from].isDoubtful;
        });
        State& state = m_states[node];
        state.isDoubtful =
            m_graph.once.at(span.likeness).size() > 1 && (state.isDoubtful || inherits || m_isOutOfOrder);
        take(node, span);
        return {node, state.isDoubtful};
    }

private:
    struct State {
        std::size_t unmet = 0;
        bool isTaken = false;
        bool isDoubtful = false;
    };

    void offerIfReady(NodeIndex node) {
        if (m_states[node].unmet == 0 && !m_states[node].isTaken) {
            m_ready[m_graph.likeness[node].value_or(0)].insert(node);
            ++m_readyCount;
        }
    }

    void take(NodeIndex node, const PairingSpan& span) {
        m_states[node].isTaken = true;
        m_readyCount -= m_ready[span.likeness].erase(node);
        m_lastOnStream[span.stream] = node;
        for (const NodeIndex next : m_graph.after[node]) {
            --m_states[next].unmet;
            offerIfReady(next);
        }
    }

    /// How many of the following spans on the stream agree with a path from the node.
    std::size_t agreement(NodeIndex node, std::size_t span) const {
        std::size_t length = 0;
        for (; length < furthestLook && (span = m_nextOnStream[span]) < m_spans.size(); ++length) {
            const auto options = m_graph.after[node] | std::views::take(maxRivals);
            const auto next = std::ranges::find_if(
                options, [&](NodeIndex option) { return m_graph.likeness[option] == m_spans[span].likeness; });
            // After a join, the next node may run on the stream of any of the branches.
            if (next == options.end() || m_graph.before[*next].size() > 1) {
                break;
            }
            node = *next;
        }
        // A chain that ends where the agreement does is a better fit than one that goes on differently.
        const bool endsToo = m_graph.after[node].empty() || m_graph.before[m_graph.after[node].front()].size() > 1;
        return length + (endsToo ? 1 : 0);
    }

    NodeIndex choose(std::size_t index) {
        const std::set<NodeIndex>& ready = m_ready[m_spans[index].likeness];
        if (ready.size() == 1) {
            return *ready.begin();
        }
        std::set<NodeIndex> rivals;
        std::ranges::copy(ready | std::views::take(maxRivals), std::inserter(rivals, rivals.end()));
        std::optional<NodeIndex> continuing;
        if (const auto last = m_lastOnStream.find(m_spans[index].stream); last != m_lastOnStream.end()) {
            if (const auto& next = m_graph.after[last->second]; next.size() == 1 && ready.contains(next.front())) {
                continuing = *rivals.insert(next.front()).first;
            }
        }
        std::vector<NodeIndex> best;
        std::pair<bool, std::size_t> bestScore;
        for (const NodeIndex rival : rivals) {
            const std::pair score(rival == continuing, agreement(rival, index));
            if (score > bestScore) {
                best.clear();
                bestScore = score;
            }
            if (score == bestScore) {
                best.push_back(rival);
            }
        }
        const bool isDecisive = m_hasStreams && (bestScore.first || ready.size() <= maxRivals);
        if (!isDecisive || best.size() > 1) {
            for (const NodeIndex rival : rivals) {
                m_states[rival].isDoubtful |= !isDecisive || std::ranges::find(best, rival) != best.end();
            }
        }
        return best.front();
    }

    /// Records were dropped, a node was disabled, or an earlier choice was wrong.
    Pairing pairOutOfOrder(const PairingSpan& span) {
        const auto alike = m_graph.once.find(span.likeness);
        if (alike == m_graph.once.end()) {
            return {};
        }
        std::size_t& first = m_firstUntaken[span.likeness];
        while (first < alike->second.size() && m_states[alike->second[first]].isTaken) {
            ++first;
        }
        if (first == alike->second.size()) {
            return {};
        }
        m_isOutOfOrder = true;
        take(alike->second[first], span);
        return {alike->second[first], alike->second.size() > 1};
    }

    const PairingGraph& m_graph;
    std::span<const PairingSpan> m_spans;
    std::vector<State> m_states;
    std::vector<std::size_t> m_nextOnStream;
    std::unordered_map<Likeness, std::set<NodeIndex>> m_ready;
    std::unordered_map<Likeness, std::size_t> m_firstUntaken;
    std::unordered_map<std::uint32_t, NodeIndex> m_lastOnStream;
    std::size_t m_readyCount = 0;
    bool m_hasStreams = false;
    bool m_isOutOfOrder = false;
};

} // namespace

PairingGraph::PairingGraph(const Topology& topology, std::vector<std::optional<Likeness>> likenesses,
                           HostNodes hostNodes)
    : likeness(std::move(likenesses)), before(spanPredecessors(topology, hostNodes)), after(topology.size()) {
    std::vector<bool> isInBody(topology.size());
    for (const NodeIndex node : topology.order()) {
        const auto parent = topology.parentOf(node);
        isInBody[node] = parent && (isInBody[*parent] || topology.node(*parent).kind() == Kind::Conditional);
        if (const auto own = likeness[node]) {
            (isInBody[node] ? inBodies : once)[*own].push_back(node);
            onceCount += isInBody[node] ? 0 : 1;
        }
    }
    for (NodeIndex node = 0; node < topology.size(); ++node) {
        std::erase_if(before[node], [&](NodeIndex from) { return isInBody[from] || isInBody[node]; });
        for (const NodeIndex from : before[node]) {
            after[from].push_back(node);
        }
    }
}

std::vector<Pairing> pairSpans(const PairingGraph& graph, std::span<const PairingSpan> spans) {
    SpanPairer pairer(graph, spans);
    std::vector<Pairing> pairings;
    pairings.reserve(spans.size());
    for (std::size_t index = 0; index < spans.size(); ++index) {
        pairings.push_back(pairer.pair(index));
    }
    return pairings;
}

} // namespace heddle::importing
