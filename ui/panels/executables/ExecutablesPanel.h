#pragma once

#include "ui/model/Runner.h"
#include "ui/widgets/LazyPanel.h"

class QPushButton;
class QStackedWidget;
class QTreeWidget;

namespace heddle::ui {

class ExecutableDetail;

/// The document's graphs, the executables made from them, and the current executable in detail.
class ExecutablesPanel : public LazyPanel {
    Q_OBJECT

public:
    ExecutablesPanel(Session& session, Runner& runner, QWidget* parent = nullptr);

private:
    void refresh() override;
    void listGraphs();
    void listExecutables();

    Session& m_session;
    Runner& m_runner;
    QTreeWidget* m_graphs;
    QTreeWidget* m_executables;
    QPushButton* m_run;
    QPushButton* m_destroy;
    QStackedWidget* m_pages;
    ExecutableDetail* m_detail;
};

} // namespace heddle::ui
