#include "ui/model/Runner.h"

#include "engine/base/Error.h"
#include "engine/formats/heddle/DocumentFile.h"
#include "ui/model/SnapshotQuestions.h"
#include "ui/model/Workbench.h"

namespace heddle::ui {

namespace {

/// A recording cannot follow an edit, so a prediction takes over the launch that it holds.
void holdInPrediction(Workbench& workbench, Executable executable, const Document& held) try {
    takeGraph(executable, held, held.graphs.front());
    workbench.predict(ApplyRequest{runRequestFor(executable, 0)});
    workbench.predict(StepRequest{step::Launch{executable.id, true}});
} catch (const Error& error) {
    workbench.setRefusal(QString::fromUtf8(error.what()));
}

} // namespace

Runner::Runner(Session& session, Compiler& compiler, QObject* parent)
    : QObject(parent),
      m_session(session),
      m_compiler(compiler),
      m_gpu(compiler),
      m_executables(new ExecutableList(session.document, this)),
      m_workbench(new Workbench(session, this)),
      m_questions(new SnapshotQuestions(session, *this)) {
    connect(&m_gpu.process(), &GpuProcess::received, this, &Runner::receive);
    connect(&m_gpu.process(), &GpuProcess::ended, this, [this] {
        // Their ids would mean other things to the next process.
        std::erase_if(m_waiting, [](const Job& job) {
            return std::holds_alternative<StepRequest>(job) || std::holds_alternative<DestroyRequest>(job);
        });
        m_workbench->noteProcessEnded();
        if (m_gpu.hostTrouble() == HostTrouble::Dropped) {
            m_live = false;
            emit stateChanged();
        }
    });
    connect(m_executables, &ExecutableList::currentEdited, this, [this] {
        if (m_live) {
            run();
        }
    });
    connect(m_executables, &ExecutableList::removed, this, [this](ExecutableId id) {
        if (m_workbench->isUnderWay() || !isIdle()) {
            enqueue(DestroyRequest{id});
        }
    });
    connect(&compiler, &Compiler::stateChanged, this, &Runner::dispatch);
    connect(&session.document, &DocumentState::edited, this, &Runner::followEdit);
    connect(&session.document, &DocumentState::opened, this, &Runner::forget);
}

void Runner::setMachine(const Machine& machine) {
    m_live = false;
    m_waiting.clear();
    m_executables->forgetSent();
    m_discard = m_inFlight.has_value();
    m_gpu.setMachine(machine);
    m_workbench->startAfresh();
    enqueue(ProbeJob{});
}

bool Runner::isRun(const Job& job) {
    return std::holds_alternative<GraphJob>(job) || std::holds_alternative<StreamsJob>(job);
}

bool Runner::isRunning() const {
    // A step that waits for a kernel may wait for ever, so Stop must be on offer.
    const auto* taken = m_inFlight ? std::get_if<StepRequest>(&*m_inFlight) : nullptr;
    const bool awaitsKernels = taken != nullptr && (std::holds_alternative<step::Launch>(taken->step) ||
                                                    std::holds_alternative<step::LetGo>(taken->step));
    return awaitsKernels || (m_inFlight && std::holds_alternative<DebugRequest>(*m_inFlight)) ||
           (m_inFlight && isRun(*m_inFlight)) || std::ranges::any_of(m_waiting, isRun);
}

void Runner::probe() {
    if (isIdle()) {
        enqueue(ProbeJob{});
    }
}

void Runner::run() {
    enqueue(GraphJob{});
}

void Runner::runStreams(std::size_t program, LaunchMode mode) {
    enqueue(StreamsJob{program, mode});
}

void Runner::stop() {
    m_waiting.clear();
    m_live = false;
    m_gpu.process().stop("Stopped. The GPU process was ended, and the next Run starts a fresh one.");
    emit stateChanged();
}

void Runner::setLive(bool live) {
    if (std::exchange(m_live, live) != live) {
        emit stateChanged();
        if (live) {
            run();
        }
    }
}

void Runner::enqueue(Job job) {
    const auto isAlike = [&](const Job& last) {
        return isRun(job) ? isRun(last) : std::holds_alternative<ApplyJob>(job) && last.index() == job.index();
    };
    if (!m_waiting.empty() && isAlike(m_waiting.back())) {
        m_waiting.pop_back();
    }
    m_waiting.push_back(std::move(job));
    dispatch();
    emit stateChanged();
}

bool Runner::awaitsCompiler() const {
    return (isRun(m_waiting.front()) || std::holds_alternative<ApplyJob>(m_waiting.front())) &&
           m_session.document.needsCompiling() && m_compiler.unavailableReason().isEmpty();
}

void Runner::dispatch() {
    while (!m_inFlight && !m_waiting.empty() && !awaitsCompiler()) {
        if (m_gpu.unavailableReason().isEmpty() && m_workbench->takeUnsentSwitch()) {
            m_waiting.emplace_front(StepRequest{step::SetAutoRelease{false}});
        }
        const Job job = m_waiting.front();
        m_waiting.pop_front();
        start(job);
    }
}

bool Runner::hasConsent(const Job& job) {
    const bool applies = std::holds_alternative<ApplyJob>(job) && m_gpu.unavailableReason().isEmpty();
    const Executable* current = m_executables->current();
    const Graph& graph = current != nullptr && !current->followsEditor ? current->graph() : m_session.document.graph();
    const auto proceed = [this, job, wasLive = m_live] {
        m_live = m_live || wasLive;
        enqueue(job);
    };
    if ((!applies && !std::holds_alternative<GraphJob>(job)) || m_session.document.mayRun(graph, proceed)) {
        return true;
    }
    m_live = false;
    if (applies) {
        refuse(job, {FailureKind::Refused, "The document's host code has not been allowed to run."});
    }
    emit stateChanged();
    return false;
}

void Runner::start(Job job) {
    if (!hasConsent(job)) {
        return;
    }
    if (std::holds_alternative<GraphJob>(job) && m_workbench->holdsLaunch()) {
        job = ApplyJob{};
        if (!m_live) {
            emit m_session.messages.problem(
                tr("A launch is held, so the graph was updated but not run. Let it go in the "
                   "Lifetimes panel."));
        }
    }
    const auto* applying = std::get_if<ApplyJob>(&job);
    if (applying != nullptr && applying->onlyIfBehind && m_executables->isSent() &&
        m_workbench->hasExecutable(m_executables->currentId()) && !m_executables->isBehindEditor()) {
        return;
    }
    m_inFlight = job;
    try {
        const Request request = requestFor(job);
        if (m_gpu.unavailableReason().isEmpty() || isRun(job) || std::holds_alternative<ProbeJob>(job) ||
            std::holds_alternative<DebugRequest>(job)) {
            m_gpu.process().send(request);
            return;
        }
        m_workbench->predict(request);
        m_inFlight.reset();
    } catch (const Error& error) {
        const auto* refusal = dynamic_cast<const NotRunnable*>(&error);
        m_inFlight.reset();
        emit stateChanged();
        refuse(job, {FailureKind::Refused, error.what(), refusal ? refusal->nodes : std::vector<NodeName>{}});
    }
}

void Runner::refuse(const Job& job, const Failed& failure) {
    if (isRun(job) || std::holds_alternative<ApplyJob>(job)) {
        m_executables->forgetSent();
    }
    const auto* applying = std::get_if<ApplyJob>(&job);
    if (applying != nullptr && applying->onlyIfBehind && !m_waiting.empty() &&
        std::holds_alternative<StepRequest>(m_waiting.front())) {
        m_waiting.pop_front();
    }
    if (!isRun(job)) {
        m_workbench->setRefusal(QString::fromStdString(failure.message));
    }
    if (isRun(job) || failure.kind == FailureKind::Fault) {
        emit failed(failure);
    }
}

Request Runner::requestFor(const Job& job) {
    if (const auto* step = std::get_if<StepRequest>(&job)) {
        return *step;
    }
    if (const auto* destroy = std::get_if<DestroyRequest>(&job)) {
        return *destroy;
    }
    if (const auto* question = std::get_if<DebugRequest>(&job)) {
        return *question;
    }
    if (std::holds_alternative<ProbeJob>(job)) {
        return DeviceRequest{};
    }
    if (const auto* streams = std::get_if<StreamsJob>(&job)) {
        return m_executables->streamsRequest(streams->program, streams->mode, m_launches);
    }
    RunRequest request = m_executables->runRequest(m_launches);
    return isRun(job) ? Request(std::move(request)) : Request(ApplyRequest{std::move(request)});
}

void Runner::receive(const Event& event) {
    if (const auto* journalBatch = std::get_if<JournalBatch>(&event)) {
        m_workbench->receive(journalBatch->journalEntries);
        return;
    }
    if (const auto* contents = std::get_if<BufferContents>(&event);
        contents != nullptr && m_inFlight && std::holds_alternative<StepRequest>(*m_inFlight)) {
        emit m_workbench->allocationRead(*contents);
        return;
    }
    const auto* failure = std::get_if<Failed>(&event);
    if (const auto* device = std::get_if<DeviceInfo>(&event)) {
        m_gpu.noteDevice(*device);
        if (m_workbench->origin() == Workbench::Origin::Predicted) {
            m_workbench->startAfresh();
        }
    }
    if (m_inFlight && std::holds_alternative<DebugRequest>(*m_inFlight) && !m_discard) {
        emit answered(event);
    }
    if (RunPointer run = m_collector.add(event)) {
        m_result = std::move(run);
    }
    if (const auto* capture = std::get_if<Captured>(&event); capture != nullptr && !m_discard) {
        Document document = readDocument(capture->document, "the captured graph");
        document.linked = m_session.document.get().linked;
        m_executables->noteCaptured(document);
        emit captured(std::get<StreamsJob>(*m_inFlight).program, document);
    }
    if (failure != nullptr) {
        fail(*failure);
    } else if (std::holds_alternative<Done>(event)) {
        finish();
    }
}

void Runner::finish() {
    m_inFlight.reset();
    const RunPointer result = std::exchange(m_result, nullptr);
    if (!std::exchange(m_discard, false) && result) {
        m_session.trace.showRun(result, true);
        if (result->replay && !result->replay->isEdited && !m_session.trace.baseline()) {
            m_session.trace.setBaseline(result);
        }
        emit finished(result);
    }
    dispatch();
    emit stateChanged();
}

void Runner::fail(const Failed& failure) {
    const std::optional<Job> job = std::exchange(m_inFlight, std::nullopt);
    const bool discarded = std::exchange(m_discard, false);
    const bool wanted =
        !discarded && job && !std::holds_alternative<ProbeJob>(*job) && !std::holds_alternative<DebugRequest>(*job);
    m_result.reset();
    if (failure.kind == FailureKind::Unavailable && !discarded) {
        m_gpu.noteUnavailable(QString::fromStdString(failure.message));
    }
    if (wanted && !isRun(*job) && failure.kind == FailureKind::Unavailable) {
        m_waiting.push_front(*job);
    } else if (wanted) {
        m_live = m_live && failure.kind == FailureKind::Refused;
        if (!isRun(*job) && failure.kind != FailureKind::Refused) {
            m_waiting.clear();
        }
        refuse(*job, failure);
    }
    dispatch();
    emit stateChanged();
}

void Runner::forget() {
    m_live = false;
    std::erase_if(m_waiting, [](const Job& job) { return !std::holds_alternative<ProbeJob>(job); });
    if ((m_inFlight && !isProbing()) || m_workbench->hasLeftovers()) {
        m_discard = m_inFlight.has_value();
        m_gpu.process().stop({});
    }
    m_workbench->startAfresh();
    m_executables->clear();
    emit stateChanged();
}

void Runner::apply() {
    m_workbench->setRefusal({});
    enqueue(ApplyJob{});
}

void Runner::take(step::Any step) {
    m_workbench->setRefusal({});
    const auto aimAtCurrent = [this](auto* aimed) {
        if (aimed != nullptr && !aimed->executable) {
            aimed->executable = m_executables->ensureCurrent().id;
            m_waiting.emplace_back(ApplyJob{.onlyIfBehind = true});
        }
    };
    aimAtCurrent(std::get_if<step::Launch>(&step));
    aimAtCurrent(std::get_if<step::Clone>(&step));
    if (const auto* sweeping = std::get_if<step::SetAutoRelease>(&step)) {
        const bool isSent = m_workbench->isUnderWay() || !isIdle();
        m_workbench->setAutoRelease(sweeping->on, isSent);
        if (!isSent) {
            return;
        }
    }
    enqueue(StepRequest{step});
}

void Runner::followEdit() {
    if (const Document* held = m_workbench->heldInRecording();
        held != nullptr && !m_gpu.unavailableReason().isEmpty() && m_workbench->predatesEdits()) {
        holdInPrediction(*m_workbench, m_executables->ensureCurrent(), *held);
        apply();
        return;
    }
    const bool isWatched = m_workbench->holdsLaunch() || m_workbench->origin() == Workbench::Origin::Predicted;
    if (m_live && m_executables->isBehindEditor()) {
        run();
    } else if (isWatched && m_workbench->hasExecutable(m_executables->currentId()) && m_executables->isBehindEditor()) {
        apply();
    }
}

} // namespace heddle::ui
