#pragma once

#include "ui/canvas/Marks.h"

class QPainter;

namespace heddle::ui {

/// What can be clicked on a fold. A closed one has only the first.
enum class FoldControl : std::uint8_t { Toggle, Previous, Next, Slow };

std::optional<FoldControl> foldControlAt(const Scene& scene, const SceneCard& fold, const Marks& marks, QPointF point);
QString foldToolTip(const Scene& scene, const SceneCard& fold, const Marks& marks);

/// Paints a closed fold as a stack of cards, and an open one as a frame, in scene coordinates.
class FoldPainter {
public:
    FoldPainter(QPainter& painter, const Session& session, const Marks& marks, const Scene& scene)
        : m_painter(painter), m_session(session), m_marks(marks), m_scene(scene) {}

    void paintStack(const SceneCard& card);
    void paintFrame(const SceneCard& card);

private:
    QPen outlineOf(const SceneCard& card, const QColor& otherwise) const;
    void paintChevron(const QRectF& box, double degrees, const QColor& colour);
    void paintSlowTag(const QRectF& box, const QString& text, bool isOnShow);

    QPainter& m_painter;
    const Session& m_session;
    const Marks& m_marks;
    const Scene& m_scene;
};

} // namespace heddle::ui
