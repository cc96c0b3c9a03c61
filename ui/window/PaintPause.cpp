#include "ui/window/PaintPause.h"

#include <QCoreApplication>
#include <QEvent>

namespace heddle::ui {

PaintPause::PaintPause(QWidget& window, Session& session, Runner& runner) : QObject(&window), m_window(window) {
    m_limit.setSingleShot(true);
    m_limit.setTimerType(Qt::PreciseTimer);
    m_limit.setInterval(std::chrono::milliseconds(16));
    connect(&m_limit, &QTimer::timeout, this, &PaintPause::end);
    connect(&session, &Session::launchChanged, this, &PaintPause::end);
    connect(&session, &Session::edited, this, [this, &session, &runner] {
        if (runner.isLive() && runner.isRunning() && session.topology().size() < largeLiveGraph &&
            !m_limit.isActive()) {
            m_limit.start();
        }
    });
    window.installEventFilter(this);
}

bool PaintPause::eventFilter(QObject* /*watched*/, QEvent* event) {
    const bool isHeld = event->type() == QEvent::UpdateRequest && m_limit.isActive();
    m_owesPaint = m_owesPaint || isHeld;
    return isHeld;
}

void PaintPause::end() {
    m_limit.stop();
    if (std::exchange(m_owesPaint, false)) {
        QCoreApplication::postEvent(&m_window, new QEvent(QEvent::UpdateRequest), Qt::LowEventPriority);
    }
}

} // namespace heddle::ui
