#pragma once

#include "ui/canvas/CardParts.h"

namespace heddle::ui {

/// A node's card in full. `outline` is valid for a card that a gesture singles out.
void paintCard(const Easel& easel, const SceneCard& card, const QColor& outline);

} // namespace heddle::ui
