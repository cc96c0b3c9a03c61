#pragma once

#include "ui/model/DocumentState.h"

#include <QMenu>

namespace heddle::ui {

/// The document's graphs to choose from, and the commands that add, rename and delete one.
class GraphsMenu : public QMenu {
    Q_OBJECT

public:
    GraphsMenu(DocumentState& document, QWidget* parent);

private:
    void listGraphs();
    void askGraphName();

    DocumentState& m_document;
    QList<QAction*> m_graphChoices;
    /// The last one deletes.
    QList<QAction*> m_edits;
};

} // namespace heddle::ui
