#pragma once

#include "ui/canvas/CardPainter.h"
#include "ui/canvas/CrowdPainter.h"
#include "ui/canvas/Feedback.h"
#include "ui/canvas/Viewport.h"

namespace heddle::ui {

/// Paints one frame of the scope on show: only what is visible, and in less detail the more that is.
class ScenePainter {
public:
    ScenePainter(QPainter& painter, const Session& session, const Marks& marks, SceneCache& scenes,
                 const Viewport& view, const Feedback& feedback);

    /// The whole `widget` decides the detail, so that a repainted part, `exposed`, fits in with the rest.
    void paintFrame(const QRectF& widget, const QRectF& exposed, CrowdPainter& crowd);
    /// With no grid, and with every card and edge in full however many there are.
    void paintPicture();

private:
    void paintGrid(const QRectF& widget);
    void paintWire(const Wire& wire);
    void paintWireLabel(const Wire& wire);
    /// These three paint in the scene's coordinates.
    void paintFrames(std::span<const std::uint32_t> cards);
    void paintWires(std::span<const std::uint32_t> wires);
    void paintCards(std::span<const std::uint32_t> cards, std::span<const std::uint32_t> labelledWires);
    void inScene(const std::function<void()>& paint);
    void paintSketchyCard(const SceneCard& card);
    void paintFeedback();
    void paintRefusal(const QRectF& widget);
    QColor colourOf(const Wire& wire) const;
    bool isExposed(const QRectF& box) const;

    QPainter& m_painter;
    const Session& m_session;
    const Marks& m_marks;
    SceneCache& m_scenes;
    const Scene& m_scene;
    const Viewport& m_view;
    const Feedback& m_feedback;
    /// In the scene. A picture has no such bounds.
    std::optional<QRectF> m_exposed;
};

/// Where an edge's label stands in the scene.
QRectF wireLabelBox(const Scene& scene, const Wire& wire, const QString& label);

} // namespace heddle::ui
