#pragma once

#include "ui/session/Runner.h"

#include <QStatusBar>

class QLabel;
class QPushButton;

namespace heddle::ui {

/// What the graph holds, what is going on, and where the numbers come from.
class StatusLine : public QStatusBar {
    Q_OBJECT

public:
    StatusLine(Session& session, Compiler& compiler, Runner& runner, QWidget* parent = nullptr);

private:
    void refresh();

    Session& m_session;
    Compiler& m_compiler;
    Runner& m_runner;
    QLabel* m_counts;
    QPushButton* m_findings;
    QLabel* m_activity;
    QLabel* m_caveat;
    QLabel* m_source;
};

} // namespace heddle::ui
