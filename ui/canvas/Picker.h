#pragma once

#include "ui/canvas/FoldPainter.h"
#include "ui/canvas/SceneView.h"

namespace heddle::ui {

/// Tells what lies under a point of the view.
class Picker {
public:
    Picker(const Session& session, SceneView& view) : m_session(session), m_view(view) {}

    bool isOnMinimap(QPointF point) const;
    std::optional<FoldControl> controlAt(QPointF point) const;
    std::optional<Port> portAt(QPointF point) const;
    /// By its line or its label.
    const Wire* wireAt(QPointF point) const;
    QString toolTipAt(QPointF point) const;

private:
    const Session& m_session;
    SceneView& m_view;
};

} // namespace heddle::ui
