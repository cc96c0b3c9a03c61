#include "ui/session/GpuProcess.h"

#include "engine/base/Error.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QTimer>

namespace heddle::ui {
namespace {

QString gpuProgramPath() {
    return QCoreApplication::applicationDirPath() + "/heddle-gpu";
}

} // namespace

GpuProcess::GpuProcess(QObject* parent) : QObject(parent) {}

GpuProcess::~GpuProcess() {
    release();
    for (QProcess* process : findChildren<QProcess*>()) {
        process->waitForFinished();
    }
}

void GpuProcess::send(const Request& request) {
    ++m_open;
    if (m_process == nullptr) {
        start();
    }
    if (m_process != nullptr) {
        const std::string frame = frameRequest(request);
        m_process->write(frame.data(), std::ssize(frame));
        if (std::holds_alternative<NumbersRequest>(request)) {
            // Otherwise it would leave only when the event loop is next reached.
            m_process->waitForBytesWritten(0);
        }
    }
}

void GpuProcess::stop(const QString& message) {
    abandon({FailureKind::Lost, message.toStdString()});
}

void GpuProcess::start() {
    if (!QFileInfo(gpuProgramPath()).isExecutable()) {
        abandon({FailureKind::Unavailable,
                 "This Heddle was built without a CUDA toolkit, so it cannot compile or run kernels. Install CUDA 13 "
                 "from developer.nvidia.com/cuda-downloads and build again."});
        return;
    }
    m_reader = {};
    m_errors.clear();
    m_process = new QProcess(this);
    connect(m_process, &QProcess::readyReadStandardOutput, this, &GpuProcess::readOutput);
    connect(m_process, &QProcess::readyReadStandardError, this,
            [this] { m_errors = (m_errors + m_process->readAllStandardError()).right(600); });
    connect(m_process, &QProcess::finished, this, &GpuProcess::reportExit);
    connect(m_process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) {
            abandon({FailureKind::Unavailable, "heddle-gpu did not start: " + m_process->errorString().toStdString()});
        }
    });
    m_process->start(gpuProgramPath(), {});
}

void GpuProcess::readOutput() {
    const QProcess* const process = m_process;
    const QByteArray bytes = m_process->readAllStandardOutput();
    m_reader.feed({bytes.data(), static_cast<std::size_t>(bytes.size())});
    try {
        // A receiver may stop the process, or start the next.
        while (const auto event = m_process == process ? m_reader.next() : std::nullopt) {
            const auto* failure = std::get_if<Failed>(&*event);
            if (failure != nullptr && failure->kind == FailureKind::Fault) {
                abandon(*failure);
                return;
            }
            m_open -= failure != nullptr || std::holds_alternative<Done>(*event) ? 1 : 0;
            emit received(*event);
        }
    } catch (const Error& error) {
        abandon({FailureKind::Lost, fmt::format("The link to the GPU process broke: {}.", error.what())});
    }
}

void GpuProcess::reportExit() {
    const QProcess* const process = m_process;
    readOutput();
    if (m_process != process) {
        return;
    }
    const std::string how = process->exitStatus() == QProcess::CrashExit
                                ? "was killed or crashed"
                                : fmt::format("ended with status {}", process->exitCode());
    const std::string said = m_errors.trimmed().toStdString();
    abandon({FailureKind::Lost, fmt::format("The GPU process {}. The next Run starts a fresh one.{}{}", how,
                                            said.empty() ? "" : " It said: ", said)});
}

void GpuProcess::abandon(const Failed& failure) {
    release();
    emit ended();
    for (; m_abandoned < m_open; ++m_abandoned) {
        QTimer::singleShot(0, this, [this, failure] {
            --m_abandoned;
            --m_open;
            emit received(failure);
        });
    }
}

void GpuProcess::release() {
    QProcess* process = std::exchange(m_process, nullptr);
    if (process == nullptr) {
        return;
    }
    process->disconnect(this);
    if (process->state() == QProcess::NotRunning) {
        process->deleteLater();
        return;
    }
    // The driver may take a while to tear down a busy context, and nobody waits for that but our destructor.
    connect(process, &QProcess::finished, process, &QObject::deleteLater);
    process->kill();
}

} // namespace heddle::ui
