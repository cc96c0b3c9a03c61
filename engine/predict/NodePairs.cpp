#include "engine/predict/NodePairs.h"

#include "engine/base/Hash.h"

#include <algorithm>

namespace heddle {
namespace {

constexpr std::ptrdiff_t maxDifferences = 2000;

using Signatures = std::vector<std::uint64_t>;
using PlacePairs = std::vector<std::pair<std::size_t, std::size_t>>;
/// For each number of differences d, how far into the first list each diagonal from −d to d reaches.
using Frontiers = std::vector<std::vector<std::ptrdiff_t>>;

/// The nodes that have no partner yet, in the graph's order.
struct Unpaired {
    std::vector<NodeIndex> nodes;
    Signatures signatures;

    Unpaired(const Topology& topology, const std::vector<std::optional<NodeIndex>>& partners,
             const Signatures& sources) {
        for (const NodeIndex node : topology.order()) {
            if (!partners[node]) {
                nodes.push_back(node);
                signatures.push_back(sources.empty() ? signatureOf(topology.node(node)) : sources[node]);
            }
        }
    }
};

struct DiagonalStart {
    std::ptrdiff_t from = 0;
    std::ptrdiff_t x = 0;
};

DiagonalStart startOnDiagonal(const Frontiers& frontiers, std::ptrdiff_t d, std::ptrdiff_t k) {
    if (d == 0) {
        return {};
    }
    const auto reach = [&](std::ptrdiff_t diagonal) { return frontiers[d - 1][(diagonal + d - 1) / 2]; };
    const bool inserts = k == -d || (k != d && reach(k - 1) < reach(k + 1));
    return inserts ? DiagonalStart{k + 1, reach(k + 1)} : DiagonalStart{k - 1, reach(k - 1) + 1};
}

PlacePairs traceBack(const Frontiers& frontiers, std::ptrdiff_t k) {
    PlacePairs pairs;
    for (auto d = std::ssize(frontiers) - 1; d >= 0; --d) {
        const DiagonalStart start = startOnDiagonal(frontiers, d, k);
        for (auto x = frontiers[d][(k + d) / 2]; x-- > start.x;) {
            pairs.emplace_back(x, x - k);
        }
        k = start.from;
    }
    std::ranges::reverse(pairs);
    return pairs;
}

/// The longest common subsequence, by Myers's algorithm.
PlacePairs commonPlaces(const Signatures& a, const Signatures& b) {
    Frontiers frontiers;
    for (std::ptrdiff_t d = 0; d <= maxDifferences; ++d) {
        frontiers.emplace_back();
        for (std::ptrdiff_t k = -d; k <= d; k += 2) {
            std::ptrdiff_t x = startOnDiagonal(frontiers, d, k).x;
            while (x < std::ssize(a) && x - k < std::ssize(b) && a[x] == b[x - k]) {
                ++x;
            }
            frontiers.back().push_back(x);
            if (x >= std::ssize(a) && x - k >= std::ssize(b)) {
                return traceBack(frontiers, k);
            }
        }
    }
    return {};
}

void pairRestByContent(const Topology& before, const Topology& after, const PairingRules& rules, NodePairs& pairs) {
    const Unpaired old(before, pairs.next, rules.oldSources);
    const Unpaired now(after, pairs.previous, rules.newSources);
    PlacePairs common = commonPlaces(old.signatures, now.signatures);
    for (const auto& [x, y] : common) {
        pairs.add(old.nodes[x], now.nodes[y]);
    }

    // Parallel branches may be listed in another order.
    std::multimap<std::uint64_t, NodeIndex> moved;
    for (std::size_t x = 0; x < old.nodes.size(); ++x) {
        if (!pairs.next[old.nodes[x]]) {
            moved.emplace(old.signatures[x], old.nodes[x]);
        }
    }
    for (std::size_t y = 0; y < now.nodes.size(); ++y) {
        if (const auto same = moved.lower_bound(now.signatures[y]);
            !pairs.previous[now.nodes[y]] && same != moved.end() && same->first == now.signatures[y]) {
            pairs.add(moved.extract(same).mapped(), now.nodes[y]);
        }
    }

    common.emplace_back(old.nodes.size(), now.nodes.size());
    std::size_t x = 0;
    std::size_t y = 0;
    for (const auto& [endX, endY] : common) {
        while (x < endX && y < endY) {
            const bool isOldFree = !pairs.next[old.nodes[x]];
            const bool areBothFree = isOldFree && !pairs.previous[now.nodes[y]];
            if (areBothFree && before.node(old.nodes[x]).kind() == after.node(now.nodes[y]).kind()) {
                pairs.add(old.nodes[x++], now.nodes[y++]);
            } else if (!isOldFree || (areBothFree && endX - x > endY - y)) {
                ++x;
            } else {
                ++y;
            }
        }
        x = endX;
        y = endY;
    }
}

} // namespace

std::uint64_t signatureOf(const Node& node) {
    const auto* kernel = node.as<Kernel>();
    return kernel ? stableHash(kernel->function.text) : node.operation.index();
}

NodePairs pairNodes(const Topology& before, const Topology& after, const PairingRules& rules) {
    NodePairs pairs;
    pairs.previous.resize(after.size());
    pairs.next.resize(before.size());
    const bool isByPosition = !rules.areNamed && rules.isForUpdate && before.size() == after.size();
    for (NodeIndex node = 0; node < after.size(); ++node) {
        if (isByPosition) {
            pairs.add(node, node);
        } else if (const auto old = rules.areNamed ? before.indexOf(after.node(node).name) : std::nullopt) {
            pairs.add(*old, node);
        }
    }
    if (!rules.areNamed || !rules.isForUpdate) {
        pairRestByContent(before, after, rules, pairs);
    }
    return pairs;
}

} // namespace heddle
