#include "ui/panels/memory/PlanSummary.h"

#include "engine/analysis/MemoryNotes.h"
#include "engine/rules/Fixes.h"
#include "ui/panels/memory/StepChart.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"

#include <QGridLayout>

namespace heddle::ui {

PlanSummary::PlanSummary(Session& session, Runner& runner)
    : m_session(session),
      m_runner(runner),
      m_peak(identify(makeLabel({}, TextStyle::Title), "predictedPeak", tr("Predicted peak"))),
      m_rounded(makeLabel({}, TextStyle::Small, Role::Dim)),
      m_measured(identify(makeLabel({}, TextStyle::Title), "measuredPeak", tr("Measured graph memory"))),
      m_measuredWhen(
          identify(new ElidedLabel(TextStyle::Small, Role::Dim), "measuredWhen", tr("When it was measured"))),
      m_advice(identify(makeWrappedLabel(), "planAdvice", tr("What would lower the peak"))),
      m_addFewest(makeButton({}, "lowerPeak", Role::Link, [this] { addEdges(fewestEdges()); })),
      m_addAll(makeButton({}, "lowerPeakFully", Role::Link, [this] { addEdges(m_planned->plan.edges.size()); })) {
    m_rounded->setToolTip(tr("The driver maps graph memory in steps of 32 MiB."));
    auto* figures = new QGridLayout;
    figures->setVerticalSpacing(0);
    const std::array<QLabel*, 6> cells{
        makeHeading(tr("Predicted peak")), makeHeading(tr("Measured")), m_peak, m_measured, m_rounded, m_measuredWhen};
    for (int cell = 0; cell < std::ssize(cells); ++cell) {
        figures->addWidget(cells.at(cell), cell / 2, cell % 2);
        figures->setColumnStretch(cell % 2, 1);
    }
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    columnLayout(this, {spacing::margin, spacing::normal, spacing::normal, spacing::tight}, spacing::tight,
                 {figures,
                  Gap{spacing::tight},
                  m_advice,
                  {m_addFewest, 0, Qt::AlignLeft},
                  {m_addAll, 0, Qt::AlignLeft},
                  Spring{}});

    connect(&session.document, &DocumentState::edited, this, [this] {
        const Workbench& workbench = m_runner.workbench();
        m_edited = {workbench.generation(), workbench.isUnderWay() ? workbench.history().end() : Nanoseconds::max()};
    });
}

void PlanSummary::showPlan(std::shared_ptr<const PlannedGraph> planned) {
    m_planned = std::move(planned);
    // A dump that is not verbose does not say what its alloc nodes allocate.
    const bool isKnown =
        std::ranges::none_of(m_planned->plan.allocations, [](const auto& each) { return each.buffer.text.empty(); });
    m_peak->setText(isKnown ? qt(m_planned->plan.peak) : "–");
    m_rounded->setText(isKnown ? tr("%1 once mapped").arg(qt(roundedToSteps(m_planned->plan.peak)))
                               : tr("a size is not known"));
    showFixes();
    showMeasured();
}

void PlanSummary::showMeasured() {
    const Workbench& workbench = m_runner.workbench();
    // A trace's launches are of many graphs, which share one counter.
    const auto launch = m_session.document.isReadOnly() ? std::nullopt : lastMeasuredLaunch(workbench.history());
    m_measured->setText(launch ? qt(launch->counters.used) : "–");
    m_measured->setToolTip(
        launch ? plainToolTip(
                     tr("Used graph memory after %1. %2.").arg(qt(launch->label), provenanceOf(m_session, m_runner)))
               : QString());
    if (!launch) {
        m_measuredWhen->setText(m_session.document.isReadOnly() ? tr("see the plots") : tr("Run on a GPU"));
        return;
    }
    const bool isStale = m_edited && m_edited->first == workbench.generation() && launch->time <= m_edited->second;
    const QString origin = workbench.origin() == Workbench::Origin::Live ? tr("live") : tr("recorded");
    m_measuredWhen->setText(origin + ", " + (isStale ? tr("edited since") : qt(launch->label)));
    if (!isStale && launch->counters.used > roundedToSteps(m_planned->plan.peak)) {
        m_advice->setText(m_advice->text() + tr(" The measured figure includes what earlier graphs left mapped: trim, "
                                                "then launch again."));
    }
}

std::size_t PlanSummary::fewestEdges() const {
    const MemoryPlan& plan = m_planned->plan;
    return std::ranges::find_if(plan.edges, [&](const PeakEdge& edge) { return edge.peak < plan.peak; }) -
           plan.edges.begin() + 1;
}

void PlanSummary::showFixes() {
    const auto& [topology, plan] = *m_planned;
    const bool canEdit = !plan.edges.empty() && !m_session.document.isReadOnly();
    m_addFewest->setVisible(canEdit);
    m_addAll->setVisible(canEdit && plan.edges.size() > fewestEdges());
    if (plan.edges.empty()) {
        m_advice->setText(plan.allocations.empty() ? QString() : tr("Heddle found no edge that would lower the peak."));
        return;
    }
    const auto name = [this](NodeIndex node) { return qt(m_planned->topology->node(node).name); };
    QStringList edges;
    for (const PeakEdge& edge : plan.edges) {
        edges << tr("%1 → %2").arg(name(edge.from), name(edge.to));
    }
    m_advice->setText(tr("Ordering %1 would lower the peak, at the cost of some parallelism.")
                          .arg(edges.mid(0, static_cast<qsizetype>(fewestEdges())).join(", ")));
    for (const auto& [button, count] : {std::pair(m_addFewest, fewestEdges()), {m_addAll, plan.edges.size()}}) {
        button->setText(
            tr("Add %1: peak %2")
                .arg(count == 1 ? tr("the edge") : qt(counted(count, "edge")), qt(plan.edges[count - 1].peak)));
        button->setToolTip(plainToolTip(edges.mid(0, static_cast<qsizetype>(count)).join('\n')));
    }
}

void PlanSummary::addEdges(std::size_t count) {
    const Fix fix = lowerPeakFix(m_planned->plan, *m_planned->topology, count);
    m_session.document.edit(qt(fix.label), fix.apply);
}

} // namespace heddle::ui
