#pragma once

#include "engine/analysis/KernelTotals.h"
#include "ui/model/FilePath.h"
#include "ui/panels/profile/Table.h"

/// The engine's analyses of a trace as tables. All are made off the UI thread.
namespace heddle::ui {

/// The session as it was when a table was asked for.
struct AnalysisSubject {
    TracePointer trace;
    /// None if the trace has no graphs.
    Ref<ObservedGraph> graph;
    /// Null if the graph was never traced.
    RunPointer run;
};

/// With `wholeProgram`, of all work on the GPUs instead of the one graph.
Table kernelsTable(const AnalysisSubject& subject, KernelGrouping grouping, bool wholeProgram);
Table edgesTable(const AnalysisSubject& subject);
/// With `byCause`, a row for each thing that the host was doing instead of one for each period.
Table idleTable(const AnalysisSubject& subject, bool byCause);
Table memoryTable(const AnalysisSubject& subject);
/// Reads the other file. A failure becomes the table's summary.
Table comparisonTable(const AnalysisSubject& subject, const FilePath& otherFile);
/// Where the numbers come from, what is missing, and what the format cannot tell.
Table sourceTable(const AnalysisSubject& subject);

/// "Recording", "Dump", "Trace" or "Dump and trace".
QString sourceTitle(TraceSource source);
/// The names of its GPUs, each once. Empty if the source has none.
QString devicesTitle(const Trace& trace);

} // namespace heddle::ui
