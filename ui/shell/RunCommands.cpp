#include "ui/shell/RunCommands.h"

#include "engine/analysis/CompareRuns.h"
#include "engine/base/Error.h"
#include "ui/widgets/Text.h"

#include <QActionGroup>
#include <QFileDialog>
#include <QMenu>

namespace heddle::ui {
namespace {

void fillLaunchesMenu(QMenu& menu, Runner& runner) {
    auto* choices = new QActionGroup(&menu);
    for (const std::uint32_t count : {1U, 10U, defaultLaunches, 200U, 1000U}) {
        QAction* choice =
            menu.addAction(QString::number(count), &runner, [&runner, count] { runner.setLaunches(count); });
        choice->setCheckable(true);
        choice->setChecked(count == runner.launches());
        choices->addAction(choice);
    }
}

/// The run of the file's graph that is most like this one, or else why there is none.
std::variant<AnalysedRun, QString> readBaseline(const FilePath& path, const Topology& like) {
    try {
        const TracePointer trace = traceOf(openFile(path));
        const RunPointer run = trace ? runOf(trace, Counterparts(*trace).of(like)) : nullptr;
        if (!run || run->launches.empty()) {
            throw FileError(path.string(), "has no traced launch of a graph to pin as the baseline");
        }
        return AnalysedRun{run};
    } catch (const Error& error) {
        return qt(error.what());
    }
}

QAction* addPinFromFile(QMenu& menu, Session& session) {
    auto* reading = new LatestJob(&menu);
    QObject::connect(&session.document, &DocumentState::opened, reading, &LatestJob::cancel);
    const auto pin = [&session](std::variant<AnalysedRun, QString> outcome) {
        if (auto* run = std::get_if<AnalysedRun>(&outcome)) {
            session.trace.setAnalysedBaseline(std::move(*run));
        } else {
            emit session.messages.problem(std::get<QString>(outcome));
        }
    };
    return menu.addAction(QMenu::tr("Pin a baseline from another file…"), &session, [&menu, &session, reading, pin] {
        const FilePath path = QFileDialog::getOpenFileName(
            menu.parentWidget(), QMenu::tr("Pin a baseline"), folderForQt(session.document.folder()),
            QMenu::tr("Recordings and traces (*.hrec *.json *.sqlite *.nsys-rep *.gz);;All files (*)"));
        if (!path.empty()) {
            reading->start([path, like = session.document.sharedTopology()] { return readBaseline(path, *like); }, pin);
        }
    });
}

} // namespace

RunCommands fillRunMenu(QMenu& menu, Session& session, Runner& runner) {
    RunCommands commands;
    commands.run = menu.addAction(QMenu::tr("Run"), Qt::Key_F5, &runner, &Runner::run);
    commands.stop = menu.addAction(QMenu::tr("Stop"), Qt::SHIFT | Qt::Key_F5, &runner, &Runner::stop);
    commands.stop->setToolTip(QMenu::tr("End the GPU process. Nothing is lost"));
    commands.live = menu.addAction(QMenu::tr("Live"), Qt::CTRL | Qt::Key_L, &runner, &Runner::setLive);
    commands.live->setCheckable(true);
    commands.live->setToolTip(QMenu::tr("Run after every edit"));
    fillLaunchesMenu(*menu.addMenu(QMenu::tr("Launches per run")), runner);
    menu.addSeparator();
    commands.pin = menu.addAction(QMenu::tr("Pin as baseline"), Qt::CTRL | Qt::Key_B, &session, [&session] {
        session.trace.setBaseline(session.trace.baseline() == session.trace.run() ? nullptr : session.trace.run());
    });
    commands.pin->setCheckable(true);
    commands.pin->setToolTip(QMenu::tr("Compare later runs, or other graphs of a program, with this one"));
    QAction* pinFromFile = addPinFromFile(menu, session);
    QAction* unpin =
        menu.addAction(QMenu::tr("Unpin the baseline"), &session, [&session] { session.trace.setBaseline(nullptr); });

    const auto refresh = [commands, pinFromFile, unpin, &session, &runner] {
        commands.run->setToolTip(runner.gpu().unavailableReason().isEmpty()
                                     ? QMenu::tr("Launch the graph on the GPU and measure it")
                                     : QMenu::tr("Cannot run. %1").arg(runner.gpu().unavailableReason()));
        commands.run->setEnabled(!session.document.isReadOnly());
        commands.live->setEnabled(!session.document.isReadOnly());
        commands.stop->setEnabled(runner.isRunning());
        commands.live->setChecked(runner.isLive());
        commands.pin->setEnabled(session.trace.run() != nullptr);
        pinFromFile->setEnabled(session.trace.run() != nullptr && session.document.isReadOnly());
        commands.pin->setChecked(session.trace.run() != nullptr && session.trace.baseline() == session.trace.run());
        unpin->setEnabled(session.trace.baseline() != nullptr);
    };
    QObject::connect(&runner, &Runner::stateChanged, &menu, refresh);
    QObject::connect(&session.trace, &TraceState::runChanged, &menu, refresh);
    refresh();
    return commands;
}

} // namespace heddle::ui
