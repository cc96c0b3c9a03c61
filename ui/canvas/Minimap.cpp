#include "ui/canvas/Minimap.h"

#include "ui/canvas/Drawing.h"

namespace heddle::ui {

QRectF Minimap::box(const QRectF& widget) {
    constexpr QSizeF size(136, 84);
    return {widget.bottomRight() - QPointF(size.width() + spacing::margin, size.height() + spacing::margin), size};
}

bool Minimap::isShown(const Scene& scene, const Viewport& view, const QRectF& widget) {
    return !scene.cards().empty() && (!view.toScene(widget).contains(scene.bounds()) ||
                                      (!scene.folded() && scene.cardsNear(view.toScene(box(widget))).empty()));
}

Viewport Minimap::viewOf(const Scene& scene, const QRectF& widget) {
    return Viewport::fitting(scene.bounds(), box(widget).adjusted(8, 8, -8, -8), 0.12);
}

void Minimap::paint(QPainter& painter, const Scene& scene, const Viewport& view, const QRectF& widget) {
    const QRectF frame = box(widget);
    const Viewport overview = viewOf(scene, widget);
    if (m_picture.isNull()) {
        const double ratio = painter.device()->devicePixelRatio();
        m_picture = QPixmap((frame.size() * ratio).toSize());
        m_picture.setDevicePixelRatio(ratio);
        m_picture.fill(Qt::transparent);
        QPainter picture(&m_picture);
        for (const std::uint32_t index : scene.cardsNear(scene.bounds(), 2 / overview.scale)) {
            const SceneCard& card = scene.cards()[index];
            const QRectF mark = overview.toWidget(card.box).translated(-frame.topLeft());
            picture.fillRect(
                QRectF(mark.topLeft(), mark.size().expandedTo(scene.isCrowded() ? QSizeF(2, 2) : QSizeF(1, 1))),
                mix(colours().panel, kindColour(card.kind), card.shownCopy ? 0.2 : 0.7));
        }
    }
    painter.setRenderHint(QPainter::Antialiasing);
    drawPlate(painter, frame.adjusted(0.5, 0.5, -0.5, -0.5), spacing::radius, colours().panel, QPen(colours().line, 1));
    painter.drawPixmap(frame.topLeft(), m_picture);
    if (const QRectF visible = view.toScene(widget); !visible.contains(scene.bounds())) {
        drawPlate(painter, overview.toWidget(visible) & frame.adjusted(2, 2, -2, -2), 2,
                  withAlpha(colours().accent, 0.12), QPen(colours().accent, 1));
    }
}

} // namespace heddle::ui
