#pragma once

#include "engine/layout/Columns.h"

#include <span>

namespace heddle {

/// Lays out the cards of one level at the sizes in the sketch, and then makes room for each to have its size in
/// `grown`. A card that grows keeps its corner, and only pushes those after it in its row and those below it. Any
/// thread may call it. What Graphviz finds for a sketch is kept.
std::vector<Position> layOutLevel(const Sketch& sketch, std::span<const CardSize> grown);

} // namespace heddle
