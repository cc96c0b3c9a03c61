#pragma once

#include "ui/model/Runner.h"

#include <QStatusBar>

class QLabel;
class QPushButton;

namespace heddle::ui {

class Digest;
class ProgramRecorder;

/// What the graph holds, what is going on, and where the numbers come from.
class StatusLine : public QStatusBar {
    Q_OBJECT

public:
    StatusLine(Session& session, Compiler& compiler, Runner& runner, const Digest& digest,
               const ProgramRecorder& recorder, QWidget* parent = nullptr);

private:
    void refresh();
    void showRemarks(const Trace& trace);

    Session& m_session;
    Compiler& m_compiler;
    Runner& m_runner;
    const Digest& m_digest;
    const ProgramRecorder& m_recorder;
    QLabel* m_counts;
    QPushButton* m_findings;
    QLabel* m_activity;
    QLabel* m_caveat;
    QPushButton* m_about;
    QLabel* m_source;
    std::optional<Severity> m_worst;
};

} // namespace heddle::ui
