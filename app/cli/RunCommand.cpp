#include "app/cli/Input.h"
#include "app/cli/Job.h"
#include "app/cli/Json.h"
#include "app/cli/Outputs.h"
#include "app/cli/Terminal.h"
#include "engine/formats/hrec/RecordingFile.h"
#include "engine/formats/hrec/RunCollector.h"

#include <fmt/format.h>

namespace heddle::cli {
namespace {

TracePointer performAll(const std::vector<Job>& jobs, const RunOptions& options) {
    GpuClient gpu(options.input.machine);
    RunCollector collector;
    for (const Job& job : jobs) {
        if (const auto failure = perform(job, options, gpu, collector)) {
            throw CommandError(Exit::Failed, fmt::format("the run of {} failed. {}", job.file, failure->message));
        }
    }
    Trace trace = collector.take();
    trace.baseline = options.baseline ? Ref<ObservedGraph>{0} : Ref<ObservedGraph>{};
    trace.journalEntries = gpu.journalEntries();
    return share(std::move(trace));
}

/// Lists on standard error the buffers that differ from their references. A snapshot has its own.
bool matchesReferences(const Run& run) {
    bool matches = !run.replay || run.replay->verdict != ReplayVerdict::Differs;
    for (const BufferContents& buffer : run.buffers) {
        if (buffer.reference && buffer.reference->mismatches != 0) {
            printMessage(fmt::format("heddle: {} differs from its reference in {}", buffer.name.text,
                                     counted(buffer.reference->mismatches, "element")));
            matches = false;
        }
    }
    return matches;
}

} // namespace

Exit runCommand(const RunOptions& options, Format format) {
    if (options.sweep) {
        return sweepCommand(options, format);
    }
    const Document document = openCompiled(options.input);
    Paths inputs = filesOf(options.input, document);
    std::vector<Job> jobs;
    if (options.baseline) {
        const RunOptions old{.input = {.file = *options.baseline,
                                       .allowOutside = options.input.allowOutside,
                                       .allowHostCode = options.input.allowHostCode,
                                       .machine = options.input.machine},
                             .graphName = options.baselineGraph,
                             .launches = options.launches};
        const Document baseline = openCompiled(old.input);
        std::ranges::move(filesOf(old.input, baseline), std::back_inserter(inputs));
        jobs.push_back(jobOf(baseline, old));
    }
    const std::vector<SavedBuffer> saves = planRunOutputs(options, document, inputs);
    std::vector<BufferName> whole;
    std::ranges::transform(saves, std::back_inserter(whole), &SavedBuffer::buffer);
    jobs.push_back(jobOf(document, options, std::move(whole)));
    std::ranges::for_each(jobs, admit);

    const TracePointer trace = performAll(jobs, options);
    const RunPointer run = latestRun(trace);
    if (options.output) {
        writeOutput(*options.output, writeRecording(run, runOf(trace, trace->baseline), trace->journalEntries));
    }
    const Report report = reportOn(trace, run->graph);
    printResult(format == Format::Json ? jsonOf(report) : reportText(report));
    saveBuffers(saves, *run);
    return matchesReferences(*run) && !hasErrors(jobs.back().findings) ? Exit::Fine : Exit::Failed;
}

} // namespace heddle::cli
