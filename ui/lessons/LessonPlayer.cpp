#include "ui/lessons/LessonPlayer.h"

#include "engine/base/Error.h"
#include "engine/lessons/Actions.h"
#include "engine/lessons/Match.h"
#include "engine/predict/Capture.h"
#include "ui/model/Workbench.h"
#include "ui/widgets/Text.h"

#include <algorithm>
#include <ranges>

namespace heddle::ui {
namespace {

/// A learner can paste in a graph of any size, and a lesson's checks run on the UI thread.
constexpr std::size_t largestLessonGraph = 1000;

bool couldRun(const Document& document, const Graph& graph) {
    return (document.streamPrograms.empty() || predictCapture(document.streamPrograms.front()).problems.empty()) &&
           std::ranges::none_of(check(document, Topology(graph)), preventsRun);
}

} // namespace

LessonPlayer::LessonPlayer(Session& session, Runner& runner, QObject* parent)
    : QObject(parent), m_session(session), m_runner(runner) {
    // A check may edit the document, which must not happen in the middle of another edit.
    m_checkSoon.setSingleShot(true);
    connect(&m_checkSoon, &QTimer::timeout, this, &LessonPlayer::check);
    connect(&session.document, &DocumentState::edited, &m_checkSoon, qOverload<>(&QTimer::start));
    connect(&session.document, &DocumentState::opened, this, &LessonPlayer::close);
    connect(&runner, &Runner::finished, this, [this](const RunPointer& run) {
        m_unclaimed = m_phase != Phase::Closed ? run : nullptr;
        m_checkSoon.start();
    });
    connect(&runner.workbench(), &Workbench::changed, this, [this] {
        if ((task() != nullptr && task()->action && !replays()) || followRelease()) {
            m_checkSoon.start();
        }
    });
    connect(&runner, &Runner::stateChanged, this, [this] {
        if (std::exchange(m_replayed, replays()) != replays()) {
            m_checkSoon.start();
        }
    });
    connect(&runner, &Runner::failed, this, [this] {
        if (replays() && !m_detour && task() != nullptr && task()->action && makesRun(*task()->action)) {
            doTask();
        }
    });
}

bool LessonPlayer::replays() const {
    return !m_runner.gpu().device() || !m_runner.gpu().unavailableReason().isEmpty();
}

std::string LessonPlayer::device() const {
    if (!replays()) {
        return m_runner.gpu().device()->name;
    }
    return m_recordedRuns.empty() ? std::string() : m_recordedRuns.front()->device.name;
}

void LessonPlayer::start(Lesson lesson) {
    m_session.reset(lesson.start);
    m_lesson = std::move(lesson);
    m_recordings.clear();
    m_recordedRuns.clear();
    for (const LessonStep& each : m_lesson.steps) {
        for (const LessonTask& task : each.tasks) {
            try {
                if (task.action) {
                    TracePointer recording = readTaskRecording(m_lesson, task);
                    m_recordedRuns.push_back(latestRun(recording));
                    m_recordings[task.recording] = std::move(recording);
                }
            } catch (const Error& error) {
                m_recordings[task.recording] = error.what();
            }
        }
    }
    m_played.clear();
    m_evidence = {};
    m_unclaimed.reset();
    m_step = m_predictionsMade = m_predictionsRight = 0;
    beginStep();
}

void LessonPlayer::close() {
    if (std::exchange(m_phase, Phase::Closed) != Phase::Closed) {
        m_detour.reset();
        emit changed();
    }
}

const Document& LessonPlayer::scriptDocument() const {
    if (m_task > 0) {
        return step().tasks[m_task - 1].document;
    }
    return m_step > 0 ? m_lesson.steps[m_step - 1].tasks.back().document : m_lesson.start;
}

void LessonPlayer::adopt(const Document& script, const QString& label) {
    if (!isExactly(script, m_session.document.get(), m_session.document.graph())) {
        m_session.document.edit(label, [&](Document& document, Graph& graph) { conform(document, graph, script); });
    }
}

void LessonPlayer::beginStep() {
    m_task = 0;
    m_prediction.reset();
    m_trouble.clear();
    m_phase = step().question ? Phase::Predicting : Phase::Working;
    beginTask();
    check();
}

void LessonPlayer::beginTask() {
    const Workbench& workbench = m_runner.workbench();
    m_benchMark = {workbench.generation(), workbench.history().steps().size()};
}

void LessonPlayer::finishTask() {
    ++m_task;
    beginTask();
    // The script can make this graph again, so leaving it loses nothing.
    if (m_session.document.get().graphs.size() == scriptDocument().graphs.size() &&
        isExactly(scriptDocument(), m_session.document.get(), m_session.document.graph())) {
        m_session.document.undoStack().setClean();
    }
    if (m_task == step().tasks.size()) {
        m_phase = Phase::Explained;
        emit m_session.messages.panelRequested(qt(step().panel));
    }
}

void LessonPlayer::predict(std::size_t choice) {
    if (m_phase == Phase::Predicting && choice < step().question->choices.size()) {
        m_prediction = choice;
        ++m_predictionsMade;
        m_predictionsRight += choice == step().question->answer ? 1 : 0;
        m_phase = Phase::Working;
        check();
    }
}

void LessonPlayer::returnToScript() {
    adopt(scriptDocument(), tr("Return to the lesson"));
    check();
}

void LessonPlayer::next() {
    if (m_phase != Phase::Explained) {
        return;
    }
    if (m_step + 1 == m_lesson.steps.size()) {
        m_phase = Phase::Finished;
        emit changed();
        return;
    }
    adopt(scriptDocument(), tr("Return to the lesson"));
    m_unclaimed.reset();
    ++m_step;
    beginStep();
}

void LessonPlayer::doTask() {
    if (task() == nullptr) {
        return;
    }
    adopt(task()->document, tr("Follow the lesson"));
    if (task()->action && replays()) {
        replay();
    } else if (task()->action) {
        takeAction(*task()->action);
    }
    check();
}

void LessonPlayer::takeAction(LessonAction action) {
    if (const auto taken = stepFor(action, {}, m_runner.workbench().history())) {
        m_runner.take(*taken);
    } else if (action == LessonAction::Apply) {
        m_runner.apply();
    } else if (action == LessonAction::Run) {
        m_runner.run();
    } else {
        m_runner.runStreams(0, action == LessonAction::Capture ? LaunchMode::Graph : LaunchMode::Streams);
    }
}

void LessonPlayer::noteRun(const RunPointer& run) {
    m_evidence.baseline = std::exchange(m_evidence.run, run);
    const bool compares = step().compares && m_task + 1 == step().tasks.size();
    m_session.trace.setBaseline(compares ? m_evidence.baseline : nullptr);
}

void LessonPlayer::replay() {
    const auto& found = m_recordings.at(task()->recording);
    const auto* recording = std::get_if<TracePointer>(&found);
    m_trouble = recording != nullptr ? std::string() : std::get<std::string>(found);
    if (makesRun(*task()->action)) {
        noteRun(recording != nullptr ? latestRun(*recording) : nullptr);
        if (m_evidence.run) {
            m_played.push_back({m_evidence.run, m_session.trace.baseline()});
        }
    }
    m_runner.workbench().showRecorded(recording != nullptr ? (*recording)->journalEntries
                                                           : std::vector<JournalEntry>());
    m_evidence.history = recording != nullptr ? std::make_shared<History>(m_runner.workbench().history()) : nullptr;
    m_evidenceIsLive = false;
    finishTask();
}

/// Edits in a row may be made in any order.
bool LessonPlayer::checkEdits() {
    const auto& tasks = step().tasks;
    for (std::size_t index = m_task; index < tasks.size() && !tasks[index].action; ++index) {
        if (departures(tasks[index].document, m_session.document.get(), m_session.document.graph()).empty()) {
            adopt(tasks[index].document, tr("Follow the lesson"));
            m_task = index;
            finishTask();
            if (replays() && task() != nullptr && task()->action == LessonAction::Run) {
                replay();
            }
            return true;
        }
    }
    return false;
}

bool LessonPlayer::checkAction() {
    const LessonAction action = *task()->action;
    const Workbench& workbench = m_runner.workbench();
    if (makesRun(action)) {
        const Document& script = task()->document;
        if (!m_unclaimed || !isRunOf(*m_unclaimed, script, script.graphs.front()) ||
            (m_unclaimed->started.mode == LaunchMode::Streams) != (action == LessonAction::RunOnStreams)) {
            return false;
        }
        noteRun(std::exchange(m_unclaimed, nullptr));
    } else if (workbench.origin() != Workbench::Origin::Live ||
               !wasTaken(action, workbench.history(),
                         m_benchMark.first == workbench.generation() ? m_benchMark.second : 0)) {
        return false;
    }
    m_evidence.history = std::make_shared<History>(workbench.history());
    m_evidenceIsLive = true;
    finishTask();
    return true;
}

/// A result tells of the state once the workspace has tidied up, which it does a moment after the last task.
bool LessonPlayer::followRelease() {
    const Workbench& workbench = m_runner.workbench();
    if (m_phase != Phase::Explained || !m_evidenceIsLive || m_benchMark.first != workbench.generation()) {
        return false;
    }
    const auto since = workbench.history().steps() | std::views::drop(m_benchMark.second);
    if (!std::ranges::all_of(since,
                             [](const History::Step& step) { return step.taken.kind == StepKind::ReleaseOld; })) {
        return false;
    }
    m_evidence.history = std::make_shared<History>(workbench.history());
    return true;
}

void LessonPlayer::check() {
    if (m_phase == Phase::Closed) {
        return;
    }
    if (m_session.document.graph().nodes.size() > largestLessonGraph) {
        m_detour = {{"grew far beyond the lesson's graph"}};
    } else {
        while (task() != nullptr && (task()->action ? checkAction() : checkEdits())) {
        }
        m_detour = findDetour();
    }
    if (replays()) {
        showRecordingOfGraph();
    }
    m_checkSoon.stop();
    emit changed();
}

std::optional<LessonPlayer::Detour> LessonPlayer::findDetour() const {
    std::vector<std::string> phrases =
        departures(scriptDocument(), m_session.document.get(), m_session.document.graph());
    const auto& tasks = step().tasks;
    for (std::size_t index = m_task; index < tasks.size() && !tasks[index].action; ++index) {
        const Document& ahead = tasks[index].document;
        for (const std::string& asked : departures(scriptDocument(), ahead, ahead.graphs.front())) {
            std::erase(phrases, asked);
        }
    }
    return phrases.empty() ? std::nullopt : std::optional(Detour{std::move(phrases)});
}

void LessonPlayer::showRecordingOfGraph() {
    const Document& document = m_session.document.get();
    const Graph graph = graphInQuestion(document, m_session.document.graph());
    const bool isSound = graph.nodes.size() <= largestLessonGraph && couldRun(document, graph);
    const auto fits = [&](const RunPointer& run) {
        return isSound && isRunOf(*run, document, graph) && isRunOf(*run, document, m_session.document.graph());
    };
    const auto newestFirst = std::views::reverse(m_played);
    Played shown;
    if (const auto played = std::ranges::find_if(newestFirst, fits, &Played::run); played != newestFirst.end()) {
        shown = *played;
    } else if (const auto ahead = std::ranges::find_if(m_recordedRuns, fits);
               m_detour && ahead != m_recordedRuns.end()) {
        shown.run = *ahead;
    } else if (m_detour && isSound) {
        m_detour->estimate = estimateOffScript(document, graph, m_recordedRuns);
    }
    if (m_session.trace.run() != shown.run) {
        m_session.trace.showRun(shown.run, false);
        m_session.trace.setBaseline(shown.baseline);
    }
}

} // namespace heddle::ui
