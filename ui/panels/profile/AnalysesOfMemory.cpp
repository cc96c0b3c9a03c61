#include "engine/analysis/MemoryUse.h"
#include "ui/model/Observed.h"
#include "ui/panels/profile/Analyses.h"
#include "ui/panels/profile/ProgramLanes.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {
namespace {

QString memorySummary(const Trace& trace, const MemoryUse& use) {
    constexpr std::size_t maxOfEach = 2;
    QStringList sentences;
    for (const DeviceMemoryUse& device : std::span(use.devices).first(std::min(use.devices.size(), maxOfEach))) {
        sentences << QObject::tr("%1 held %2 at most: %3 from captures, %4 for executable graphs, %5 of graph memory, "
                                 "%6 of other allocations, and %7 unexplained.")
                         .arg(qt(device.name), qt(device.used), qt(device.captured), qt(device.executables),
                              qt(device.graphMemory), qt(device.otherAllocations), qt(device.unexplained));
    }
    if (use.processes.size() > 1) {
        for (const ProcessMemoryUse& process :
             std::span(use.processes).first(std::min(use.processes.size(), 4 * maxOfEach))) {
            if (process.captured != Bytes{}) {
                sentences
                    << QObject::tr("%1 captured %2.").arg(processTitle(trace, process.process), qt(process.captured));
            }
        }
    }
    Bytes fromCaptures;
    Bytes outside;
    for (const SharedMemoryUse& shared : use.shared) {
        (shared.fromCaptures ? fromCaptures : outside) += shared.size;
    }
    if (!use.shared.empty()) {
        sentences
            << QObject::tr(
                   "Graphs share %1 that was allocated in their captures, and %2 that was allocated outside capture.")
                   .arg(qt(fromCaptures), qt(outside));
    }
    return sentences.join(' ');
}

} // namespace

Table memoryTable(const AnalysisSubject& subject) {
    const Trace& trace = *subject.trace;
    const MemoryUse use = memoryUseOf(trace);
    const bool isRecorded = trace.source == TraceSource::Recorder;
    Table table{
        isRecorded ? memorySummary(trace, use)
                   : QObject::tr("Only a recording sees allocations. This file shows only the memory of alloc nodes."),
        {{QObject::tr("Graph")},
         {QObject::tr("Captured"),
          QObject::tr("Memory that was allocated during the graph's capture, and not freed before the capture ended."),
          96},
         {QObject::tr("Instantiation"), QObject::tr("By how much the GPU's free memory fell in that call."), 110},
         {QObject::tr("First launch"), QObject::tr("By how much the GPU's free memory fell in that call."), 104},
         {QObject::tr("Alloc nodes"), QObject::tr("The most memory that the graph's alloc nodes can hold at once."),
          104},
         {QObject::tr("Shared pool: own"),
          QObject::tr("Memory allocated during this graph's capture that other graphs also use."), 130},
         {QObject::tr("Shared pool: others"),
          QObject::tr("Memory allocated during other graphs' captures that this graph uses."), 144},
         {QObject::tr("Outside capture"),
          QObject::tr("Memory allocated outside capture, such as weights, that this graph uses."), 124},
         {QObject::tr("Private pool + overhead"),
          QObject::tr(
              "Memory allocated during this graph's capture, plus what its instantiation and first launch took."),
          180}},
        {},
        8};
    const auto seen = [&](Bytes size) { return bytesCell(isRecorded ? std::optional(size) : std::nullopt); };
    for (const GraphMemoryUse& graph : use.graphs) {
        if (isRecorded || graph.allocNodePeak != Bytes{}) {
            table.rows.push_back(
                {{{qt(trace[graph.graph].topology.graph().name)},
                  seen(graph.captured),
                  bytesCell(graph.instantiation),
                  bytesCell(graph.firstLaunch),
                  bytesCell(graph.allocNodePeak),
                  seen(graph.lent),
                  seen(graph.borrowed),
                  seen(graph.outside),
                  seen(graph.own())},
                 [index = graph.graph.index](Session& session) { session.document.showGraph(index); }});
        }
    }
    if (table.rows.empty()) {
        table.summary = isRecorded
                            ? QObject::tr("The program made no graph.")
                            : QObject::tr("Only a recording sees allocations, and this file has no alloc nodes.");
    }
    return table;
}

} // namespace heddle::ui
