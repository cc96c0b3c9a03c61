#pragma once

#include "ui/canvas/Marks.h"

class QPainter;

namespace heddle::ui {

/// The scenes of the scopes that have been looked at since the document last changed.
class SceneCache {
public:
    SceneCache(const Session& session, const Placement& placement) : m_session(session), m_placement(placement) {}

    Scene& of(Scope scope) { return m_scenes.try_emplace(scope, m_session, scope, m_placement).first->second; }
    bool isFolded(Scope scope) const { return m_placement.folds().isFolded(scope); }
    void clear() { m_scenes.clear(); }

private:
    const Session& m_session;
    const Placement& m_placement;
    std::map<Scope, Scene> m_scenes;
};

/// Paints whole cards, in scene coordinates.
class CardPainter {
public:
    CardPainter(QPainter& painter, const Session& session, const Marks& marks, SceneCache& scenes);

    /// `outline` is valid for a card that a gesture singles out.
    void paint(const SceneCard& card, const QColor& outline);

private:
    QPen outlineOf(const SceneCard& card, QColor outline, Divergence divergence) const;
    void paintTime(const SceneCard& card, const NodeTimes& times, bool hasBodies);
    void paintBody(const Node& node, std::uint32_t body, const QRectF& box);
    void paintMiniature(const Scene& scene, const QRectF& frame);
    /// Returns where the next tag may start.
    QPointF paintTag(QPointF corner, const QString& text, const QColor& fill, const QPen& outline);

    QPainter& m_painter;
    const Session& m_session;
    const Marks& m_marks;
    SceneCache& m_scenes;
};

} // namespace heddle::ui
