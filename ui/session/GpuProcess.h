#pragma once

#include "engine/link/Link.h"

#include <QObject>
#include <QProcess>

namespace heddle::ui {

/// One heddle-gpu process, started by the first request and afresh by the first one after it ends. Whatever becomes
/// of the process, each request ends with exactly one Done or Failed, always delivered from the event loop.
class GpuProcess : public QObject {
    Q_OBJECT

public:
    explicit GpuProcess(QObject* parent = nullptr);
    ~GpuProcess() override;

    void send(const Request& request);
    /// Kills the process. Open requests fail as Lost, with this message.
    void stop(const QString& message);
    bool isBusy() const { return m_open > 0; }

signals:
    void received(const heddle::Event& event);
    /// All that the process held is gone. This comes before its open requests fail.
    void ended();

private:
    void start();
    void readOutput();
    void reportExit();
    void abandon(const Failed& failure);
    void release();

    QProcess* m_process = nullptr;
    EventReader m_reader;
    QByteArray m_errors;
    int m_open = 0;
    /// Of the open requests, those whose failure waits in the event loop.
    int m_abandoned = 0;
};

} // namespace heddle::ui
