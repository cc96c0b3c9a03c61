#include "ui/model/OpenedFile.h"

#include "engine/base/Error.h"
#include "engine/trace/Trace.h"

namespace heddle::ui {

AnalysedRun analyseGraph(const Trace& trace, std::size_t graph) {
    if (graph >= trace.graphs.size()) {
        return {};
    }
    const GraphRun traced = runOf(trace, {static_cast<std::uint32_t>(graph)});
    if (!traced.run || traced.run->launches.empty()) {
        return {};
    }
    AnalysedRun analysed{traced.run};
    std::ranges::transform(traced.launches, std::back_inserter(analysed.launches), &Ref<ObservedLaunch>::index);
    return analysed;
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

OpenedFile::OpenedFile(FileContents contents, const FilePath& path, const GraphName& preferred)
    : path(path),
      document(documentOf(contents)),
      linker(absolutePath(path).parent_path()),
      isRecording(!std::holds_alternative<Document>(contents)) {
    if (auto* observed = std::get_if<TracePointer>(&contents)) {
        trace = std::move(*observed);
        const auto named = std::ranges::find(document.graphs, preferred, &Graph::name);
        if (named != document.graphs.end()) {
            graphIndex = named - document.graphs.begin();
        } else if (const Ref<ObservedGraph> busiest = busiestGraph(*trace)) {
            graphIndex = busiest.index;
        }
        topology = topologyOf(trace, graphIndex);
        shown = analyseGraph(*trace, graphIndex);
        return;
    }
    topology = std::make_shared<Topology>(document.graphs.front());
    if (auto* runs = std::get_if<Recording>(&contents)) {
        setRecording(std::move(*runs));
    } else {
        document.linked = linker.link(document);
    }
}

void OpenedFile::setRecording(Recording runs) {
    recording = std::move(runs);
    shown = AnalysedRun{recording.latest()};
    baseline = AnalysedRun{recording.baseline};
}

OpenedFile OpenedFile::read(const FilePath& path, const FilePath& joined, const GraphName& preferred) {
    OpenedFile file;
    try {
        file = OpenedFile(joined.empty() ? openFile(path) : openTogether(path, joined), path, preferred);
        file.joinedPath = joined;
        if (std::error_code absent; !file.isRecording && is_regular_file(recordingBeside(path), absent)) {
            FileContents contents = openFile(recordingBeside(path));
            if (auto* runs = std::get_if<Recording>(&contents)) {
                file.setRecording(std::move(*runs));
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
