#pragma once

#include "engine/model/Document.h"
#include "engine/trace/Trace.h"

#include <filesystem>

/// A graph as a program or as DOT, described in docs/export.md.
namespace heddle {

struct ExportPaths {
    /// The file that was opened. Its folder holds the linked files, and its name names the program.
    std::filesystem::path document;
    /// The file to be written. The program names the linked files from its folder.
    std::filesystem::path output;
};

/// The document must be linked and have current facts. Both throw Error, naming the nodes, for a graph that Heddle
/// would not run; exportPython also for what cuda.core cannot express.
std::string exportCpp(const Document& document, const Graph& graph, const ExportPaths& paths);
std::string exportPython(const Document& document, const Graph& graph, const ExportPaths& paths);

/// Any graph. With a run, the nodes that it has by name carry their measured times.
std::string exportDot(const Document& document, const Graph& graph, const Run* run = nullptr);
/// A graph of a trace, with short kernel names and the times of its launches.
std::string exportDot(const TracePointer& trace, Ref<ObservedGraph> graph);

} // namespace heddle
