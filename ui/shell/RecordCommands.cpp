#include "ui/shell/RecordCommands.h"

#include "engine/analysis/EditableCopy.h"
#include "ui/model/Observed.h"
#include "ui/model/Runner.h"
#include "ui/panels/record/RecordDialog.h"
#include "ui/shell/FileCommands.h"
#include "ui/widgets/Text.h"

#include <QAction>
#include <QMessageBox>

namespace heddle::ui {

namespace {

void askToRecord(const Session& session, ProgramRecorder& recorder, const Runner& runner, FileCommands& files,
                 QWidget& window, bool isSnapshot) {
    const std::optional<SshHost>& host = runner.gpu().machine().host;
    RecordDialog dialog(host, host ? QString() : runner.gpu().unavailableReason(), &window);
    if (isSnapshot) {
        const Trace& trace = *session.trace.get();
        const bool isRecorded = trace.observations && observedGraphOf(session) != nullptr;
        const std::size_t launch =
            isRecorded && session.trace.launch() ? LaunchNumbers(session).numberOf(*session.trace.launch()) : 1;
        dialog.askForSnapshot(isRecorded ? qt(trace.processes.front().command) : QString(),
                              {{}, isRecorded ? recordedNameOfGraph(session) : "", launch});
    }
    if (dialog.exec() == QDialog::Accepted && (isSnapshot || files.mayDiscard())) {
        recorder.start(dialog.request());
    }
}

} // namespace

RecordCommands makeRecordCommands(Session& session, ProgramRecorder& recorder, const Runner& runner,
                                  FileCommands& files, QWidget& window) {
    const auto action = [&](const QString& text, const std::function<void()>& run) {
        auto* made = new QAction(text, &window);
        QObject::connect(made, &QAction::triggered, &recorder, run);
        return made;
    };
    const RecordCommands commands{
        action(QAction::tr("Record a program…"), [&] { askToRecord(session, recorder, runner, files, window, false); }),
        action(QAction::tr("Start tracing the program"), [&] { recorder.setTracing(true); }),
        action(QAction::tr("Stop tracing the program"), [&] { recorder.setTracing(false); }),
        action(QAction::tr("Stop the program"), [&] { recorder.stop(); }),
        action({},
               [&] {
                   recorder.isRecording() ? recorder.takeSnapshot()
                                          : askToRecord(session, recorder, runner, files, window, true);
               }),
        action(QAction::tr("Edit a copy"),
               [&] { session.reset(editableCopyOf(*session.trace.get(), session.trace.graph())); })};
    commands.snapshot->setToolTip(QAction::tr("Save one launch with its code and memory, to run, debug and edit it"));
    commands.editCopy->setToolTip(QAction::tr("Make a document of this graph, with empty kernels for you to write"));
    commands.record->setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_R);
    commands.record->setToolTip(QAction::tr("Run any program, and see the graphs that it makes"));
    const auto refresh = [commands, &recorder, &session] {
        commands.record->setEnabled(!recorder.isRunning());
        commands.startTracing->setEnabled(recorder.isRecording());
        commands.stopTracing->setEnabled(recorder.isRecording());
        commands.stop->setEnabled(recorder.isRunning());
        commands.editCopy->setEnabled(observedGraphOf(session) != nullptr);
        commands.snapshot->setEnabled(recorder.isRecording() || !recorder.isRunning());
        commands.snapshot->setText(recorder.isRecording()              ? QAction::tr("Snapshot the next launch")
                                   : session.trace.get()->observations ? QAction::tr("Snapshot this launch…")
                                                                       : QAction::tr("Take a snapshot…"));
        commands.stop->setText(recorder.isStopping() ? QAction::tr("Kill the program")
                                                     : QAction::tr("Stop the program"));
    };
    QObject::connect(&recorder, &ProgramRecorder::stateChanged, commands.record, refresh);
    QObject::connect(&session.trace, &TraceState::loaded, commands.record, refresh);
    refresh();
    return commands;
}

bool mayEndRecording(const ProgramRecorder& recorder, QWidget& window) {
    return !recorder.isRunning() ||
           QMessageBox(QMessageBox::NoIcon, QMessageBox::tr("A program is being recorded"),
                       QMessageBox::tr("Closing the window ends the program. What was recorded is kept."),
                       QMessageBox::Close | QMessageBox::Cancel, &window)
                   .exec() == QMessageBox::Close;
}

} // namespace heddle::ui
