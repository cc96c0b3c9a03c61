#include "ui/model/TraceState.h"

#include "engine/analysis/CompareRuns.h"
#include "engine/predict/SameLaunch.h"
#include "engine/trace/Trace.h"

namespace heddle::ui {
namespace {

/// Records of another process may arrive late and move positions, so a launch is found again by its time.
std::optional<std::size_t> sameLaunch(const Trace& before, std::size_t launch, const Trace& after) {
    const auto calledAt = [](const Trace& trace, const ObservedLaunch& one) {
        return trace.origin + timeOf(trace, one);
    };
    const Nanoseconds time = calledAt(before, before.launches[launch]);
    const auto found =
        std::ranges::find(after.launches, time, [&](const ObservedLaunch& one) { return calledAt(after, one); });
    return found != after.launches.end() ? std::optional<std::size_t>(found - after.launches.begin()) : std::nullopt;
}

} // namespace

void TraceState::load(OpenedFile& file) {
    m_analysing.cancel();
    m_trace = file.trace ? file.trace : share({});
    m_journal = m_trace->journalEntries;
    m_tensors.reset();
    m_shown = std::move(file.shown);
    m_baseline = std::move(file.baseline);
    m_topologyAtRun = m_document.sharedTopology();
    m_runIsLive = m_runIsStale = false;
    m_moment.reset();
    setLaunch(std::nullopt);
    refreshStaleness();
}

void TraceState::grow(OpenedFile& file, bool keepsGraph) {
    const TracePointer before = std::exchange(m_trace, file.trace);
    m_topologyAtRun = m_document.sharedTopology();
    if (baseline() && baseline() == run() && keepsGraph && file.shown.run) {
        m_baseline = file.shown;
    }
    m_shown = std::move(file.shown);
    pairWithBaseline();
    m_analysing.cancel();
    if (!run()) {
        startAnalysis();
    }
    setLaunch(keepsGraph && m_launch ? sameLaunch(*before, *m_launch, *m_trace) : std::nullopt);
    if (m_moment) {
        *m_moment += before->origin - m_trace->origin;
    }
}

void TraceState::follow(bool turned) {
    if (turned) {
        m_topologyAtRun = m_document.sharedTopology();
    }
    if (turned && m_document.isReadOnly()) {
        m_shown = {};
        pairWithBaseline();
        setLaunch(std::nullopt);
        startAnalysis();
    }
    refreshStaleness();
}

void TraceState::startAnalysis() {
    m_analysing.start([trace = m_trace, index = m_document.graphIndex()] { return analyseGraph(trace, index); },
                      [this](AnalysedRun analysed) {
                          const bool isPinned =
                              baseline() && baseline()->trace == m_trace.get() && baseline()->graph == graph();
                          m_shown = isPinned ? m_baseline : std::move(analysed);
                          setLaunch(m_launch);
                          emit launchChanged();
                          emit runChanged();
                      });
}

void TraceState::showRun(RunPointer run, bool live) {
    m_shown = AnalysedRun{std::move(run)};
    m_runIsLive = live;
    m_topologyAtRun = m_document.sharedTopology();
    m_runIsStale = false;
    m_trace = m_shown.run ? traceOf(m_shown.run) : share({});
    const bool keepsLaunch =
        m_launch && m_launch < m_trace->launches.size() && m_trace->launches[*m_launch].graph == graph();
    setLaunch(keepsLaunch ? m_launch : std::nullopt);
    refreshStaleness();
    emit runChanged();
    emit launchChanged();
}

void TraceState::setBaseline(RunPointer run) {
    setAnalysedBaseline(run == m_shown.run ? m_shown : AnalysedRun{std::move(run)});
}

void TraceState::setAnalysedBaseline(AnalysedRun run) {
    m_baseline = std::move(run);
    pairWithBaseline();
    emit runChanged();
}

void TraceState::pairWithBaseline() {
    if (baseline() && m_document.isReadOnly()) {
        m_baselinePairs = pairNodes(baseline()->topology, m_document.topology(),
                                    rulesForPairing(*baseline()->trace, baseline()->graph, *m_trace,
                                                    {static_cast<std::uint32_t>(m_document.graphIndex())}));
    }
}

void TraceState::refreshStaleness() {
    m_comparing.cancel();
    if (!run() || m_document.isReadOnly()) {
        m_runIsStale = false;
        return;
    }
    const auto differs = [run = run(), document = m_document.get(), topology = m_document.sharedTopology()] {
        // The run's own topology also has the nodes that its calls were captured as.
        const Topology ran(run->document.graphs.front());
        return !launchTheSame({run->document, ran}, {document, *topology});
    };
    constexpr NodeIndex maxToPlanAtOnce = 500;
    if (m_document.topology().size() <= maxToPlanAtOnce) {
        m_runIsStale = differs();
        return;
    }
    m_comparing.start(differs, [this](bool stale) {
        if (std::exchange(m_runIsStale, stale) != stale) {
            emit runChanged();
        }
    });
}

Ref<ObservedGraph> TraceState::graph() const {
    const Ref<ObservedGraph> shown{static_cast<std::uint32_t>(m_document.graphIndex())};
    return run() ? run()->graph : shown.index < m_trace->graphs.size() ? shown : Ref<ObservedGraph>{};
}

const GraphTensors* TraceState::tensors() const {
    if (!graph() || observationsOf(*m_trace).tensors.empty()) {
        return nullptr;
    }
    if (!m_tensors || m_tensors->trace != m_trace || m_tensors->graph != graph()) {
        m_tensors = std::make_unique<const KeptTensors>(m_trace, graph());
    }
    return &m_tensors->tensors;
}

void TraceState::selectLaunch(std::optional<std::size_t> launch) {
    if (launch == m_launch || (launch && (*launch >= m_trace->launches.size() || !m_trace->launches[*launch].graph))) {
        return;
    }
    if (const auto its = launch ? m_trace->launches[*launch].graph : graph(); its != graph()) {
        m_document.isReadOnly() ? m_document.showGraph(its.index) : showRun(runOf(m_trace, its), m_runIsLive);
    }
    setLaunch(launch);
    emit launchChanged();
}

void TraceState::setLaunch(std::optional<std::size_t> launch) {
    m_launch = launch;
    m_shownLaunch.reset();
    if (run() && (launch || analysis()->medianLaunch)) {
        const std::size_t shown = launch ? *launch : run()->launches[*analysis()->medianLaunch].index;
        m_shownLaunch = tracedLaunchOf(*m_trace, m_trace->launches[shown]);
    }
}

void TraceState::showMoment(std::optional<Nanoseconds> moment) {
    m_moment = moment;
    emit momentChanged();
}

std::optional<NodeIndex> TraceState::indexInRun(const Run& run, NodeId node) const {
    const Topology& topology = m_document.topology();
    if (m_document.isReadOnly()) {
        const auto index = topology.indexOf(node);
        if (!index || &run == m_shown.run.get()) {
            return index;
        }
        return &run == baseline().get() ? m_baselinePairs.previous[*index] : std::nullopt;
    }
    const Node* now = topology.find(node);
    if (now == nullptr) {
        return std::nullopt;
    }
    if (const auto index = run.topology.indexOf(now->name)) {
        return index;
    }
    const Node* then = m_topologyAtRun->find(node);
    const bool renamed = then != nullptr && then->kind() == now->kind() && !topology.indexOf(then->name);
    return renamed ? run.topology.indexOf(then->name) : std::nullopt;
}

NodeId TraceState::nodeOfRun(const Run& run, NodeIndex index) const {
    const Topology& topology = m_document.topology();
    if (m_document.isReadOnly()) {
        if (&run == m_shown.run.get()) {
            return topology.node(index).id;
        }
        const auto partner = &run == baseline().get() ? m_baselinePairs.next[index] : std::nullopt;
        return partner ? topology.node(*partner).id : NodeId{};
    }
    const NodeName& name = run.topology.node(index).name;
    if (const auto now = topology.indexOf(name)) {
        return topology.node(*now).id;
    }
    const auto then = m_topologyAtRun->indexOf(name);
    const NodeId id = then ? m_topologyAtRun->node(*then).id : NodeId{};
    return indexInRun(run, id) == index ? id : NodeId{};
}

} // namespace heddle::ui
