#include "ui/lessons/LessonPlayer.h"

#include "engine/lessons/Actions.h"
#include "engine/lessons/Match.h"
#include "ui/model/SnapshotQuestions.h"
#include "ui/model/Workbench.h"

#include <algorithm>
#include <ranges>

namespace heddle::ui {
namespace {

/// A learner can paste in a graph of any size, and a lesson's checks run on the UI thread.
constexpr std::size_t largestLessonGraph = 1000;

} // namespace

LessonPlayer::LessonPlayer(Session& session, Runner& runner, QObject* parent)
    : QObject(parent), m_session(session), m_runner(runner) {
    // A check may edit the document, which must not happen in the middle of another edit.
    m_checkSoon.setSingleShot(true);
    connect(&m_checkSoon, &QTimer::timeout, this, &LessonPlayer::check);
    connect(&session.document, &DocumentState::edited, &m_checkSoon, qOverload<>(&QTimer::start));
    connect(&session.document, &DocumentState::opened, this, &LessonPlayer::close);
    connect(&session.selection, &SelectionState::changed, this, [this] {
        if (task() != nullptr && task()->kind == TaskKind::Select) {
            m_checkSoon.start();
        }
    });
    connect(&runner, &Runner::finished, this, [this](const RunPointer& run) {
        m_unclaimed = m_phase != Phase::Closed ? run : nullptr;
        m_checkSoon.start();
    });
    connect(&runner.workbench(), &Workbench::changed, this, [this] {
        if ((task() != nullptr && task()->action && !replays()) || followRelease()) {
            m_checkSoon.start();
        }
    });
    connect(&runner.questions(), &SnapshotQuestions::changed, this, [this] {
        if (task() != nullptr && task()->action && asksSnapshot(*task()->action)) {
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
    return m_lesson.recording || !m_runner.gpu().device() || !m_runner.gpu().unavailableReason().isEmpty();
}

std::string LessonPlayer::device() const {
    if (m_lesson.recording && evidence().run) {
        return evidence().run->device.name;
    }
    return replays() ? m_recordings.device() : m_runner.gpu().device()->name;
}

std::size_t LessonPlayer::predictionsMade() const {
    return std::ranges::count_if(m_visits, [](const Visit& visit) { return visit.prediction.has_value(); });
}

std::size_t LessonPlayer::predictionsRight() const {
    std::size_t right = 0;
    for (std::size_t index = 0; index < m_visits.size(); ++index) {
        const auto& question = m_lesson.steps[index].question;
        right += question && m_visits[index].prediction == question->answer ? 1 : 0;
    }
    return right;
}

void LessonPlayer::start(Lesson lesson) {
    // A snapshot's data and a program's sources are found from the file. Any other graph is an untitled copy.
    m_session.reset(lesson.recording ? FileContents(lesson.recording) : FileContents(lesson.start),
                    lesson.recording || lesson.start.snapshot ? lesson.startFile : std::filesystem::path());
    m_lesson = std::move(lesson);
    m_recordings = LessonRecordings(m_lesson);
    m_visits.assign(m_lesson.steps.size(), {});
    m_outcome = {.evidence = {.run = m_session.trace.run()}};
    turnTo(0);
}

void LessonPlayer::close() {
    if (std::exchange(m_phase, Phase::Closed) != Phase::Closed) {
        m_detour.reset();
        emit changed();
    }
}

const Document& LessonPlayer::scriptDocument() const {
    return m_task > 0 ? step().tasks[m_task - 1].document : step().document;
}

std::span<const LessonTask> LessonPlayer::editsAhead() const {
    const auto rest = std::span(step().tasks).subspan(m_task);
    return {rest.begin(),
            std::ranges::find_if(rest, [](const LessonTask& task) { return task.kind != TaskKind::Edit; })};
}

void LessonPlayer::adopt(const Document& script, const QString& label) {
    if (!m_lesson.recording && !isExactly(script, m_session.document.get(), m_session.document.graph())) {
        m_session.document.edit(label, [&](Document& document, Graph& graph) { conform(document, graph, script); });
    }
}

bool LessonPlayer::canGoOn() const {
    return m_phase == Phase::Explained || (m_phase == Phase::Finished && !m_lesson.programs.empty());
}

void LessonPlayer::next() {
    if (!canGoOn()) {
        return;
    }
    if (m_phase == Phase::Explained && m_step + 1 < m_lesson.steps.size()) {
        turnTo(m_step + 1);
        return;
    }
    m_visits[m_step].outcome = m_outcome;
    m_phase = m_phase == Phase::Explained ? Phase::Finished : Phase::Program;
    emit changed();
}

void LessonPlayer::back() {
    if (m_phase == Phase::Program) {
        m_phase = Phase::Finished;
        emit changed();
    } else if (canGoBack()) {
        turnTo(m_phase == Phase::Finished ? m_step : m_step - 1);
    }
}

void LessonPlayer::turnTo(std::size_t index) {
    if (m_phase == Phase::Explained) {
        m_visits[m_step].outcome = m_outcome;
    }
    m_step = index;
    m_unclaimed.reset();
    const std::optional<Outcome>& earlier = m_visits[m_step].outcome;
    m_task = earlier ? step().tasks.size() : 0;
    m_phase = earlier ? Phase::Explained : step().question && !prediction() ? Phase::Predicting : Phase::Working;
    adopt(scriptDocument(), tr("Return to the lesson"));
    if (earlier) {
        m_outcome = *earlier;
        showOutcome();
    } else {
        m_outcome.trouble.clear();
    }
    beginTask();
    check();
}

void LessonPlayer::showOutcome() {
    if (m_lesson.recording) {
        return;
    }
    showAnswers();
    if (replays()) {
        m_recordings.notePlayed({evidence().run, m_outcome.shownBaseline()});
        m_runner.workbench().showRecorded(evidence().history ? evidence().history->journalEntries()
                                                             : std::vector<JournalEntry>());
        return;
    }
    if (m_runner.workbench().holdsLaunch() && !(evidence().history && evidence().history->hasLaunchInFlight())) {
        takeAction(LessonAction::LetGo);
    }
    m_session.trace.showRun(evidence().run, m_outcome.isLive);
    m_session.trace.setBaseline(m_outcome.shownBaseline());
}

void LessonPlayer::showAnswers() {
    m_runner.questions().recall(evidence().answer.value_or(DebugAnswer{}), evidence().inspected);
}

void LessonPlayer::beginTask() {
    const Workbench& workbench = m_runner.workbench();
    m_benchMark = {workbench.generation(), workbench.history().steps().size()};
    if (m_phase == Phase::Working && m_task == step().tasks.size()) {
        m_phase = Phase::Explained;
    }
}

void LessonPlayer::finishTask() {
    ++m_task;
    beginTask();
    // The script can make this graph again, so leaving it loses nothing.
    if (!m_lesson.recording && m_session.document.get().graphs.size() == scriptDocument().graphs.size() &&
        isExactly(scriptDocument(), m_session.document.get(), m_session.document.graph())) {
        m_session.document.undoStack().setClean();
    }
}

void LessonPlayer::predict(std::size_t choice) {
    if (m_phase == Phase::Predicting && choice < step().question->choices.size()) {
        m_visits[m_step].prediction = choice;
        m_phase = step().tasks.empty() ? Phase::Explained : Phase::Working;
        check();
    }
}

void LessonPlayer::returnToScript() {
    adopt(scriptDocument(), tr("Return to the lesson"));
    check();
}

void LessonPlayer::doTask() {
    if (task() == nullptr) {
        return;
    }
    adopt(task()->document, tr("Follow the lesson"));
    if (task()->kind == TaskKind::Look) {
        finishTask();
    } else if (task()->kind == TaskKind::Select) {
        if (m_lesson.recording) {
            const std::vector<Graph>& graphs = m_session.document.get().graphs;
            m_session.document.showGraph(std::ranges::find(graphs, m_lesson.start.graphs.front().name, &Graph::name) -
                                         graphs.begin());
        }
        m_session.selection.reveal({.nodes = {m_session.document.graph().find(*task()->node)->id}});
    } else if (task()->action && replays()) {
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
    } else if (action == LessonAction::FirstNan) {
        m_runner.questions().ask(Question::FirstNan);
    } else if (action == LessonAction::RunTo) {
        m_runner.questions().runTo(*task()->node);
    } else if (action == LessonAction::Run) {
        m_runner.run();
    } else {
        m_runner.runStreams(0, action == LessonAction::Capture ? LaunchMode::Graph : LaunchMode::Streams);
    }
}

void LessonPlayer::noteRun(const RunPointer& run) {
    m_outcome.evidence.baseline = std::exchange(m_outcome.evidence.run, run);
    m_outcome.compares =
        step().compares && std::ranges::none_of(step().tasks | std::views::drop(m_task + 1),
                                                [](const LessonTask& later) { return later.action.has_value(); });
    m_session.trace.setBaseline(m_outcome.shownBaseline());
}

void LessonPlayer::replay() {
    const auto& found = m_recordings.of(*task());
    const auto* recording = std::get_if<TracePointer>(&found);
    m_outcome.trouble = recording != nullptr ? std::string() : std::get<std::string>(found);
    if (makesRun(*task()->action)) {
        noteRun(recording != nullptr ? latestRun(*recording) : nullptr);
        m_recordings.notePlayed({evidence().run, m_outcome.shownBaseline()});
    }
    m_runner.workbench().showRecorded(recording != nullptr ? (*recording)->journalEntries
                                                           : std::vector<JournalEntry>());
    m_outcome.evidence = {evidence().run, evidence().baseline};
    if (recording != nullptr) {
        m_outcome.evidence.takeAftermath(*recording);
    }
    showAnswers();
    m_outcome.isLive = false;
    finishTask();
}

bool LessonPlayer::checkTask() {
    if (task()->kind != TaskKind::Select) {
        return task()->action ? checkAction() : checkEdits();
    }
    const Node* node = m_session.document.graph().find(*task()->node);
    if (node == nullptr || !m_session.selection.get().nodes.contains(node->id)) {
        return false;
    }
    finishTask();
    return true;
}

/// Edits in a row may be made in any order.
bool LessonPlayer::checkEdits() {
    const auto edits = editsAhead();
    const auto reached = std::ranges::find_if(edits, [this](const LessonTask& edit) {
        return departures(edit.document, m_session.document.get(), m_session.document.graph()).empty();
    });
    if (reached == edits.end()) {
        return false;
    }
    adopt(reached->document, tr("Follow the lesson"));
    m_task += reached - edits.begin();
    finishTask();
    if (replays() && task() != nullptr && task()->action == LessonAction::Run) {
        replay();
    }
    return true;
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
    } else if (asksSnapshot(action)) {
        const SnapshotQuestions& questions = m_runner.questions();
        const bool isAnswered = task()->node ? questions.inspected() && questions.inspected()->node == task()->node
                                             : questions.answer().isFound;
        if (questions.isBusy() || !isAnswered) {
            return false;
        }
        m_outcome.evidence.answer = questions.answer();
        m_outcome.evidence.inspected = questions.inspected();
    } else if (workbench.origin() != Workbench::Origin::Live ||
               !wasTaken(action, workbench.history(),
                         m_benchMark.first == workbench.generation() ? m_benchMark.second : 0)) {
        return false;
    }
    m_outcome.evidence.history = std::make_shared<History>(workbench.history());
    m_outcome.isLive = true;
    finishTask();
    return true;
}

/// A result tells of the state once the workspace has tidied up, which it does a moment after the last task.
bool LessonPlayer::followRelease() {
    const Workbench& workbench = m_runner.workbench();
    if (m_phase != Phase::Explained || !m_outcome.isLive || m_visits[m_step].outcome ||
        m_benchMark.first != workbench.generation()) {
        return false;
    }
    const auto since = workbench.history().steps() | std::views::drop(m_benchMark.second);
    if (!std::ranges::all_of(since,
                             [](const History::Step& step) { return step.taken.kind == StepKind::ReleaseOld; })) {
        return false;
    }
    m_outcome.evidence.history = std::make_shared<History>(workbench.history());
    return true;
}

void LessonPlayer::check() {
    if (m_phase == Phase::Closed) {
        return;
    }
    if (!m_lesson.recording && m_session.document.graph().nodes.size() > largestLessonGraph) {
        m_detour = {{"grew far beyond the lesson's graph"}};
        if (replays()) {
            m_session.trace.showRun(nullptr, false);
        }
    } else {
        while (task() != nullptr && checkTask()) {
        }
        if (!m_lesson.recording) {
            followGraph();
        }
    }
    m_checkSoon.stop();
    emit changed();
}

/// Finds the detour, and with no GPU shows the recording or the estimate that fits the learner's graph.
void LessonPlayer::followGraph() {
    const Document& document = m_session.document.get();
    // So that the rules follow an edit of the source where there is no compiler.
    if (const SourceFacts* facts = document.currentFacts() == nullptr ? m_recordings.factsOf(document) : nullptr) {
        m_session.document.setFacts(*facts);
    }
    const Graph& graph = m_session.document.graph();
    std::vector<std::string> phrases = unaskedDepartures(scriptDocument(), editsAhead(), document, graph);
    m_detour = phrases.empty() ? std::nullopt : std::optional(Detour{std::move(phrases)});
    if (!replays()) {
        return;
    }
    const LessonRecordings::Played shown = m_recordings.runOf(document, graph, m_detour.has_value());
    if (m_detour && !shown.run) {
        m_detour->estimate = m_recordings.estimate(document, graph);
    }
    if (m_session.trace.run() != shown.run) {
        m_session.trace.showRun(shown.run, false);
        m_session.trace.setBaseline(shown.baseline);
    }
}

} // namespace heddle::ui
