#include "ui/canvas/Minimap.h"

#include "ui/canvas/Drawing.h"

namespace heddle::ui {
namespace {

/// Thousands of marks of a few pixels each are set faster than a painter would fill them.
QImage pictureOf(const Scene& scene, const Viewport& overview, const QRectF& frame, double ratio) {
    QImage picture((frame.size() * ratio).toSize(), QImage::Format_ARGB32_Premultiplied);
    picture.fill(Qt::transparent);
    std::array<std::array<QRgb, 2>, spellings(Kind{}).size()> inks{};
    for (std::size_t kind = 0; kind < inks.size(); ++kind) {
        const QColor colour = kindColour(static_cast<Kind>(kind));
        inks.at(kind) = {mix(colours().panel, colour, scene.isCrowded() ? 0.35 : 0.7).rgb(),
                         mix(colours().panel, colour, 0.2).rgb()};
    }
    const QSizeF smallest = scene.isCrowded() ? QSizeF(2, 2) : QSizeF(1, 1);
    for (const std::uint32_t index : scene.cardsNear(scene.bounds(), 2 / overview.scale)) {
        const SceneCard& card = scene.cards()[index];
        const QRectF mark = overview.toWidget(card.box).translated(-frame.topLeft());
        const QRect pixels =
            QRect((mark.topLeft() * ratio).toPoint(), (mark.size().expandedTo(smallest) * ratio).toSize()) &
            picture.rect();
        for (int row = pixels.top(); row <= pixels.bottom(); ++row) {
            std::fill_n(reinterpret_cast<QRgb*>(picture.scanLine(row)) + pixels.left(), pixels.width(),
                        inks.at(static_cast<std::size_t>(card.kind)).at(card.shownCopy ? 1 : 0));
        }
    }
    picture.setDevicePixelRatio(ratio);
    return picture;
}

} // namespace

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
        m_picture = QPixmap::fromImage(pictureOf(scene, overview, frame, painter.device()->devicePixelRatio()));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    drawPlate(painter, frame.adjusted(0.5, 0.5, -0.5, -0.5), spacing::radius, colours().panel, QPen(colours().line, 1));
    painter.drawPixmap(frame.topLeft(), m_picture);
    if (const QRectF visible = view.toScene(widget); !visible.contains(scene.bounds())) {
        const QRectF exact = overview.toWidget(visible);
        QRectF marker({}, exact.size().expandedTo({8, 6}));
        marker.moveCenter(exact.center());
        // A crowd of kernels is a field of the accent's own hue.
        const QColor ink = scene.isCrowded() ? colours().text : colours().accent;
        drawPlate(painter, marker & frame.adjusted(2, 2, -2, -2), 2, withAlpha(ink, 0.12), QPen(ink, 1));
    }
}

} // namespace heddle::ui
