#pragma once

#include "ui/canvas/Canvas.h"

namespace heddle::ui {

/// These open a text field on the canvas. Enter or a click elsewhere ends the edit, as one undo step; Escape drops it.

/// Whether the selection is one node, or all the nodes of one frame, on show.
bool canRenameSelection(const Session& session, const Scene& scene);
void renameSelection(Session& session, Canvas& canvas);
/// With its corner at a point of the scene.
void addComment(Session& session, Canvas& canvas, QPointF corner);
/// A comment that is left empty goes.
void editSelectedComment(Session& session, Canvas& canvas);

} // namespace heddle::ui
