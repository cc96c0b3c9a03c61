#include "ui/shell/RecordCommands.h"

#include "ui/model/Runner.h"
#include "ui/panels/record/RecordDialog.h"
#include "ui/shell/FileCommands.h"

#include <QAction>
#include <QMessageBox>

namespace heddle::ui {

RecordCommands makeRecordCommands(ProgramRecorder& recorder, const Runner& runner, FileCommands& files,
                                  QWidget& window) {
    const auto action = [&](const QString& text, const std::function<void()>& run) {
        auto* made = new QAction(text, &window);
        QObject::connect(made, &QAction::triggered, &recorder, run);
        return made;
    };
    const RecordCommands commands{action(QAction::tr("Record a program…"),
                                         [&] {
                                             const std::optional<SshHost>& host = runner.gpu().machine().host;
                                             RecordDialog dialog(
                                                 host, host ? QString() : runner.gpu().unavailableReason(), &window);
                                             if (dialog.exec() == QDialog::Accepted && files.mayDiscard()) {
                                                 recorder.start(dialog.request());
                                             }
                                         }),
                                  action(QAction::tr("Start tracing the program"), [&] { recorder.setTracing(true); }),
                                  action(QAction::tr("Stop tracing the program"), [&] { recorder.setTracing(false); }),
                                  action(QAction::tr("Stop the program"), [&] { recorder.stop(); })};
    commands.record->setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_R);
    commands.record->setToolTip(QAction::tr("Run any program, and see the graphs that it makes"));
    const auto refresh = [commands, &recorder] {
        commands.record->setEnabled(!recorder.isRunning());
        for (QAction* each : {commands.startTracing, commands.stopTracing, commands.stop}) {
            each->setEnabled(recorder.isRunning());
        }
        commands.stop->setText(recorder.isStopping() ? QAction::tr("Kill the program")
                                                     : QAction::tr("Stop the program"));
    };
    QObject::connect(&recorder, &ProgramRecorder::stateChanged, commands.record, refresh);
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
