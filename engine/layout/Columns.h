#pragma once

#include "engine/layout/Cards.h"

#include <span>

/// The steps of laying out one scope: cards go into columns, and the columns into rows.
namespace heddle {

/// Cards in dependency order, and the edges that run forward in it.
struct Sketch {
    struct Link {
        std::size_t from = 0;
        std::size_t to = 0;
        bool labelled = false;

        auto operator<=>(const Link&) const = default;
    };

    std::vector<CardSize> sizes;
    /// Sorted by `from`.
    std::vector<Link> links;
    /// A row then ends only where at most two links lead on.
    bool keepsBranchesInRow = false;

    auto operator<=>(const Sketch&) const = default;
};

/// Every link leads to a later column, and the cards of a column do not overlap.
struct Seat {
    std::size_t column = 0;
    int top = 0;
};

/// Each card's distance from a card with no dependencies, along the longest path.
std::vector<std::size_t> depthsOf(const Sketch& sketch);

/// Whether dot finishes in a moment. Its time grows with the columns that the edges cross.
bool suitsDot(const Sketch& sketch);
/// Graphviz is not thread-safe, so calls take turns. Nothing if its dot plugin is not installed.
std::optional<std::vector<Seat>> dotColumns(const Sketch& sketch);

/// One barycentre sweep: O(links + cards log cards), whatever the shape.
std::vector<Seat> layeredColumns(const Sketch& sketch);

/// Sets the columns side by side, and wraps them into rows where one row would be too long to read.
std::vector<Position> arrangeInRows(const Sketch& sketch, const std::vector<Seat>& seats);

/// Takes both steps for one level of a folded view at the sizes in the sketch, and then makes room for each card to
/// have its size in `grown`. A card that grows keeps its corner, and only pushes those after it in its row and those
/// below it. Any thread may call it. What Graphviz finds for a sketch is kept.
std::vector<Position> layOutLevel(const Sketch& sketch, std::span<const CardSize> grown);

} // namespace heddle
