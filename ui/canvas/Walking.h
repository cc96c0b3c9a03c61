#pragma once

#include "ui/canvas/Scene.h"

namespace heddle::ui {

/// The selection after an arrow key. Left and Right follow edges; with `ontoEdge` they stop on the edge. Up and Down
/// go to the next card, or from an edge to the next edge that shares an end with it.
Selection walk(const Scene& scene, const Selection& from, Qt::Key arrow, bool ontoEdge);

} // namespace heddle::ui
