#pragma once

#include <QRectF>
#include <QTransform>

#include <algorithm>

namespace heddle::ui {

/// Maps the scene to the widget.
struct Viewport {
    static constexpr double smallestScale = 0.004;
    static constexpr double largestScale = 3;

    double scale = 1;
    /// Where the scene's origin is in the widget.
    QPointF offset;

    QTransform transform() const { return {scale, 0, 0, scale, offset.x(), offset.y()}; }
    QPointF toScene(QPointF point) const { return (point - offset) / scale; }
    QRectF toScene(const QRectF& box) const { return {toScene(box.topLeft()), box.size() / scale}; }
    QPointF toWidget(QPointF point) const { return point * scale + offset; }
    QRectF toWidget(const QRectF& box) const { return {toWidget(box.topLeft()), box.size() * scale}; }

    void put(QPointF inScene, QPointF inWidget) { offset = inWidget - inScene * scale; }
    void zoomAt(QPointF inWidget, double factor) {
        const QPointF anchor = toScene(inWidget);
        scale = std::clamp(scale * factor, smallestScale, largestScale);
        put(anchor, inWidget);
    }

    /// Shows `content` in the middle of `frame`, magnified by `maximum` at most.
    static Viewport fitting(const QRectF& content, const QRectF& frame, double maximum) {
        Viewport view;
        view.scale = std::min({maximum, std::max(frame.width(), 1.0) / std::max(content.width(), 1.0),
                               std::max(frame.height(), 1.0) / std::max(content.height(), 1.0)});
        view.put(content.center(), frame.center());
        return view;
    }
};

} // namespace heddle::ui
