#pragma once

#include "ui/canvas/Canvas.h"

#include <QMenu>

namespace heddle::ui {

/// Sets the type of the selected edge. Its keys work while the canvas has the focus.
class EdgeTypeMenu : public QMenu {
    Q_OBJECT

public:
    EdgeTypeMenu(Session& session, Canvas& canvas);

    /// In the order of EdgeType.
    const QList<QAction*>& types() const { return m_types; }

private:
    void refresh();

    const Session& m_session;
    GraphEditor& m_editor;
    QList<QAction*> m_types;
    QAction* m_next = nullptr;
};

} // namespace heddle::ui
