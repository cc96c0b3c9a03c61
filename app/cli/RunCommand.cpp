#include "app/cli/Findings.h"
#include "app/cli/GpuClient.h"
#include "app/cli/Input.h"
#include "app/cli/Report.h"
#include "app/cli/Terminal.h"
#include "engine/document/DocumentFile.h"
#include "engine/recording/RecordingFile.h"
#include "engine/update/Executable.h"

namespace heddle::cli {
namespace {

struct Job {
    std::string file;
    Request request;
    Findings findings;
};

Job graphJob(const std::string& file, const std::optional<std::string>& definition, std::uint32_t launches) {
    const Document document = openCompiled(file);
    const Graph& graph = pickDefinition(document, definition, file);
    return {file, RunRequest{.document = writeDocument(withOnly(document, graph)), .launches = launches},
            findingsOf(document, graph)};
}

Job streamsJob(const RunOptions& options, std::uint32_t launches) {
    const Document document = openCompiled(options.file);
    const StreamProgram& program = pickStreamProgram(document, *options.streams, options.file);
    Document alone = withOnly(document, Graph{});
    alone.streamPrograms = {program};
    const LaunchMode mode = options.plain ? LaunchMode::Streams : LaunchMode::Graph;
    return {options.file, StreamsRequest{.document = writeDocument(alone), .mode = mode, .launches = launches},
            findingsOf(document, program, !options.plain)};
}

/// The baseline, if there is one, comes first.
std::vector<Job> jobsOf(const RunOptions& options) {
    const std::uint32_t launches = options.launches.value_or(defaultLaunches);
    std::vector<Job> jobs;
    if (options.baseline) {
        jobs.push_back(graphJob(*options.baseline, options.baselineDefinition, launches));
    }
    jobs.push_back(options.streams ? streamsJob(options, launches)
                                   : graphJob(options.file, options.definition, launches));
    return jobs;
}

void admit(const Job& job) {
    for (const ListedFinding& finding : job.findings) {
        if (finding.severity != Severity::Note) {
            printMessage(findingText(finding, job.file));
        }
    }
    if (std::ranges::any_of(job.findings, &ListedFinding::preventsRun)) {
        throw CommandError(Exit::Failed, job.file + " was not run, because of these errors");
    }
}

std::vector<RunPointer> perform(const std::vector<Job>& jobs, std::optional<double> timeoutSeconds) {
    std::optional<std::chrono::milliseconds> limit;
    if (timeoutSeconds) {
        limit = std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(*timeoutSeconds));
    }
    GpuClient gpu;
    RunCollector collector;
    std::vector<RunPointer> runs;
    for (const Job& job : jobs) {
        auto [events, failure] = gpu.ask(job.request, limit);
        if (failure && failure->kind == FailureKind::Unavailable) {
            throw CommandError(Exit::Unavailable, failure->message);
        }
        if (failure) {
            throw CommandError(Exit::Failed, fmt::format("the run of {} failed. {}", job.file, failure->message));
        }
        for (Event& event : events) {
            if (RunPointer run = collector.add(std::move(event))) {
                runs.push_back(std::move(run));
            }
        }
    }
    if (runs.size() != jobs.size()) {
        throw CommandError(Exit::Failed, "the GPU process did not report the run");
    }
    return runs;
}

} // namespace

Exit runCommand(const RunOptions& options, Format format) {
    const std::vector<Job> jobs = jobsOf(options);
    if (options.output) {
        probeOutput(*options.output, {options.file, options.baseline.value_or("")});
    }
    std::ranges::for_each(jobs, admit);

    Recording recording{perform(jobs, options.timeoutSeconds)};
    recording.baseline = options.baseline ? recording.runs.front() : nullptr;
    if (options.output) {
        writeOutput(*options.output, writeRecording(recording));
    }
    printReport(reportOn(recording, recording.latest()), format);
    return hasErrors(jobs.back().findings) ? Exit::Failed : Exit::Fine;
}

} // namespace heddle::cli
