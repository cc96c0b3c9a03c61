#pragma once

#include "engine/formats/hrec/RunCollector.h"
#include "ui/model/ExecutableList.h"
#include "ui/model/GpuTarget.h"
#include "ui/model/Session.h"

#include <deque>

namespace heddle::ui {

class SnapshotQuestions;
class Workbench;

/// The queue of runs and steps for the GPU. While a run is in flight only the newest run waits, but steps are all
/// taken, in order. Finished runs go to the session's trace.
class Runner : public QObject {
    Q_OBJECT

public:
    Runner(Session& session, Compiler& compiler, QObject* parent = nullptr);

    /// Runs and compiles there from now on. It ends the GPU process, turns Live off and probes; the executables stay.
    void setMachine(const Machine& machine);
    const GpuTarget& gpu() const { return m_gpu; }
    ExecutableList& executables() const { return *m_executables; }

    /// Asks which GPU there is, without launching anything.
    void probe();
    bool isProbing() const { return m_inFlight && std::holds_alternative<ProbeJob>(*m_inFlight); }
    /// Runs the current executable, making one if there is none. One that follows the editor first takes the
    /// graph on show.
    void run();
    /// Captures a stream program for real into the current executable and runs it, or runs it on plain streams.
    void runStreams(std::size_t program, LaunchMode mode);
    /// Asks about a snapshot. `answered` follows.
    void debug(DebugRequest request) { enqueue(std::move(request)); }
    SnapshotQuestions& questions() const { return *m_questions; }
    /// Ends the GPU process at once. The next run starts a fresh one.
    void stop();
    /// Whether a run is in flight or waits for the compiler.
    bool isRunning() const;

    /// Brings the current executable to the graph on show, and launches nothing. Run does this while a launch is held,
    /// and so does every edit then. With no GPU, this and `take` are predicted.
    void apply();
    /// A Launch or a Clone that names no executable means the current one, brought up to date first.
    void take(step::Any step);
    /// Whether every run and step has been answered.
    bool isIdle() const { return !m_inFlight && m_waiting.empty(); }
    /// What came of them.
    Workbench& workbench() const { return *m_workbench; }

    /// Live runs after every edit that matters to the GPU. Opening a file, Stop and a fault turn it off.
    bool isLive() const { return m_live; }
    void setLive(bool live);
    std::uint32_t launches() const { return m_launches; }
    void setLaunches(std::uint32_t launches) { m_launches = launches; }

signals:
    /// `isRunning`, `isLive` or anything in `gpu` changed.
    void stateChanged();
    /// The session already shows the run. Its `update` says which update method it took and why.
    void finished(const heddle::RunPointer& run);
    /// Each event of a question to a snapshot, up to its Done or Failed.
    void answered(const heddle::Event& event);
    void failed(const heddle::Failed& failure);
    /// The one graph of `document` is what the driver made of the stream program.
    void captured(std::size_t program, const heddle::Document& document);

private:
    struct StreamsJob {
        std::size_t program = 0;
        LaunchMode mode = LaunchMode::Graph;
    };
    struct GraphJob {};
    struct ProbeJob {};
    struct ApplyJob {
        bool onlyIfBehind = false;
    };
    using Job = std::variant<GraphJob, StreamsJob, ProbeJob, ApplyJob, StepRequest, DestroyRequest, DebugRequest>;

    static bool isRun(const Job& job);

    void enqueue(Job job);
    void dispatch();
    bool hasConsent(const Job& job);
    void start(Job job);
    void refuse(const Job& job, const Failed& failure);
    Request requestFor(const Job& job);
    bool awaitsCompiler() const;
    void followEdit();
    void receive(const Event& event);
    void finish();
    void fail(const Failed& failure);
    void forget();

    Session& m_session;
    Compiler& m_compiler;
    GpuTarget m_gpu;
    ExecutableList* m_executables;
    RunCollector m_collector;
    RunPointer m_result;
    Workbench* m_workbench;
    SnapshotQuestions* m_questions;
    std::deque<Job> m_waiting;
    std::optional<Job> m_inFlight;
    bool m_live = false;
    /// The request in flight belongs to a file that is no longer open, or to another machine.
    bool m_discard = false;
    std::uint32_t m_launches = defaultLaunches;
};

} // namespace heddle::ui
