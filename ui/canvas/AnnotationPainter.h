#pragma once

#include "ui/canvas/CardParts.h"

namespace heddle::ui {

/// The frames and comments that reach into `area`. They lie under edges and cards.
void paintAnnotations(const Easel& easel, const QRectF& area);

} // namespace heddle::ui
