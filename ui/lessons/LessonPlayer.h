#pragma once

#include "engine/lessons/Figures.h"
#include "engine/lessons/Lesson.h"
#include "engine/lessons/OffScript.h"
#include "ui/model/Runner.h"

namespace heddle::ui {

/// Takes a session through a lesson: it checks each edit against the script, and waits for each action. With no GPU
/// it plays the action's recording instead, and shows a run only while the graph is the one that was run.
class LessonPlayer : public QObject {
    Q_OBJECT

public:
    enum class Phase : std::uint8_t { Closed, Predicting, Working, Explained, Finished };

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
    /// These four are for an open lesson.
    const Lesson& lesson() const { return m_lesson; }
    const LessonStep& step() const { return m_lesson.steps[m_step]; }
    std::size_t stepIndex() const { return m_step; }
    std::size_t tasksDone() const { return m_task; }
    /// Null unless the phase is Working.
    const LessonTask* task() const { return m_phase == Phase::Working ? &step().tasks[m_task] : nullptr; }
    std::optional<std::size_t> prediction() const { return m_prediction; }
    std::size_t predictionsMade() const { return m_predictionsMade; }
    std::size_t predictionsRight() const { return m_predictionsRight; }
    const LessonEvidence& evidence() const { return m_evidence; }
    bool evidenceIsLive() const { return m_evidenceIsLive; }
    const std::optional<Detour>& detour() const { return m_detour; }
    /// Whether actions play recordings, for want of a GPU.
    bool replays() const;
    /// The GPU that the lesson measures on, or was recorded on. Empty if there is neither.
    std::string device() const;
    /// Why the last action had no recording to play. Empty if it had one.
    const std::string& trouble() const { return m_trouble; }

    void predict(std::size_t choice);
    /// Makes the task's edit as one undo step, or takes its action.
    void doTask();
    /// As one undo step.
    void returnToScript();
    void next();

signals:
    void changed();

private:
    struct Played {
        RunPointer run;
        RunPointer baseline;
    };

    const Document& scriptDocument() const;
    void adopt(const Document& script, const QString& label);
    void beginStep();
    void beginTask();
    void finishTask();
    void check();
    bool checkEdits();
    bool checkAction();
    bool followRelease();
    void replay();
    void takeAction(LessonAction action);
    void noteRun(const RunPointer& run);
    std::optional<Detour> findDetour() const;
    void showRecordingOfGraph();

    Session& m_session;
    Runner& m_runner;
    QTimer m_checkSoon;
    Lesson m_lesson;
    /// By LessonTask::recording: the recording, or why there is none.
    std::map<std::filesystem::path, std::variant<TracePointer, std::string>> m_recordings;
    std::vector<RunPointer> m_recordedRuns;
    std::vector<Played> m_played;
    Phase m_phase = Phase::Closed;
    std::size_t m_step = 0;
    std::size_t m_task = 0;
    std::optional<std::size_t> m_prediction;
    std::size_t m_predictionsMade = 0;
    std::size_t m_predictionsRight = 0;
    LessonEvidence m_evidence;
    bool m_evidenceIsLive = false;
    std::optional<Detour> m_detour;
    std::string m_trouble;
    /// The GPU's latest run, until a task claims it.
    RunPointer m_unclaimed;
    /// The workbench's generation and its number of steps when the task began.
    std::pair<std::uint64_t, std::size_t> m_benchMark;
    bool m_replayed = true;
};

} // namespace heddle::ui
