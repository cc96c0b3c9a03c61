#include "app/cli/Job.h"

#include "app/cli/Input.h"
#include "app/cli/Terminal.h"
#include "engine/formats/heddle/DocumentFile.h"

namespace heddle::cli {

Job jobOf(const Document& document, const RunOptions& options, std::vector<BufferName> wholeBuffers) {
    const std::string& file = options.input.file;
    const std::uint32_t launches = options.launches.value_or(defaultLaunches);
    if (!options.streams) {
        const Graph& graph = pickGraph(document, options.graphName, file);
        if (!document.linked.allowsHostCode &&
            std::ranges::any_of(graph.nodes, [](const auto& node) { return node->kind() == Kind::Call; })) {
            throw FileError(file, "it calls host code, which would run with your rights; read its \"host_source\", and "
                                  "pass --allow-host-code if you trust it");
        }
        RunRequest request = runRequestFor({.id = {1}, .version = withOnly(document, graph)}, launches);
        request.wholeBuffers = std::move(wholeBuffers);
        return {file, std::move(request), findingsOf(document, graph)};
    }
    const StreamProgram& program = pickStreamProgram(document, *options.streams, file);
    Document alone = withOnly(document, Graph{});
    alone.streamPrograms = {program};
    StreamsRequest request{.document = writeDocument(alone),
                           .mode = options.plain ? LaunchMode::Streams : LaunchMode::Graph,
                           .launches = launches,
                           .files = document.linked.files,
                           .wholeBuffers = std::move(wholeBuffers)};
    return {file, std::move(request), findingsOf(document, program, !options.plain)};
}

std::optional<Failed> perform(const Job& job, const RunOptions& options, GpuClient& gpu, RunCollector& collector) {
    std::optional<std::chrono::milliseconds> limit;
    if (options.timeoutSeconds) {
        limit = std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(*options.timeoutSeconds));
    }
    auto [events, failure] = gpu.ask(job.request, limit);
    if (failure && failure->kind == FailureKind::Unavailable) {
        throw CommandError(Exit::Unavailable, failure->message);
    }
    const auto before = collector.latest();
    for (Event& event : events) {
        collector.gather(std::move(event));
    }
    if (!failure && collector.latest() == before) {
        return Failed{FailureKind::Lost, "The GPU process did not report the run."};
    }
    return failure;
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

} // namespace heddle::cli
