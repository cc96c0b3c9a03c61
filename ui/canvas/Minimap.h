#pragma once

#include "ui/canvas/Scene.h"
#include "ui/canvas/Viewport.h"

#include <QPixmap>

namespace heddle::ui {

/// The overview in the canvas's corner. Its picture of the cards is kept between frames.
class Minimap {
public:
    static QRectF box(const QRectF& widget);
    /// It makes way for cards that it would cover while they are all in view anyway.
    static bool isShown(const Scene& scene, const Viewport& view, const QRectF& widget);
    static Viewport viewOf(const Scene& scene, const QRectF& widget);

    void paint(QPainter& painter, const Scene& scene, const Viewport& view, const QRectF& widget);
    void invalidate() { m_picture = {}; }

private:
    QPixmap m_picture;
};

} // namespace heddle::ui
