#include "engine/layout/folding/FoldedView.h"

#include "engine/layout/Columns.h"

#include <algorithm>

namespace heddle {
namespace {

class ViewBuilder {
public:
    ViewBuilder(const Topology& topology, const Folding& folding, const OpenFolds& open)
        : m_topology(topology), m_folding(folding), m_open(open) {}

    FoldedView build(Scope scope) {
        addLevel(m_folding.cardsOf(scope), {});
        for (PlacedPart& card : m_view.cards) {
            if (card.frame) {
                card.box.corner.x += m_view.cards[*card.frame].box.corner.x + cards::frameSide;
                card.box.corner.y += m_view.cards[*card.frame].box.corner.y + cards::frameHeader;
            }
        }
        return std::move(m_view);
    }

private:
    Sketch sketchLevel(std::span<const Part> parts, std::uint32_t firstCard) {
        Sketch sketch{.keepsBranchesInRow = true};
        for (const Part& part : parts) {
            sketch.sizes.push_back(part.kind == PartKind::Node
                                       ? cardSize(m_topology.node(m_folding.order[part.nodes.first]).operation)
                                       : cards::fold);
        }
        for (Bundle bundle : m_folding.bundlesBetween(parts)) {
            if (bundle.from < bundle.to) {
                sketch.links.push_back({bundle.from, bundle.to, bundle.type != EdgeType::Default});
            }
            bundle.from += firstCard;
            bundle.to += firstCard;
            m_view.bundles.push_back(bundle);
        }
        return sketch;
    }

    /// Returns the size of a frame around the level, and leaves its corners relative to that frame.
    CardSize addLevel(std::span<const Part> parts, std::optional<std::uint32_t> frame) {
        const auto first = static_cast<std::uint32_t>(m_view.cards.size());
        for (const Part& part : parts) {
            m_view.cards.push_back({&part, {}, m_open.shownCopy(part), frame});
        }
        const Sketch sketch = sketchLevel(parts, first);
        std::vector<CardSize> sizes = sketch.sizes;
        for (std::uint32_t card = 0; card < parts.size(); ++card) {
            if (const auto copy = m_open.shownCopy(parts[card])) {
                sizes[card] = addLevel(cardsInside(parts[card], *copy), first + card);
            }
        }
        const std::vector<Position> corners = layOutLevel(sketch, sizes);
        CardSize around{cards::leastFrameWidth, 0};
        for (std::uint32_t card = 0; card < parts.size(); ++card) {
            const CardBox& box = m_view.cards[first + card].box = {corners[card], sizes[card]};
            around = {std::max(around.width, box.right() + 2 * cards::frameSide),
                      std::max(around.height, box.bottom() + cards::frameHeader + cards::frameFoot)};
        }
        return around;
    }

    const Topology& m_topology;
    const Folding& m_folding;
    const OpenFolds& m_open;
    FoldedView m_view;
};

} // namespace

FoldedView foldedView(const Topology& topology, const Folding& folding, Scope scope, const OpenFolds& open) {
    return ViewBuilder(topology, folding, open).build(scope);
}

} // namespace heddle
