#include "ui/canvas/EdgeTypeMenu.h"

#include "ui/canvas/Wording.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {

EdgeTypeMenu::EdgeTypeMenu(Session& session, Canvas& canvas)
    : QMenu(tr("Edge type"), &canvas), m_session(session), m_editor(canvas.editor()) {
    setToolTipsVisible(true);
    for (int index = 0; index < static_cast<int>(spellings(EdgeType{}).size()); ++index) {
        const auto type = static_cast<EdgeType>(index);
        m_types << addAction(edgeFormLabel(type), QKeySequence(Qt::Key_1 + index), this, [this, type] {
            m_editor.setEdgeType(type);
            refresh();
        });
        m_types.back()->setCheckable(true);
    }
    addSeparator();
    m_next = addAction(tr("Next type"), QKeySequence(Qt::Key_E), this, [this] { m_editor.cycleEdgeType(); });
    for (QAction* action : m_types + QList{m_next}) {
        action->setShortcutContext(Qt::WidgetShortcut);
        canvas.addAction(action);
    }
    connect(&session.selection, &SelectionState::changed, this, &EdgeTypeMenu::refresh);
    connect(&session.document, &DocumentState::changed, this, &EdgeTypeMenu::refresh);
    refresh();
}

void EdgeTypeMenu::refresh() {
    const bool canEdit = !m_session.document.isReadOnly();
    const auto& selected = m_session.selection.get().edge;
    const Edge* edge = selected ? m_session.document.graph().find(*selected) : nullptr;
    menuAction()->setEnabled(canEdit);
    m_next->setEnabled(canEdit && edge != nullptr);
    for (qsizetype index = 0; index < m_types.size(); ++index) {
        const auto type = static_cast<EdgeType>(index);
        const auto refusal = m_editor.whyNotSelectedEdgeType(type);
        m_types[index]->setEnabled(canEdit && !refusal);
        m_types[index]->setChecked(edge != nullptr && edge->type == type);
        m_types[index]->setToolTip(refusal ? qt(*refusal) : edgeFormHelp(type));
    }
}

} // namespace heddle::ui
