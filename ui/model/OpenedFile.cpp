#include "ui/model/OpenedFile.h"

#include "engine/base/Error.h"
#include "engine/formats/OpenJob.h"
#include "engine/trace/Trace.h"

namespace heddle::ui {

namespace {

void showRunsOf(const TracePointer& trace, OpenedFile& file) {
    file.trace = trace;
    file.shown = AnalysedRun{latestRun(trace)};
    file.baseline = AnalysedRun{runOf(trace, trace->baseline)};
}

} // namespace

AnalysedRun analyseGraph(const TracePointer& trace, std::size_t graph) {
    const RunPointer run = runOf(trace, {static_cast<std::uint32_t>(graph)});
    return {run && !run->launches.empty() ? run : nullptr};
}

std::shared_ptr<const Topology> topologyOf(const TracePointer& trace, std::size_t graph) {
    if (graph >= trace->graphs.size()) {
        return std::make_shared<Topology>(trace->document.graphs.front());
    }
    return {trace, &trace->graphs[graph].topology};
}

std::filesystem::path recordingBeside(std::filesystem::path document) {
    return document.replace_extension(".hrec");
}

OpenedFile::OpenedFile(const FileContents& contents, const FilePath& path, const GraphName& preferred)
    : path(path),
      document(documentOf(contents)),
      linker(absolutePath(path).parent_path()),
      isRecording(!std::holds_alternative<Document>(contents)) {
    if (!hasCode(contents)) {
        trace = traceOf(contents);
        const auto named = std::ranges::find(document.graphs, preferred, &Graph::name);
        if (named != document.graphs.end()) {
            graphIndex = named - document.graphs.begin();
        } else if (const Ref<ObservedGraph> busiest = busiestGraph(*trace)) {
            graphIndex = busiest.index;
        }
        topology = topologyOf(trace, graphIndex);
        shown = analyseGraph(trace, graphIndex);
        return;
    }
    topology = std::make_shared<Topology>(document.graphs.front());
    if (isRecording) {
        showRunsOf(traceOf(contents), *this);
    } else {
        document.linked = linker.link(document);
    }
}

OpenedFile OpenedFile::read(const FilePath& path, const Paths& others, const GraphName& preferred) {
    OpenedFile file;
    try {
        file = OpenedFile(openFiles(path, others), path, preferred);
        file.otherPaths = others;
        if (std::error_code absent; !file.isRecording && is_regular_file(recordingBeside(path), absent)) {
            if (const TracePointer beside = traceOf(openFile(recordingBeside(path))); beside && beside->hasCode()) {
                showRunsOf(beside, file);
            }
        }
    } catch (const Error& error) {
        file.error = error.what();
    } catch (const std::bad_alloc&) {
        file.error = path.string() + ": there is not enough memory to read it";
    }
    return file;
}

} // namespace heddle::ui
