#pragma once

#include "ui/canvas/Marks.h"
#include "ui/canvas/Viewport.h"

#include <QImage>

class QPainter;

namespace heddle::ui {

/// Paints more cards than could be painted in full within a frame, in widget coordinates. It keeps what does not depend
/// on the view from one frame to the next.
class CrowdPainter {
public:
    /// Below this, text is too small to read.
    static constexpr double smallestLabelledScale = 0.5;

    CrowdPainter(const Session& session, const Marks& marks) : m_session(session), m_marks(marks) {}

    /// The scene, the selection or the marks changed.
    void invalidate() { m_tints.clear(); }

    /// Each card as a box of one colour.
    void paintBoxes(QPainter& painter, const Scene& scene, const Viewport& view, std::span<const std::uint32_t> cards,
                    const QRectF& widget);
    /// Each as a copy of one plate, with its words. Returns those that need more than this.
    std::vector<std::uint32_t> paintPlates(QPainter& painter, const Scene& scene, const Viewport& view,
                                           std::span<const std::uint32_t> cards) const;

private:
    void findTints(const Scene& scene);

    const Session& m_session;
    const Marks& m_marks;
    /// One for each card.
    std::vector<QRgb> m_tints;
    QImage m_layer;
};

/// Edges as straight lines, and only a sample of them where they would hide each other.
void paintSketchyWires(QPainter& painter, const Scene& scene, const Viewport& view,
                       std::span<const std::uint32_t> wires);

} // namespace heddle::ui
