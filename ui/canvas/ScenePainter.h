#pragma once

#include "ui/canvas/CardParts.h"
#include "ui/canvas/CrowdPainter.h"
#include "ui/canvas/Feedback.h"

namespace heddle::ui {

/// Paints one frame of the scope on show: only what is visible, and in less detail the more that is. The whole `widget`
/// decides the detail, so that a repainted part, `exposed`, fits in with the rest.
void paintScene(const Easel& easel, const Viewport& view, const Feedback& feedback, const QRectF& widget,
                const QRectF& exposed, CrowdPainter& crowd);
/// With no grid, and with every card and edge in full however many there are.
void paintWholeScene(const Easel& easel, const Viewport& view);

/// Where an edge's label stands in the scene.
QRectF wireLabelBox(const Scene& scene, const Wire& wire, const QString& label);

} // namespace heddle::ui
