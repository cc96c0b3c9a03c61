#pragma once

#include "engine/analysis/RunAnalysis.h"
#include "engine/base/OutputTarget.h"
#include "engine/formats/OpenFile.h"
#include "engine/model/Linker.h"
#include "ui/model/FilePath.h"

namespace heddle::ui {

/// The analysis is null exactly when the run is.
struct AnalysedRun {
    RunPointer run;
    std::shared_ptr<const RunAnalysis> analysis = run ? std::make_shared<const RunAnalysis>(analyse(*run)) : nullptr;
};
/// Empty if the graph has no traced launch.
AnalysedRun analyseGraph(const TracePointer& trace, std::size_t graph);
std::shared_ptr<const Topology> topologyOf(const TracePointer& trace, std::size_t graph);
/// The recording that a document is shown with, if that file is there.
std::filesystem::path recordingBeside(std::filesystem::path document);

/// A file, with all that is slow to derive from it. It can be made on any thread.
struct OpenedFile {
    OpenedFile() = default;
    /// Of a trace, it prepares the graph of this name, or else the busiest.
    OpenedFile(const FileContents& contents, const FilePath& path, const GraphName& preferred = GraphName(""));
    /// Never throws: a failure leaves `topology` null and says why in `error`.
    static OpenedFile read(const FilePath& path, const Paths& others, const GraphName& preferred = GraphName(""));
    bool isObserved() const { return trace && !trace->hasCode(); }

    FilePath path;
    Paths otherPaths;
    Document document;
    std::size_t graphIndex = 0;
    std::shared_ptr<const Topology> topology;
    Linker linker;
    bool isRecording = false;
    /// Null for a document that has no recording beside it.
    TracePointer trace;
    AnalysedRun shown;
    AnalysedRun baseline;
    std::string error;
};

} // namespace heddle::ui
