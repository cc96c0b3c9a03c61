#include "ui/panels/profile/Analyses.h"

#include "engine/analysis/CompareRuns.h"
#include "engine/analysis/EdgeOverlaps.h"
#include "engine/analysis/Idle.h"
#include "engine/base/Error.h"
#include "ui/model/Observed.h"
#include "ui/panels/profile/ProgramLanes.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {
namespace {

QString observedTitle(const Trace& trace, Ref<ObservedGraph> graph, NodeIndex node) {
    const Ref<WorkName> name = trace[graph].nodes[node].name;
    const QString id = qt(trace[graph].topology.node(node).name);
    return name ? qt(trace[name].brief) + " · " + id : id;
}

void revealSpan(Session& session, Ref<GpuSpan> ref) {
    const GpuSpan& span = (*session.document.observed())[ref];
    if (span.launch && span.node) {
        session.trace.selectLaunch(span.launch.index);
        session.selection.reveal({.nodes = {session.document.topology().node(span.node.index).id}});
    } else {
        session.trace.showMoment(span.start);
        emit session.messages.panelRequested("program");
    }
}

std::function<void(Session&)> revealPeriod(const IdlePeriod& period) {
    return [middle = period.range.start + period.range.length() / 2](Session& session) {
        session.trace.showMoment(middle);
        emit session.messages.panelRequested("program");
    };
}

TableRow edgeRow(const AnalysisSubject& subject, const Overlap& overlap) {
    const Topology& topology = subject.run->topology;
    const EdgeEnds ends{topology.node(overlap.from).id, topology.node(overlap.to).id};
    return {{{observedTitle(*subject.trace, subject.graph, overlap.from)},
             {observedTitle(*subject.trace, subject.graph, overlap.to)},
             overlap.overlap > Nanoseconds{} ? timeCell(overlap.overlap) : TableCell{QObject::tr("none"), 0},
             timeCell(overlap.after)},
            [ends](Session& session) { session.selection.reveal({.edge = ends}); }};
}

/// The run to compare with, and the names of its nodes.
struct OtherRun {
    RunPointer run;
    TracePointer trace;
    Ref<ObservedGraph> graph;

    QString titleOf(NodeIndex node) const {
        return trace ? observedTitle(*trace, graph, node) : qt(run->topology.node(node).name);
    }
};

OtherRun readOtherRun(const FilePath& file, const Topology& like) {
    const FileContents contents = openFile(file);
    OtherRun other;
    if (const TracePointer trace = traceOf(contents); !hasCode(contents)) {
        other = {.trace = trace, .graph = counterpartOf(like, *trace)};
        other.run = runOf(trace, other.graph);
    } else if (trace) {
        other.run = latestRun(trace);
    }
    if (!other.run || other.run->launches.empty()) {
        throw FileError(file.string(), "it has no traced launch of a graph like this one");
    }
    return other;
}

TableRow comparisonRow(const AnalysisSubject& subject, const OtherRun& other, const NodeComparison& node) {
    const auto side = [](const std::optional<NodeComparison::Side>& each) {
        return each ? timeCell(each->duration) : TableCell{"–", -1};
    };
    const QString verdict = !node.before                                   ? QObject::tr("only here")
                            : !node.after                                  ? QObject::tr("only there")
                            : node.withinSpread                            ? QObject::tr("within the spread")
                            : node.after->duration < node.before->duration ? QObject::tr("faster")
                                                                           : QObject::tr("slower");
    TableRow row{{{node.after ? observedTitle(*subject.trace, subject.graph, node.after->node)
                              : other.titleOf(node.before->node)},
                  side(node.before),
                  side(node.after),
                  changeCell(node.difference()),
                  {verdict}}};
    if (node.after) {
        row.reveal = [id = subject.run->topology.node(node.after->node).id](Session& session) {
            session.selection.reveal({.nodes = {id}});
        };
    }
    return row;
}

} // namespace

Table kernelsTable(const AnalysisSubject& subject, KernelGrouping grouping, bool wholeProgram) {
    const Trace& trace = *subject.trace;
    const Ref<ObservedGraph> graph = wholeProgram ? Ref<ObservedGraph>{} : subject.graph;
    const KernelTotals totals = totalsByKernel(trace, graph, grouping);
    if (totals.rows.empty()) {
        return {trace.source == TraceSource::Dump
                    ? QObject::tr("A dump has no times. Join a trace of the same program, from the File menu.")
                : graph ? QObject::tr("No launch of this graph was traced.")
                        : QObject::tr("No work on a GPU was traced.")};
    }
    Table table{
        QObject::tr("%1: %2 of work, and %3 of gaps inside launches.")
            .arg(graph ? QObject::tr("All launches of %1").arg(qt(trace[graph].topology.graph().name))
                       : QObject::tr("The whole program"),
                 qt(totals.added), qt(totals.gaps)),
        {{QObject::tr("Kernel")},
         {QObject::tr("Runs"), {}, 90},
         {QObject::tr("Mean"), {}, 100},
         {QObject::tr("Longest"), QObject::tr("Choose a row to go to this one."), 100},
         {QObject::tr("Kernel time"), QObject::tr("The sum of their durations, overlap included."), 100},
         {QObject::tr("Non-overlapped"), QObject::tr("Time in which kernels overlap counts for the earlier one."), 130},
         {QObject::tr("Share"), {}, 190}},
        {},
        6};
    for (const KernelTotal& row : totals.rows) {
        table.rows.push_back({{{qt(row.name)},
                               countCell(row.count),
                               timeCell(row.reported / static_cast<std::int64_t>(row.count)),
                               timeCell(trace[row.longest].end - trace[row.longest].start),
                               timeCell(row.reported),
                               timeCell(row.added),
                               shareCell(row.added, totals.added + totals.gaps)},
                              [span = row.longest](Session& session) { revealSpan(session, span); }});
    }
    return table;
}

