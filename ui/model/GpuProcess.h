#pragma once

#include "engine/protocol/Client.h"

#include <QObject>
#include <QSocketNotifier>

namespace heddle::ui {

/// A Client whose events come as signals, always from the event loop.
class GpuProcess : public QObject, public Client {
    Q_OBJECT

public:
    explicit GpuProcess(Purpose purpose = Purpose::Work);

signals:
    void received(const heddle::Event& event);
    /// As Client's onEnded and onGreeted.
    void ended();
    void greeted();

private:
    void deliver();
    void watchLink();

    QSocketNotifier m_readable{QSocketNotifier::Read};
    QSocketNotifier m_writable{QSocketNotifier::Write};
};

} // namespace heddle::ui
