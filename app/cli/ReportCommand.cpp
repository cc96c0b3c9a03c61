#include "app/cli/Input.h"
#include "app/cli/Report.h"
#include "engine/analysis/NodeActivity.h"

#include <fmt/format.h>

namespace heddle::cli {
namespace {

/// The last run of the executable that kept the GPU busy longest. The baseline is there to be compared with, so it
/// is chosen only if nothing else can be.
RunPointer busiestRun(const Recording& recording, const ReportOptions& options) {
    std::map<std::pair<std::uint32_t, ExecutableId>, Nanoseconds> busy;
    std::vector<RunPointer> candidates;
    for (const RunPointer& run : recording.runs) {
        for (const TracedLaunch& launch : run->launches) {
            busy[{run->started.process, run->started.executable}] += busyTimeOf(launch);
        }
        if (!options.definition || run->topology.graph().name.text == *options.definition) {
            candidates.push_back(run);
        }
    }
    if (candidates.empty()) {
        throw FileError(options.input.file,
                        fmt::format("no definition called \"{}\" was run", options.definition.value_or("")));
    }
    return *std::ranges::max_element(candidates.rbegin(), candidates.rend(), {}, [&](const RunPointer& run) {
        return std::pair(run != recording.baseline, busy[{run->started.process, run->started.executable}]);
    });
}

} // namespace

Exit reportCommand(const ReportOptions& options, Format format) {
    const FileContents contents = openInput(options.input);
    const auto* recording = std::get_if<Recording>(&contents);
    const std::size_t runs = recording ? recording->runs.size() : 0;
    if (options.run && (*options.run == 0 || *options.run > runs)) {
        throw FileError(options.input.file,
                        fmt::format("there is no run {}; it holds {}", *options.run, counted(runs, "run")));
    }
    if (recording) {
        const RunPointer run = options.run ? recording->runs[*options.run - 1] : busiestRun(*recording, options);
        printReport(reportOn(*recording, run), format);
    } else {
        const Document& document = documentOf(contents);
        printReport(reportOn(document, pickDefinition(document, options.definition, options.input.file)), format);
    }
    return Exit::Fine;
}

} // namespace heddle::cli
