#include "ui/panels/buffers/BufferSaver.h"

#include "engine/base/OutputFile.h"
#include "engine/model/BufferData.h"
#include "ui/model/Background.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {
namespace {

/// Why it failed; empty if it did not.
QString writeBufferFile(const Run& run, const BufferName& name, const FilePath& path, const Paths& inputs) try {
    const BufferContents& contents = *run.find(name);
    const Buffer* declared = run.document.find(name);
    const Buffer buffer{
        .type = contents.type, .count = contents.count, .columns = declared ? declared->columns : std::nullopt};
    writeBuffer(path, buffer, contents.bytes, inputs);
    return {};
} catch (const OutputError& error) {
    return error.cause();
}

} // namespace

BufferSaver::BufferSaver(Session& session, Runner& runner) : m_session(session), m_runner(runner) {
    // Queued, since the runner reports a failure only after it has come to rest.
    connect(&runner, &Runner::stateChanged, this, &BufferSaver::followRunner, Qt::QueuedConnection);
    connect(&session.document, &DocumentState::opened, this, [this] { m_waiting.reset(); });
}

bool BufferSaver::holdsWhole(const BufferName& buffer) const {
    const BufferContents* contents = m_session.trace.run() ? m_session.trace.run()->find(buffer) : nullptr;
    return contents != nullptr && contents->isWhole();
}

void BufferSaver::save(const BufferName& buffer, const FilePath& path) {
    if (holdsWhole(buffer)) {
        write({buffer, path});
    } else if (!m_runner.gpu().unavailableReason().isEmpty()) {
        emit m_session.messages.problem(
            tr("%1 was not saved: this run holds only its start, and the rest takes another run. %2")
                .arg(qt(buffer), m_runner.gpu().unavailableReason()));
    } else {
        m_waiting = {buffer, path};
        emit progressed(tr("Running again to read all of %1…").arg(qt(buffer)));
        m_runner.executables().setWholeBuffers({buffer});
        m_runner.run();
    }
}

void BufferSaver::followRunner() {
    if (!m_waiting || (m_runner.isRunning() && !holdsWhole(m_waiting->buffer))) {
        return;
    }
    const Order order = *std::exchange(m_waiting, std::nullopt);
    m_runner.executables().setWholeBuffers({});
    if (holdsWhole(order.buffer)) {
        write(order);
    } else {
        emit progressed(
            tr("%1 was not saved: the run that was to read all of it gave no result.").arg(qt(order.buffer)));
    }
}

void BufferSaver::write(const Order& order) {
    inBackground(
        this,
        [run = m_session.trace.run(), order, inputs = m_session.files.inputFiles()] {
            return writeBufferFile(*run, order.buffer, order.path, inputs);
        },
        [this, order](const QString& failure) {
            emit progressed(failure.isEmpty() ? tr("Saved %1 as %2.").arg(qt(order.buffer), displayName(order.path))
                                              : QString());
            if (!failure.isEmpty()) {
                emit m_session.messages.problem(tr("%1 was not saved: %2.").arg(displayName(order.path), failure));
            }
        });
}

} // namespace heddle::ui
