#pragma once

#include "engine/analysis/Compare.h"

#include <QRectF>

namespace heddle::ui {

enum Side : std::uint8_t { Before, After };
inline constexpr std::array bothSides{Before, After};

/// Two graphs compared, and laid out as one so that a node has the same place in both pictures. Nested nodes stand
/// after their parent.
struct CompareResult {
    struct Card {
        NodeName name;
        QRectF box;
        /// By side. Null on the side that lacks it.
        std::array<const Node*, 2> nodes{};
        std::optional<Mark> mark;
        /// What changed, for a tooltip.
        std::string changes;
    };
    struct Link {
        /// Places in `cards`.
        std::size_t from = 0;
        std::size_t to = 0;
        /// By side. Nothing on the side that lacks it.
        std::array<std::optional<EdgeType>, 2> types;
        /// It is no edge, but leads from a child or conditional node to the start of a body.
        bool entersBody = false;

        std::optional<Mark> mark() const;
    };

    /// Each holds one graph, which keeps that side's nodes alive.
    std::array<Document, 2> documents;
    Comparison comparison;
    Plan plan;
    std::vector<Card> cards;
    std::vector<Link> links;
};

/// Too slow for the UI thread on a large graph.
CompareResult compareDocuments(std::array<Document, 2> documents);

} // namespace heddle::ui
