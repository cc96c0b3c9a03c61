#include "ui/canvas/Picker.h"

#include "ui/canvas/ScenePainter.h"

#include <algorithm>

namespace heddle::ui {

std::optional<FoldControl> Picker::controlAt(QPointF point) const {
    const SceneCard* card = m_view.scene().cardAt(m_view.view().toScene(point));
    return card != nullptr && card->fold != nullptr
               ? foldControlAt(m_view.scene(), *card, m_view.marks(), m_view.view().toScene(point))
               : std::nullopt;
}

bool Picker::isOnMinimap(QPointF point) const {
    return Minimap::box(m_view.rect()).contains(point) &&
           Minimap::isShown(m_view.scene(), m_view.view(), m_view.rect());
}

std::optional<Port> Picker::portAt(QPointF point) const {
    return m_view.view().scale < 0.3 || m_session.document.isReadOnly()
               ? std::nullopt
               : m_view.scene().portAt(m_view.view().toScene(point), std::min(12.0, 9 / m_view.view().scale));
}

const Wire* Picker::wireAt(QPointF point) const {
    const QPointF inScene = m_view.view().toScene(point);
    int labelsToTry = 100;
    for (const std::uint32_t index : m_view.scene().wiresNear({inScene, inScene})) {
        if (const Wire& wire = m_view.scene().wires()[index];
            wire.type != EdgeType::Default && labelsToTry-- > 0 &&
            wireLabelBox(m_view.scene(), wire, m_view.marks().labelOf(wire)).contains(inScene)) {
            return &wire;
        }
    }
    return m_view.scene().wireAt(inScene, 7 / m_view.view().scale);
}

QString Picker::toolTipAt(QPointF point) const {
    QString text;
    if (const SceneCard* card = m_view.scene().cardAt(m_view.view().toScene(point))) {
        text = card->fold != nullptr ? foldToolTip(m_view.scene(), *card, m_view.marks())
                                     : m_view.marks().toolTipOf(*m_session.document.topology().find(card->id));
    } else if (const GroupFrame* frame = m_view.scene().annotations().titleAt(m_view.view().toScene(point))) {
        text = frame->caption() + '\n' + SceneView::tr("Drag to move it. Double-click to set how it repeats.");
    } else if (const Wire* wire = wireAt(point)) {
        text = m_view.marks().toolTipOf(*wire);
    }
    return text;
}

} // namespace heddle::ui
