#include "ui/session/Runner.h"

#include "engine/base/Error.h"
#include "engine/capture/Capture.h"
#include "engine/document/DocumentFile.h"

namespace heddle::ui {
namespace {

class NotRunnable : public Error {
public:
    NotRunnable(const std::string& message, std::vector<NodeName> names) : Error(message), nodes(std::move(names)) {}

    std::vector<NodeName> nodes;
};

bool hasWorkingCode(const Document& document) {
    const SourceFacts* facts = document.currentFacts();
    return facts == nullptr || facts->compiled();
}

} // namespace

Runner::Runner(Session& session, Compiler& compiler, QObject* parent)
    : QObject(parent), m_session(session), m_compiler(compiler) {
    connect(&m_process, &GpuProcess::received, this, &Runner::receive);
    connect(&compiler, &Compiler::stateChanged, this, &Runner::dispatch);
    connect(&session, &Session::edited, this, &Runner::followEdit);
    connect(&session, &Session::opened, this, &Runner::forget);
}

bool Runner::isRunning() const {
    const auto launches = [](const std::optional<Job>& job) { return job && !std::holds_alternative<ProbeJob>(*job); };
    return launches(m_inFlight) || launches(m_waiting);
}

void Runner::probe() {
    if (!m_inFlight && !m_waiting) {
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
    m_waiting.reset();
    m_live = false;
    m_process.stop(tr("Stopped. The GPU process was ended, and the next Run starts a fresh one."));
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

void Runner::followEdit() {
    const auto executable = std::ranges::find(m_executables, m_current, &Executable::id);
    if (!m_live || (executable != m_executables.end() && !executable->followsEditor)) {
        return;
    }
    const Document& document = m_session.document();
    if (!m_sent || !sameBuffers(*m_sent, document) ||
        planUpdate({*m_sent, Topology(m_sent->definitions.front())}, {document, m_session.topology()}).route !=
            Route::None) {
        run();
    }
}

void Runner::enqueue(Job job) {
    m_waiting = job;
    dispatch();
    emit stateChanged();
}

bool Runner::awaitsCompiler() const {
    const Document& document = m_session.document();
    return !std::holds_alternative<ProbeJob>(*m_waiting) && document.hasCode() && document.currentFacts() == nullptr &&
           m_compiler.unavailableReason().isEmpty();
}

void Runner::dispatch() {
    if (m_process.isBusy() || !m_waiting || awaitsCompiler()) {
        return;
    }
    if (!m_retired.empty()) {
        m_process.send(DestroyRequest{m_retired.back()});
        m_retired.pop_back();
        return;
    }
    const Job job = *std::exchange(m_waiting, std::nullopt);
    m_sent.reset();
    try {
        m_process.send(std::visit([this](const auto& kind) { return requestFor(kind); }, job));
        m_inFlight = job;
    } catch (const NotRunnable& refusal) {
        emit stateChanged();
        emit failed({FailureKind::Refused, refusal.what(), refusal.nodes});
    }
}

void Runner::requireRunnable(const Document& document, const Graph& graph) {
    const Topology topology(graph);
    for (const Finding& finding : check(document, topology)) {
        if (preventsRun(finding)) {
            std::vector<NodeName> names;
            names.reserve(finding.nodes.size());
            for (const NodeId id : finding.nodes) {
                names.push_back(topology.find(id)->name);
            }
            throw NotRunnable("Not run. " + finding.message, std::move(names));
        }
    }
}

Request Runner::requestFor(const ProbeJob& /*job*/) {
    return DeviceRequest{};
}

Request Runner::requestFor(const GraphJob& /*job*/) {
    Executable executable = currentExecutable();
    // While the code is broken, an executable that has working code keeps it. The session marks such a run as stale.
    if (executable.followsEditor && (hasWorkingCode(m_session.document()) || !hasWorkingCode(executable.version))) {
        takeDefinition(executable, m_session.document(), m_session.graph());
    }
    requireRunnable(executable.version, executable.definition());
    if (!executable.overrides.empty()) {
        requireRunnable(executable.version, effectiveGraph(executable));
    }
    RunRequest request = runRequestFor(executable, m_launches);
    request.wholeBuffers = m_wholeBuffers;
    m_sent = executable.version;
    currentExecutable() = std::move(executable);
    emit executablesChanged();
    return request;
}

Request Runner::requestFor(const StreamsJob& job) {
    const Document& whole = m_session.document();
    if (job.program >= whole.streamPrograms.size()) {
        throw NotRunnable("The stream program is no longer in the document.", {});
    }
    const CapturePrediction prediction = predictCapture(whole.streamPrograms[job.program]);
    if (!prediction.problems.empty()) {
        throw NotRunnable("Not run. " + prediction.problems.front().message, {});
    }
    Document document = withOnly(whole, {});
    requireRunnable(document, prediction.graph);
    document.streamPrograms = {whole.streamPrograms[job.program]};
    return StreamsRequest{currentExecutable().id, writeDocument(document), job.mode, m_launches,
                          document.linked.files,  m_wholeBuffers};
}

void Runner::receive(const Event& event) {
    const auto* failure = std::get_if<Failed>(&event);
    if (const auto* device = std::get_if<DeviceInfo>(&event)) {
        m_device = *device;
        m_unavailable.clear();
    }
    if (RunPointer run = m_collector.add(event)) {
        m_result = std::move(run);
    }
    if (const auto* capture = std::get_if<Captured>(&event); capture != nullptr && !m_discard) {
        Document document = readDocument(capture->document, "the captured graph");
        document.linked = m_session.document().linked;
        if (!currentExecutable().followsEditor) {
            takeDefinition(currentExecutable(), document, document.definitions.front());
            emit executablesChanged();
        }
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
        m_session.showRun(result, true);
        emit finished(result);
    }
    dispatch();
    emit stateChanged();
}

void Runner::fail(const Failed& failure) {
    const std::optional<Job> job = std::exchange(m_inFlight, std::nullopt);
    const bool wanted = !std::exchange(m_discard, false) && job && !std::holds_alternative<ProbeJob>(*job);
    m_result.reset();
    m_sent.reset();
    if (failure.kind == FailureKind::Unavailable) {
        m_unavailable = QString::fromStdString(failure.message);
    }
    if (wanted) {
        m_live = m_live && failure.kind == FailureKind::Refused;
        emit failed(failure);
    }
    dispatch();
    emit stateChanged();
}

void Runner::forget() {
    m_live = false;
    m_waiting.reset();
    m_sent.reset();
    m_wholeBuffers.clear();
    if (isRunning()) {
        m_discard = true;
        m_process.stop({});
    }
    for (const Executable& executable : std::exchange(m_executables, {})) {
        m_retired.push_back(executable.id);
    }
    m_current = {};
    emit executablesChanged();
    emit stateChanged();
}

} // namespace heddle::ui
