#include "ui/canvas/Marks.h"

#include "engine/analysis/CompareRuns.h"
#include "engine/rules/Unknown.h"
#include "engine/trace/Trace.h"
#include "ui/canvas/Captured.h"
#include "ui/canvas/Originals.h"
#include "ui/canvas/Saving.h"
#include "ui/canvas/Wording.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Theme.h"

namespace heddle::ui {
namespace {

QStringList findingLines(const Session& session, const std::function<bool(const Finding&)>& concerns) {
    constexpr qsizetype maxLines = 5;
    QStringList lines;
    for (const Finding& finding : session.findings.get()) {
        if (lines.size() < maxLines && concerns(finding)) {
            lines << qt(spell(finding.severity)) + ": " + qt(finding.message);
        }
    }
    return lines;
}

} // namespace

Marks::Marks(Session& session, Runner& runner) : m_session(session), m_runner(runner) {
    connect(&session.findings, &FindingsState::changed, this, &Marks::gatherFindings);
    connect(&session.trace, &TraceState::runChanged, this, &Marks::compareRuns);
    connect(&runner.executables(), &ExecutableList::changed, this, &Marks::changed);
    connect(&session.selection, &SelectionState::changed, this, &Marks::followSelection);
    connect(&session.selection, &SelectionState::scopeChanged, this, &Marks::followSelection);
    connect(&session.document, &DocumentState::edited, this, &Marks::followSelection);
    connect(&session.document, &DocumentState::opened, this, &Marks::followSelection);
    gatherFindings();
    compareRuns();
}

void Marks::followSelection() {
    m_selectedOriginals = m_session.document.graph().groups.empty() ? std::set<NodeId>() : selectedOriginals(m_session);
    selectComment({});
}

void Marks::selectComment(std::optional<std::size_t> comment) {
    if (std::exchange(m_selectedComment, comment) != comment) {
        emit changed();
    }
}

bool Marks::isSelected(NodeId node) const {
    return m_session.selection.get().nodes.contains(node) || m_selectedOriginals.contains(node);
}

bool Marks::isHovered(NodeId node) const {
    return node && drawnNode(m_session.document.topology(), m_session.selection.hovered()) == node;
}

void Marks::gatherFindings() {
    const auto oldBadges = std::exchange(m_badges, {});
    const auto oldEdgeFindings = std::exchange(m_edgeFindings, {});
    for (const Finding& finding : m_session.findings.get()) {
        std::set<NodeId> marked;
        for (const NodeId id : finding.nodes) {
            const Node* node = m_session.document.topology().find(drawnNode(m_session.document.topology(), id));
            for (; node != nullptr && marked.insert(node->id).second;
                 node = m_session.document.topology().find(node->scope.parent)) {
                Badge& badge = m_badges[node->id];
                badge = {std::min(badge.severity, finding.severity), badge.count + 1};
            }
        }
        if (finding.edge) {
            m_edgeFindings.try_emplace(*finding.edge, finding.severity);
        }
    }
    if (m_badges != oldBadges || m_edgeFindings != oldEdgeFindings) {
        emit changed();
    }
}

void Marks::compareRuns() {
    m_timed.reset();
    const bool hasBoth = m_session.trace.run() && m_session.trace.baseline();
    m_relaxedEdge = hasBoth ? onlyRelaxedEdge(*m_session.trace.run(), *m_session.trace.baseline()) : std::nullopt;
    emit changed();
}

const NodeTimes* Marks::timesOf(NodeId node) const {
    const auto index = m_session.trace.run() ? m_session.trace.indexInRun(*m_session.trace.run(), node) : std::nullopt;
    return index ? m_session.trace.analysis()->timesOf(*index) : nullptr;
}

std::optional<Nanoseconds> Marks::changeOf(NodeId node) const {
    const TraceState& trace = m_session.trace;
    const auto index = trace.baseline() ? trace.indexInRun(*trace.baseline(), node) : std::nullopt;
    const NodeTimes* before = index ? trace.baselineAnalysis()->timesOf(*index) : nullptr;
    const NodeTimes* now = timesOf(node);
    if (before == nullptr || now == nullptr || areWithinSpread(before->duration, now->duration)) {
        return std::nullopt;
    }
    return now->added - before->added;
}

double Marks::shareOf(const NodeTimes& times) const {
    const Nanoseconds longest = std::max(m_session.trace.analysis()->longestNode, Nanoseconds(1));
    return std::clamp(toMicroseconds(times.duration.median) / toMicroseconds(longest), 0.0, 1.0);
}

const FoldTimes* Marks::timesOf(const std::shared_ptr<const FoldedGraph>& graph) const {
    if (!m_session.trace.run() || !m_session.trace.analysis()->medianLaunch) {
        return nullptr;
    }
    if (!m_timed || m_timed->graph != graph) {
        m_timed.emplace(graph, FoldTimes(graph->folding, [&](NodeIndex index) {
                            const NodeTimes* times = timesOf(graph->topology->node(index).id);
                            return times != nullptr ? times->duration.median : Nanoseconds{};
                        }));
    }
    return &m_timed->times;
}

const std::vector<std::uint32_t>& Marks::slowCopiesOf(const std::shared_ptr<const FoldedGraph>& graph,
                                                      const Part& fold) const {
    static const std::vector<std::uint32_t> none;
    const FoldTimes* times = timesOf(graph);
    if (times == nullptr) {
        return none;
    }
    const auto [slow, isNew] = m_timed->slowCopies.try_emplace(&fold);
    if (isNew) {
        slow->second = times->slowCopiesOf(fold);
    }
    return slow->second;
}

std::optional<Badge> Marks::badgeOf(const Scene& scene, const SceneCard& fold) const {
    Badge all;
    for (const auto& [id, badge] : m_badges) {
        if (const auto place = scene.folded()->placeOf(id); place && fold.fold->nodes.contains(*place)) {
            all = {std::min(all.severity, badge.severity), all.count + badge.count};
        }
    }
    return all.count > 0 ? std::optional(all) : std::nullopt;
}

void Marks::setColoursByTime(bool on) {
    m_coloursByTime = on;
    emit changed();
}

QColor Marks::fillFor(double share) const {
    return coloursByTime() ? mix(colours().card, colours().accent, 0.3 * share) : colours().card;
}

std::optional<std::pair<NodeIndex, NodeIndex>> Marks::endsInRun(EdgeEnds ends) const {
    if (!m_session.trace.run()) {
        return std::nullopt;
    }
    const auto from = m_session.trace.indexInRun(*m_session.trace.run(), ends.from);
    const auto to = m_session.trace.indexInRun(*m_session.trace.run(), ends.to);
    return from && to ? std::optional(std::pair(*from, *to)) : std::nullopt;
}

bool Marks::isCritical(EdgeEnds ends) const {
    const auto inRun = endsInRun(ends);
    return inRun && knowsEdges(m_session) && m_session.trace.analysis()->isCritical(inRun->first, inRun->second);
}

std::optional<Badge> Marks::badgeOf(NodeId node) const {
    const auto found = m_badges.find(node);
    return found == m_badges.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Severity> Marks::severityOf(EdgeEnds ends) const {
    const auto found = m_edgeFindings.find(ends);
    return found == m_edgeFindings.end() ? std::nullopt : std::optional(found->second);
}

bool Marks::isUnknown(const Node& node) const {
    const auto* kernel = node.as<Kernel>();
    const SourceFacts* facts = m_session.document.usableFacts();
    // Every kernel of a snapshot would have the tag.
    return kernel != nullptr && facts != nullptr && !isSaved(kernel->function) &&
           heddle::isUnknown(*kernel, facts->find(kernel->function));
}

Divergence Marks::divergenceOf(const Node& node) const {
    if (node.isDisabled) {
        return Divergence::Disabled;
    }
    const Executable* executable = m_runner.executables().current();
    if (executable == nullptr ||
        (!executable->followsEditor && executable->graph().name != m_session.document.graph().name)) {
        return Divergence::None;
    }
    if (executable->disabled.contains(node.name)) {
        return Divergence::Disabled;
    }
    return executable->overrides.contains(node.name) ? Divergence::Overridden : Divergence::None;
}

const Overlap* Marks::overlapOf(const Wire& wire) const {
    const auto inRun = endsInRun(wire.ends);
    const Overlap* overlap = inRun ? m_session.trace.analysis()->overlapOf(inRun->first, inRun->second) : nullptr;
    return overlap != nullptr && overlap->type == wire.type ? overlap : nullptr;
}

std::optional<BaselineDifference> Marks::effectOf(const Overlap& overlap) const {
    const Topology& ran = m_session.trace.run()->topology;
    if (m_relaxedEdge != EdgeEnds{ran.node(overlap.from).id, ran.node(overlap.to).id}) {
        return std::nullopt;
    }
    return compareWithBaseline(*m_session.trace.analysis(), *m_session.trace.baselineAnalysis());
}

QString Marks::labelOf(const Wire& wire) const {
    constexpr std::array names{"", "PDL", "PDL from launch", "launch order"};
    QString name = names.at(static_cast<std::size_t>(wire.type));
    const Overlap* overlap = wire.type == EdgeType::Default ? nullptr : overlapOf(wire);
    if (overlap == nullptr) {
        return name;
    }
    if (overlap->overlap == Nanoseconds::zero()) {
        return name + " · no overlap";
    }
    if (const auto effect = effectOf(*overlap); effect && !effect->withinSpread) {
        return name + (effect->difference.count() < 0 ? " saves " : " costs ") +
               qt(std::chrono::abs(effect->difference));
    }
    return name + " · overlap " + qt(overlap->overlap) +
           (overlap->work ? '\n' + qt(*overlap->work) + " of it is work" : "");
}

QString Marks::toolTipOf(const Node& node) const {
    QStringList lines{cardTitle(node, m_session) + " · " + kindLabel(node.kind()).toLower() +
                          (m_session.document.isReadOnly() ? ' ' + qt(node.name) : ""),
                      cardSummary(node, m_session)};
    if (const NodeTimes* times = timesOf(node.id)) {
        lines << QString("%1, the median of %2 traced (%3)%4")
                     .arg(qt(times->duration.median), QString::number(times->duration.samples),
                          qt(formatSpread(times->duration)),
                          m_session.trace.runIsStale() ? ", before the last edit" : "");
    }
    if (const Divergence divergence = divergenceOf(node); divergence != Divergence::None) {
        lines << (node.isDisabled                      ? "Disabled."
                  : divergence == Divergence::Disabled ? "Disabled in the current executable graph."
                                                       : "The current executable graph has other parameters for it.");
    }
    if (isUnknown(node)) {
        lines << "Unknown accesses: declare what it reads and writes in the inspector.";
    }
    if (bodyCount(node.operation) > 0) {
        lines << (m_session.document.isReadOnly() ? "Double-click a body to look inside."
                                                  : "Double-click a body to edit it.");
    }
    lines << capturedLines(m_session, node);
    const auto drawn = [this](NodeId id) { return drawnNode(m_session.document.topology(), id); };
    lines << findingLines(
        m_session, [&](const Finding& finding) { return std::ranges::count(finding.nodes, node.id, drawn) > 0; });
    return lines.join('\n');
}

QString Marks::toolTipOf(const Wire& wire) const {
    const Topology& topology = m_session.document.topology();
    QStringList lines{qt(topology.find(wire.ends.from)->name) + " → " + qt(topology.find(wire.ends.to)->name) + " · " +
                          edgeFormLabel(wire.type).toLower(),
                      edgeFormHelp(wire.type)};
    if (wire.edges > 1) {
        lines.front() += QString(", and %1 more").arg(grouped(wire.edges - 1));
    }
    if (const ObservedGraph* observed = observedGraphOf(m_session);
        observed != nullptr && observed->edges == EdgeKnowledge::Ends) {
        lines = {lines.front().remove(" · default"), "A dump does not record an edge's type."};
    }
    if (const Overlap* overlap = overlapOf(wire)) {
        lines << "Traced: " + qt(describe(*overlap)) + '.';
        if (const auto effect = effectOf(*overlap)) {
            lines << "Untraced, against the baseline with a default edge here: " + qt(describe(*effect)) + '.';
        }
    }
    if (isCritical(wire.ends)) {
        lines << "On the critical path.";
    }
    lines << findingLines(m_session, [&](const Finding& finding) { return finding.edge == wire.ends; });
    return lines.join('\n');
}

} // namespace heddle::ui