Table edgesTable(const AnalysisSubject& subject) {
    const EdgeKnowledge known = subject.graph ? (*subject.trace)[subject.graph].edges : EdgeKnowledge::None;
    if (known == EdgeKnowledge::None || !subject.run) {
        return {QObject::tr("This needs a graph's edges and its times: a recording, or a dump joined with a trace.")};
    }
    const EdgeOverlaps overlaps = edgeOverlapsOf(analyse(*subject.run));
    const std::size_t count = overlaps.with.size() + overlaps.without.size();
    Table table{
        .columns = {{QObject::tr("From")},
                    {QObject::tr("To")},
                    {QObject::tr("Overlap"), QObject::tr("The median time in which both ran."), 220},
                    {QObject::tr("After"), QObject::tr("How long the second ran once the first had ended."), 110}},
        .barColumn = 2};
    if (known == EdgeKnowledge::Ends) {
        table.summary = QObject::tr("%1 overlapped. A dump has no edge types, so a programmatic edge that got no "
                                    "overlap cannot be told from a default edge.")
                            .arg(countOf(count, "edge"));
    } else {
        table.summary = count == 0 ? QObject::tr("This graph has no programmatic (PDL) edges.")
                                   : QObject::tr("%1, of which %2 got no overlap.")
                                         .arg(countOf(count, "programmatic edge"),
                                              overlaps.without.empty() ? "none" : grouped(overlaps.without.size()));
    }
    for (const auto* part : {&overlaps.without, &overlaps.with}) {
        for (const Overlap& overlap : *part) {
            table.rows.push_back(edgeRow(subject, overlap));
        }
    }
    return table;
}

Table idleTable(const AnalysisSubject& subject, bool byCause) {
    const Trace& trace = *subject.trace;
    std::vector<IdlePeriod> periods = idlePeriodsOf(trace);
    if (periods.empty()) {
        return {QObject::tr("Idle time lies between traced launches, and there are fewer than two.")};
    }
    Nanoseconds total{};
    for (const IdlePeriod& period : periods) {
        total += period.idle;
    }
    Table table{
        QObject::tr("The GPU was idle for %1 between launches. Choose a row to see the moment.").arg(qt(total)),
        {{QObject::tr("The host was in"), QObject::tr("The innermost NVTX range or call of the launching thread.")},
         {QObject::tr("Process")}}};
    if (byCause) {
        table.columns.insert(table.columns.end(), {{QObject::tr("Times"), {}, 90},
                                                   {QObject::tr("Median"), {}, 100},
                                                   {QObject::tr("Longest"), {}, 100},
                                                   {QObject::tr("Idle in all"), {}, 220}});
        for (const IdleCause& cause : idleByCause(trace, periods)) {
            table.rows.push_back({{{qt(causeName(cause.cause))},
                                   {processTitle(trace, cause.process)},
                                   countCell(cause.periods),
                                   timeCell(cause.median),
                                   timeCell(cause.longest.idle),
                                   timeCell(cause.total)},
                                  revealPeriod(cause.longest)});
        }
    } else {
        constexpr std::size_t maxPeriods = 10'000;
        table.columns.insert(table.columns.end(), {{QObject::tr("At"), {}, 110}, {QObject::tr("Idle"), {}, 220}});
        std::ranges::stable_sort(periods, std::greater(), &IdlePeriod::idle);
        if (periods.size() > maxPeriods) {
            table.summary += QObject::tr(" These are the longest %1.").arg(grouped(maxPeriods));
            periods.resize(maxPeriods);
        }
        for (const IdlePeriod& period : periods) {
            table.rows.push_back({{{qt(causeName(causeOf(trace, period)))},
                                   {processTitle(trace, period.process)},
                                   timeCell(period.range.start),
                                   timeCell(period.idle)},
                                  revealPeriod(period)});
        }
    }
    table.barColumn = static_cast<int>(table.columns.size()) - 1;
    return table;
}

Table comparisonTable(const AnalysisSubject& subject, const FilePath& otherFile) {
    if (!subject.run) {
        return {QObject::tr("This graph has no traced launch to compare.")};
    }
    if (otherFile.empty()) {
        return {QObject::tr(
            "Choose another recording or trace of this graph, to see which nodes became faster or slower.")};
    }
    OtherRun other;
    try {
        other = readOtherRun(otherFile, subject.run->topology);
    } catch (const Error& error) {
        return {qt(error.what())};
    }
    const RunComparison comparison = compareRuns(*other.run, analyse(*other.run), *subject.run, analyse(*subject.run));
    Table table{
        QObject::tr("Against %1 in %2").arg(qt(other.run->topology.graph().name), displayName(otherFile.filename())),
        {{QObject::tr("Node")},
         {QObject::tr("There"), QObject::tr("Its median time in the other file."), 100},
         {QObject::tr("Here"), {}, 100},
         {QObject::tr("Change"), QObject::tr("The change in the node's non-overlapped time."), 220},
         {QObject::tr("Verdict"), {}, 150}},
        {},
        3};
    if (comparison.launch) {
        table.summary += QObject::tr(", a launch here is %1.").arg(qt(describe(*comparison.launch)));
    }
    table.rows.reserve(comparison.nodes.size());
    for (const NodeComparison& node : comparison.nodes) {
        table.rows.push_back(comparisonRow(subject, other, node));
    }
    return table;
}

} // namespace heddle::ui
