#pragma once

#include "engine/lessons/Figures.h"
#include "ui/lessons/LessonRecordings.h"
#include "ui/model/Runner.h"

namespace heddle::ui {

/// Takes a session through a lesson: it checks each edit against the script, and waits for each action. With no GPU
/// it plays the action's recording instead, and shows a run only while the graph is the one that was run.
class LessonPlayer : public QObject {
    Q_OBJECT

public:
    /// Each step goes from Predicting to Explained. The last two phases are the pages after the steps.
    enum class Phase : std::uint8_t { Closed, Predicting, Working, Explained, Finished, Program };

    /// The learner's graph, where it is neither the script's nor on the way to its next state.
    struct Detour {
        std::vector<std::string> departures;
        /// Only with no GPU, for a graph that could run and was never recorded.
        std::optional<OffScriptEstimate> estimate;
    };

    LessonPlayer(Session& session, Runner& runner, QObject* parent = nullptr);

    /// Replaces the session's document, and launches nothing. Opening anything else closes the lesson.
    void start(Lesson lesson);
    void close();

    Phase phase() const { return m_phase; }
    /// These five are for an open lesson.
    const Lesson& lesson() const { return m_lesson; }
    const LessonStep& step() const { return m_lesson.steps[m_step]; }
    std::size_t stepIndex() const { return m_step; }
    std::size_t tasksDone() const { return m_task; }
    std::optional<std::size_t> prediction() const { return m_visits[m_step].prediction; }
    /// Null unless the phase is Working.
    const LessonTask* task() const { return m_phase == Phase::Working ? &step().tasks[m_task] : nullptr; }
    std::size_t predictionsMade() const;
    std::size_t predictionsRight() const;
    const LessonEvidence& evidence() const { return m_outcome.evidence; }
    bool evidenceIsLive() const { return m_outcome.isLive; }
    /// Why the last action had no recording to play. Empty if it had one.
    const std::string& trouble() const { return m_outcome.trouble; }
    const std::optional<Detour>& detour() const { return m_detour; }
    /// Whether actions play recordings, for want of a GPU.
    bool replays() const;
    /// The GPU that the lesson measures on, or was recorded on. Empty if there is neither.
    std::string device() const;

    void predict(std::size_t choice);
    /// Makes the task's edit as one undo step, or takes its action.
    void doTask();
    /// As one undo step.
    void returnToScript();
    bool canGoBack() const { return m_phase != Phase::Closed && (m_step > 0 || m_phase > Phase::Explained); }
    bool canGoOn() const;
    /// A step that was finished comes back with its result, its graph and its run. Any other starts again.
    void back();
    void next();

signals:
    void changed();

private:
    /// What the actions so far have come to.
    struct Outcome {
        LessonEvidence evidence;
        bool isLive = false;
        /// Whether the evidence's baseline is on show.
        bool compares = false;
        std::string trouble;

        RunPointer shownBaseline() const { return compares ? evidence.baseline : nullptr; }
    };
    struct Visit {
        std::optional<std::size_t> prediction;
        /// Once the learner has left the step finished.
        std::optional<Outcome> outcome;
    };

    const Document& scriptDocument() const;
    std::span<const LessonTask> editsAhead() const;
    void adopt(const Document& script, const QString& label);
    void turnTo(std::size_t index);
    void showOutcome();
    void showAnswers();
    void beginTask();
    void finishTask();
    void check();
    bool checkTask();
    bool checkEdits();
    bool checkAction();
    bool followRelease();
    void replay();
    void takeAction(LessonAction action);
    void noteRun(const RunPointer& run);
    void followGraph();

    Session& m_session;
    Runner& m_runner;
    QTimer m_checkSoon;
    Lesson m_lesson;
    LessonRecordings m_recordings;
    Phase m_phase = Phase::Closed;
    std::size_t m_step = 0;
    std::size_t m_task = 0;
    /// One for each step.
    std::vector<Visit> m_visits;
    Outcome m_outcome;
    std::optional<Detour> m_detour;
    /// The GPU's latest run, until a task claims it.
    RunPointer m_unclaimed;
    /// The workbench's generation and its number of steps when the task began.
    std::pair<std::uint64_t, std::size_t> m_benchMark;
    bool m_replayed = true;
};

} // namespace heddle::ui
