#include "ui/inspector/Page.h"

#include "engine/analysis/Schedule.h"
#include "engine/analysis/report/ReportTable.h"
#include "ui/inspector/Estimates.h"
#include "ui/model/Observed.h"
#include "ui/widgets/Text.h"

#include <ranges>

namespace heddle::ui {
namespace {

Figure spreadFigure(const Spread& spread) {
    return {Form::tr("Spread (p5 to p95)"), qt(formatSpread(spread)),
            Form::tr("Nine launches in ten lay in this range.")};
}

Figure baselineFigure(const Spread& before) {
    return {Form::tr("In the baseline"), qt(before.median),
            Form::tr("The same figure in the run that is pinned as the baseline.")};
}

Figure criticalPathFigure(const QString& value) {
    return {Form::tr("On the critical path"), value,
            Form::tr("The chain of dependencies that ended last. Only its nodes can shorten the launch.")};
}

QString measuredHeading(const Session& session, std::size_t launches, const QString& mode) {
    if (session.trace.runIsStale()) {
        return Form::tr("Measured · before the last edit");
    }
    return (session.trace.runIsLive() ? Form::tr("Measured · median of %1 %2") : Form::tr("Recorded · median of %1 %2"))
        .arg(grouped(launches), mode);
}

std::function<QString()> tracedHeading(const Session& session) {
    return [&session] {
        return measuredHeading(session, session.trace.run() ? session.trace.run()->launches.size() : 0,
                               Form::tr("traced"));
    };
}

QString titleInRun(const Session& session, NodeIndex node) {
    return session.document.isReadOnly() ? nodeTitle(session, node) : qt(session.trace.run()->topology.node(node).name);
}

/// Null unless another run is pinned.
const RunAnalysis* otherAnalysis(const TraceState& trace) {
    return trace.baseline() != trace.run() ? trace.baselineAnalysis() : nullptr;
}

void addOverlapParts(Figures& figures, const Session& session, const Overlap& overlap, bool withAfter) {
    const QString producer = titleInRun(session, overlap.from);
    if (overlap.work && overlap.waiting) {
        figures.push_back({Form::tr("    ran beside %1").arg(producer), qt(*overlap.work),
                           Form::tr("Work done while the producer still ran. This is what the edge saves.")});
        figures.push_back({Form::tr("    waited for %1").arg(producer), qt(*overlap.waiting),
                           Form::tr("Time spent in cudaGridDependencySynchronize until the producer ended.")});
    } else if (withAfter) {
        figures.push_back({Form::tr("    overlapped %1").arg(producer), qt(overlap.overlap),
                           Form::tr("The wait was not timed, so work and waiting cannot be told apart.")});
    }
    if (withAfter) {
        figures.push_back({Form::tr("    after %1 ended").arg(producer), qt(overlap.after),
                           Form::tr("From the producer's end to this node's.")});
    }
}

Figures nodeFigures(const Session& session, NodeId id) {
    const auto index = measuredIndex(session, id);
    const NodeTimes* times = index ? session.trace.analysis()->timesOf(*index) : nullptr;
    if (times == nullptr) {
        return {};
    }
    const bool onHost = session.trace.run()->topology.node(*index).kind() == Kind::Host;
    Figures figures{{onHost ? Form::tr("On the CPU") : Form::tr("On the GPU"), qt(times->duration.median),
                     Form::tr("From its start to its end, with any waiting, summed over a loop's rounds.") +
                         (session.trace.run()->device.name.empty()
                              ? QString()
                              : Form::tr(" Traced on %1.").arg(qt(session.trace.run()->device.name)))}};
    const Overlap* overlap = session.trace.analysis()->overlapInto(*index);
    if (overlap != nullptr && overlap->overlap > Nanoseconds{}) {
        addOverlapParts(figures, session, *overlap, true);
    }
    figures.push_back({Form::tr("Non-overlapped time"), qt(times->added),
                       Form::tr("How much this node lengthened the launch. Time in which nodes overlap counts only for "
                                "the earlier one.")});
    if (times->iterations > 1) {
        figures.push_back({Form::tr("Runs in one launch"), QString::number(times->iterations),
                           Form::tr("How often a loop repeated it.")});
    }
    figures.push_back(spreadFigure(times->duration));
    const auto inBaseline = otherAnalysis(session.trace) != nullptr
                                ? session.trace.indexInRun(*session.trace.baseline(), id)
                                : std::nullopt;
    if (const NodeTimes* before = inBaseline ? session.trace.baselineAnalysis()->timesOf(*inBaseline) : nullptr) {
        figures.push_back(baselineFigure(before->duration));
    }
    if (knowsEdges(session)) {
        figures.push_back(criticalPathFigure(yesOrNo(session.trace.analysis()->isCritical(*index))));
    }
    return figures;
}

Figures slackFigures(const Session& session, NodeId id) {
    const auto index = measuredIndex(session, id);
    const auto slack =
        index ? slackIn(session.trace.run()->topology, *session.trace.shownLaunch())[*index] : std::nullopt;
    if (!slack) {
        return {};
    }
    Figures figures{{Form::tr("Slack"), slack->slack > Nanoseconds{} ? qt(slack->slack) : Form::tr("none"),
                     Form::tr("How much later it could have ended, in the launch on the timeline, without "
                              "that launch ending later.")}};
    if (slack->gap) {
        figures.push_back(
            {Form::tr("Gap before it"), qt(*slack->gap),
             Form::tr("From the end of its last dependency to its start, in the launch on the timeline.")});
    }
    return figures;
}

Figures edgeFigures(const Session& session, EdgeEnds ends) {
    const auto from = measuredIndex(session, ends.from);
    const auto to = measuredIndex(session, ends.to);
    if (!from || !to || session.trace.run()->launches.empty()) {
        return {};
    }
    Figures figures;
    if (const Overlap* overlap = session.trace.analysis()->overlapOf(*from, *to)) {
        if (overlap->trigger) {
            figures.push_back({Form::tr("Trigger"), qt(*overlap->trigger),
                               Form::tr("From the producer's start until its last block called the trigger.")});
        }
        const bool overlapped = overlap->overlap > Nanoseconds{};
        figures.push_back({Form::tr("Overlap"), overlapped ? qt(overlap->overlap) : Form::tr("none"),
                           Form::tr("How long both kernels were on the GPU, with the consumer's wait.")});
        if (overlapped) {
            addOverlapParts(figures, session, *overlap, false);
        }
    }
    figures.push_back(criticalPathFigure(yesOrNo(session.trace.analysis()->isCritical(*from, *to))));
    return figures;
}

/// The selected nodes that ran, without those inside a selected node, whose time is part of its own.
std::vector<NodeIndex> selectedInRun(const Session& session) {
    std::vector<NodeIndex> nodes;
    const auto& selected = session.selection.get().nodes;
    for (const NodeId id : selected) {
        const auto index = measuredIndex(session, id);
        if (index && session.trace.analysis()->timesOf(*index) != nullptr &&
            !selected.contains(session.document.topology().find(id)->scope.parent)) {
            nodes.push_back(*index);
        }
    }
    return nodes;
}

Figures figuresByKernel(const Session& session) {
    constexpr std::size_t maxKernels = 8;
    struct Total {
        std::string work;
        std::size_t nodes = 0;
        Nanoseconds added{};
    };
    std::map<std::string, Total> byWork;
    for (const NodeIndex node : selectedInRun(session)) {
        const std::string work = workOf(*session.trace.run(), node);
        Total& total = byWork.try_emplace(work, Total{work}).first->second;
        ++total.nodes;
        total.added += session.trace.analysis()->timesOf(node)->added;
    }
    std::vector<Total> totals;
    std::ranges::copy(std::views::values(byWork), std::back_inserter(totals));
    std::ranges::stable_sort(totals, std::greater(), &Total::added);
    for (; totals.size() > maxKernels; totals.pop_back()) {
        Total& rest = totals[maxKernels - 1];
        rest = {utf8(Form::tr("others")), rest.nodes + totals.back().nodes, rest.added + totals.back().added};
    }
    Figures figures;
    figures.reserve(totals.size());
    for (const Total& total : totals) {
        figures.push_back({QString("%1 × %2").arg(grouped(total.nodes), qt(total.work)), qt(total.added),
                           Form::tr("The sum of their median non-overlapped times.")});
    }
    return figures;
}

Figures groupFigures(const Session& session) {
    Nanoseconds sum{};
    Nanoseconds added{};
    std::size_t critical = 0;
    const std::vector<NodeIndex> nodes = selectedInRun(session);
    const std::size_t timed = nodes.size();
    for (const NodeIndex node : nodes) {
        const NodeTimes& times = *session.trace.analysis()->timesOf(node);
        sum += times.duration.median;
        added += times.added;
        critical += session.trace.analysis()->isCritical(node) ? 1 : 0;
    }
    if (timed == 0) {
        return {};
    }
    Figures figures{
        {Form::tr("Sum of their times"), qt(sum), Form::tr("Time in which they overlap counts for each of them.")},
        {Form::tr("Non-overlapped time"), qt(added), Form::tr("Overlap counts once.")}};
    if (knowsEdges(session)) {
        figures.push_back(criticalPathFigure(Form::tr("%1 of %2").arg(grouped(critical), grouped(timed))));
    }
    return figures;
}

Figures graphFigures(const Session& session) {
    const RunAnalysis* analysis = session.trace.analysis();
    if (analysis == nullptr || !analysis->total) {
        return {};
    }
    Figures figures{{Form::tr("One launch"), qt(analysis->total->median), Form::tr("Timed without tracing.")},
                    spreadFigure(*analysis->total)};
    if (analysis->tracedTotal) {
        figures.push_back({Form::tr("With tracing"), qt(analysis->tracedTotal->median),
                           Form::tr("Tracing lengthens a launch. The cards and the timeline show traced launches.")});
    }
    if (const RunAnalysis* before = otherAnalysis(session.trace); before != nullptr && before->total) {
        figures.push_back(baselineFigure(*before->total));
    }
    figures.push_back(
        {Form::tr("GPU"), qt(session.trace.run()->device.name).left(28), Form::tr("Where these times were measured.")});
    return figures;
}

bool hasAmbiguousTimes(const Session& session, NodeId id) {
    const Trace& trace = *session.trace.get();
    const auto node = measuredIndex(session, id);
    return node && std::ranges::any_of(trace.ambiguous, [&](Ref<GpuSpan> span) {
               return trace[span].node.index == *node && trace[trace[span].launch].graph == session.trace.graph();
           });
}

} // namespace

void addMeasuredNode(Form& form, Session& session, const ShownNode& id) {
    const auto slack = oncePerLaunch(session, [&session, id] { return slackFigures(session, *id); });
    addFigures(form, "measured", tracedHeading(session), [&session, id, slack] {
        Figures figures = nodeFigures(session, *id);
        std::ranges::copy(slack(), std::back_inserter(figures));
        return figures;
    });
    form.addNote("ambiguous", [&session, id] {
        return hasAmbiguousTimes(session, *id)
                   ? Form::tr("These times are ambiguous: another node of the dump would fit the same spans.")
                   : QString();
    });
    addNodeEstimates(form, session, id);
}

void addMeasuredEdge(Form& form, Session& session, EdgeEnds ends) {
    addFigures(form, "measured", tracedHeading(session), [&session, ends] { return edgeFigures(session, ends); });
    addEdgeEstimate(form, session, ends);
}

void addMeasuredGroup(Form& form, Session& session) {
    addFigures(form, "measured", tracedHeading(session), [&session] { return groupFigures(session); });
    addFigures(form, "byKernel", always(Form::tr("By kernel")), [&session] { return figuresByKernel(session); });
    addGroupEstimate(form, session, [&session] { return selectedInRun(session); });
}

void addMeasuredGraph(Form& form, Session& session) {
    addFigures(
        form, "measured",
        [&session] {
            return measuredHeading(session, session.trace.run() ? session.trace.run()->totals.size() : 0,
                                   Form::tr("untraced"));
        },
        [&session] { return graphFigures(session); });
}

} // namespace heddle::ui
