#pragma once

#include "engine/graph/Graph.h"

/// The room that nodes take on the canvas, in the units of Position.
namespace heddle {

struct CardSize {
    int width = 0;
    int height = 0;
};

namespace cards {
inline constexpr CardSize plain{168, 68};
/// A node with bodies has a header, and under it a miniature of each of its first bodies.
inline constexpr int nestingWidth = 300;
inline constexpr int headerHeight = 50;
inline constexpr int bodyHeight = 84;
inline constexpr int bodyGap = 8;
inline constexpr std::uint32_t mostBodiesShown = 4;

inline constexpr int columnGap = 48;
/// Leaves room for the label of an edge that is not full.
inline constexpr int labelledGap = 96;
inline constexpr int stackGap = 40;
inline constexpr int rowGap = 64;
} // namespace cards

CardSize cardSize(const Operation& operation);

struct CardBox {
    Position corner;
    CardSize size;

    int right() const { return corner.x + size.width; }
    int bottom() const { return corner.y + size.height; }
};

/// Where `wanted` is clear of every box in `taken`: its own corner, or the first such place below it. O(n log n).
Position freeSpot(const std::vector<CardBox>& taken, CardBox wanted);

} // namespace heddle
