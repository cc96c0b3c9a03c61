#pragma once

#include "ui/model/DocumentState.h"
#include "ui/model/GpuProcess.h"

#include <QTimer>

namespace heddle::ui {

/// Keeps a session's kernel facts up with its source, in a heddle-gpu process of its own and under a time limit.
class Compiler : public QObject {
    Q_OBJECT

public:
    explicit Compiler(DocumentState& document, QObject* parent = nullptr);

    /// Whether a compile is running, or waiting for a pause in the typing.
    bool isBusy() const { return m_pause.isActive() || m_process.isBusy(); }
    /// Why nothing can be compiled on the machine in use. Empty while compiling works.
    const QString& unavailableReason() const { return m_unavailable; }
    /// Compiles there from now on, and tries again if it had given up.
    void setMachine(const Machine& machine);
    HostTrouble hostTrouble() const { return m_process.trouble(); }

signals:
    void stateChanged();

private:
    void schedule();
    void compile();
    void receive(const Event& event);

    DocumentState& m_document;
    GpuProcess m_process;
    QTimer m_pause;
    QTimer m_deadline;
    SourceFacts m_compiling;
    QString m_unavailable;
    /// The compile in flight was on a machine that is no longer in use.
    bool m_discard = false;
};

} // namespace heddle::ui
