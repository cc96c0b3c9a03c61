#include "tests/fuzz/Exercise.h"

#include "engine/analysis/GraphList.h"
#include "engine/analysis/KernelTotals.h"
#include "engine/analysis/MemoryNotes.h"
#include "engine/analysis/MemoryUse.h"
#include "engine/analysis/ObservedJournal.h"
#include "engine/analysis/RunAnalysis.h"
#include "engine/analysis/Schedule.h"
#include "engine/analysis/Steps.h"
#include "engine/analysis/WhyAlive.h"
#include "engine/analysis/report/SourceTables.h"
#include "engine/base/Error.h"
#include "engine/formats/Counts.h"
#include "engine/formats/SpanExport.h"
#include "engine/predict/MemoryPlan.h"
#include "engine/rules/program/Diagnose.h"
#include "engine/trace/DesignedGraph.h"

#include <sys/mman.h>
#include <unistd.h>

namespace heddle::fuzz {
namespace {

std::string fileOf(std::string_view bytes) {
    static const int file = memfd_create("input", 0);
    if (ftruncate(file, 0) != 0 || pwrite(file, bytes.data(), bytes.size(), 0) != std::ssize(bytes)) {
        std::abort();
    }
    return fmt::format("/proc/self/fd/{}", file);
}

void mayRefuse(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error&) {
        return;
    }
}

void exerciseHistory(const std::vector<JournalEntry>& journalEntries) {
    History history;
    for (const JournalEntry& journalEntry : journalEntries) {
        mayRefuse([&] { history.add(journalEntry); });
    }
    memoryNotesOf(history);
    lastMeasuredLaunch(history);
    for (const auto& [id, attachment] : history.attachments()) {
        whyAlive(history, id);
        whyReleased(history, id);
    }
}

void exerciseRun(const Run& run) {
    if (const auto median = analyse(run).medianLaunch) {
        slackIn(run.topology, run.launch(*median));
    }
}

void exerciseContents(const Document& document) {
    for (const Graph& graph : document.graphs) {
        const Topology topology(graph);
        check(document, topology);
        Trace described;
        addDesignedGraph(described, document, topology);
        describe(planMemory(document, topology), topology);
    }
}

void exerciseContents(const TracePointer& trace) {
    trace->hasCode() ? exerciseContents(trace->document) : static_cast<void>(check(*trace));
    graphsByShape(*trace);
    totalsByKernel(*trace);
    spanTotalsOf(*trace);
    idleByCause(idlePeriodsOf(*trace));
    stepsOf(*trace, idlePeriodsOf(*trace));
    memoryUseOf(*trace);
    if (const RunPointer run = runOf(trace, busiestGraph(*trace))) {
        exerciseRun(*run);
        const RunAnalysis analysis = analyse(*run);
        sourceTable(*run, analysis, SourceGrouping::Function);
        flameGraphOf(*run, analysis, true);
        if (const GraphTensors tensors(*trace, run->graph); !tensors.pool().nodes.empty()) {
            aliveTable(*trace, run->graph, tensors, tensors.pool().nodes.back());
        }
    }
    std::ranges::for_each(trace->runs, exerciseRun);
    exerciseHistory(trace->journalEntries);
    exerciseHistory(journalOf(*trace));
    mayRefuse([&] { exportTrace(*trace, [](std::string_view /*text*/) {}); });
    mayRefuse([&] { exportCsv(*trace, [](std::string_view /*text*/) {}); });
}

} // namespace

std::optional<FileContents> openBytes(std::string_view bytes) {
    try {
        return openFile(fileOf(bytes));
    } catch (const FileError&) {
        return std::nullopt;
    }
}

void exercise(const FileContents& contents) {
    countsOf(contents);
    std::visit([](const auto& each) { exerciseContents(each); }, contents);
}

void exerciseWith(std::string_view bytes, const std::string& partner) {
    const auto alone = openBytes(bytes);
    if (!alone) {
        return;
    }
    exercise(*alone);
    TracePointer joined;
    try {
        joined = openTogether(fileOf(bytes), HEDDLE_CORPUS "/" + partner);
    } catch (const FileError&) {
        return;
    }
    exercise(joined);
}

} // namespace heddle::fuzz
