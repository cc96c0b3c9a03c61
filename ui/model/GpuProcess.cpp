#include "ui/model/GpuProcess.h"

namespace heddle::ui {

GpuProcess::GpuProcess(Purpose purpose) : Client(purpose) {
    connect(&m_readable, &QSocketNotifier::activated, this, &GpuProcess::deliver);
    connect(&m_writable, &QSocketNotifier::activated, this, &GpuProcess::deliver);
    onSent = [this] { watchLink(); };
    onGreeted = [this] { emit greeted(); };
    onEnded = [this] {
        watchLink();
        QMetaObject::invokeMethod(this, &GpuProcess::deliver, Qt::QueuedConnection);
        emit ended();
    };
}

void GpuProcess::deliver() {
    while (const std::optional<Event> event = next()) {
        try {
            emit received(*event);
        } catch (const Error& error) {
            stop(std::string("The link to the GPU process broke: ") + error.what() + '.');
        }
    }
    watchLink();
}

void GpuProcess::watchLink() {
    for (QSocketNotifier* notifier : {&m_readable, &m_writable}) {
        if (notifier->socket() != link().number()) {
            notifier->setSocket(link().number());
        }
        notifier->setEnabled(link() && (notifier == &m_readable || hasUnsent()));
    }
}

} // namespace heddle::ui
