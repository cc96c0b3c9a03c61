#pragma once

#include "ui/panels/buffers/BufferTable.h"
#include "ui/widgets/Plot.h"

#include <QImage>

namespace heddle::ui {

/// A 2-D buffer in the viridis colour map, with its scale and the value under the pointer.
class BufferImage : public Plot {
    Q_OBJECT

public:
    BufferImage() : Plot("bufferImage", tr("Image of the buffer"), {10, 10, 96, 26}) {}

    /// Whether the buffer has columns, and the run holds all of it.
    static bool canShow(const BufferPair& buffers);
    void draw(const BufferPair& buffers);
    void mark(std::optional<std::uint64_t> element);
    QRectF imageArea() const;

signals:
    void picked(std::uint64_t element);

private:
    void paint(QPainter& painter) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    std::optional<std::uint64_t> elementAt(QPointF point) const;
    void refreshReadout();
    void paintScale(QPainter& painter) const;
    void paintMark(QPainter& painter, std::uint64_t element) const;

    BufferPair m_buffers;
    QImage m_image;
    /// The image averaged down to its area, where it is the larger.
    QImage m_shrunk;
    std::optional<std::uint64_t> m_hovered;
    std::optional<std::uint64_t> m_marked;
};

} // namespace heddle::ui
