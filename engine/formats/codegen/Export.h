#pragma once

#include "engine/base/OutputTarget.h"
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

/// For a project that compiles the linked sources itself. ExportPaths::output is the header.
struct CppPair {
    std::string header;
    std::string source;
};

/// Whether a C++ export to that name is a pair, and not a program.
bool namesCppPair(const std::filesystem::path& output);
/// Throws as exportCpp does, and for a kernel, type or variable that another file cannot reach.
CppPair exportCppPair(const Document& document, const Graph& graph, const ExportPaths& paths);
/// The source goes beside the header, as ".cu". Throws OutputError, and changes neither, if one is among the `inputs`,
/// or if the source would replace a file that Heddle did not write.
void writeCppPair(const Document& document, const Graph& graph, const ExportPaths& paths, const Paths& inputs);

/// Any graph. With a run, the nodes that it has by name carry their measured times.
std::string exportDot(const Document& document, const Graph& graph, const Run* run = nullptr);
/// A graph of a trace, with short kernel names and the times of its launches.
std::string exportDot(const TracePointer& trace, Ref<ObservedGraph> graph);

} // namespace heddle
