#include "tests/fuzz/Exercise.h"

#include "engine/analysis/EditableCopy.h"
#include "engine/analysis/MemoryNotes.h"
#include "engine/analysis/ObservedJournal.h"
#include "engine/analysis/WhyAlive.h"
#include "engine/analysis/report/GraphTables.h"
#include "engine/analysis/report/JobTables.h"
#include "engine/analysis/report/MemoryTables.h"
#include "engine/analysis/report/Report.h"
#include "engine/analysis/report/SourceTables.h"
#include "engine/analysis/report/StepTable.h"
#include "engine/analysis/report/TraceTables.h"
#include "engine/base/Error.h"
#include "engine/formats/Counts.h"
#include "engine/formats/OpenJob.h"
#include "engine/formats/SpanExport.h"
#include "engine/formats/codegen/Listing.h"
#include "engine/predict/MemoryPlan.h"
#include "engine/rules/program/Diagnose.h"
#include "engine/trace/DesignedGraph.h"
#include "tests/fuzz/Input.h"

#include <array>

namespace heddle::fuzz {
namespace {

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

constexpr std::array listingStyles{ListingStyle{exporting::Language::Cpp}, ListingStyle{exporting::Language::Python}};

/// The CUDA Calls panel lists whatever is open, errors and all.
void exerciseListings(const GraphToList& subject, const ActionsToList& actions) {
    for (const ListingStyle& style : listingStyles) {
        listGraph(subject, style);
        listActions(subject, actions, style);
    }
}

void exerciseContents(const Document& document, const std::vector<JournalEntry>& journal = {}) {
    for (std::size_t graph = 0; graph < document.graphs.size(); ++graph) {
        exerciseListings({document, graph}, {journal, document});
    }
    for (const StreamProgram& program : document.streamPrograms) {
        for (const ListingStyle& style : listingStyles) {
            listCapture(document, program, style);
        }
    }
    for (const Graph& graph : document.graphs) {
        const Topology topology(graph);
        check(document, topology);
        Trace described;
        addDesignedGraph(described, document, topology);
        describe(planMemory(document, topology), topology);
    }
}

void exerciseReport(const Report& report) {
    constexpr std::size_t rows = 10;
    const Trace& trace = *report.trace;
    headlinesOf(report);
    aboutTable(trace);
    graphTable(report);
    topologyTable(report);
    stepTable(report.steps);
    kernelTable(trace, totalsByKernel(trace));
    idleCauseTable(trace, report.idle);
    idlePeriodTable(trace, report.idle, rows);
    graphMemoryTable(trace, report.memory);
    processMemoryTable(trace, report.memory);
    sharedMemoryTable(trace, report.memory);
    const JobTimes job = jobTimesOf(trace);
    rankTable(job);
    collectiveTable(trace, job, rows);
    if (const Run& run = *report.run; run.graph) {
        nodeTable(report);
        overlapTable(run, rankedOverlaps(report.analysis));
        sourceTable(run, report.analysis, SourceGrouping::Function);
        flameGraphOf(run, report.analysis, true);
        if (report.tensors && !report.tensors->pool().nodes.empty()) {
            aliveTable(trace, run.graph, *report.tensors, report.tensors->pool().nodes.back());
        }
        if (!trace.hasCode()) {
            mayRefuse([&] { editableCopyOf(trace, run.graph); });
        }
    }
}

void exerciseContents(const TracePointer& trace) {
    const std::vector<JournalEntry> inferred = journalOf(*trace);
    const Ref<ObservedGraph> busiest = busiestGraph(*trace);
    if (trace->hasCode()) {
        exerciseContents(trace->document, trace->journalEntries);
    } else {
        check(*trace);
        if (busiest) {
            exerciseListings({trace->document, busiest.index, trace}, {inferred});
        }
    }
    exerciseReport(reportOn(trace, busiest));
    std::ranges::for_each(trace->runs, exerciseRun);
    exerciseHistory(trace->journalEntries);
    exerciseHistory(inferred);
    mayRefuse([&] { exportTrace(*trace, [](std::string_view /*text*/) {}); });
    mayRefuse([&] { exportCsv(*trace, [](std::string_view /*text*/) {}); });
}

} // namespace

std::optional<FileContents> exercise(const std::filesystem::path& file, const Paths& others) {
    std::optional<FileContents> contents;
    try {
        contents = openFiles(file, others);
    } catch (const FileError&) {
        return std::nullopt;
    }
    countsOf(*contents);
    std::visit([](const auto& each) { exerciseContents(each); }, *contents);
    return contents;
}

void exerciseWith(std::string_view bytes, std::string_view partner) {
    if (const std::filesystem::path file = fileOf(bytes); exercise(file)) {
        exercise(file, {projectFile(partner)});
    }
}

} // namespace heddle::fuzz
