#pragma once

#include "engine/base/OutputTarget.h"
#include "engine/trace/Trace.h"

/// The names that users give to a program's graphs. They lie in a file beside the recording, dump or trace, which
/// itself never changes. docs/formats.md describes it.
namespace heddle {

/// "run.hrec.names.json" for "run.hrec".
std::filesystem::path namesFileOf(const std::filesystem::path& file);

/// The trace that was read from these files, with the names that lie beside them. The first file's win. Names that
/// cannot be read give a warning.
TracePointer withGivenNames(const TracePointer& trace, const Paths& files);

/// Keeps the name beside `file`. An empty one brings back the original. Throws Error if another graph has the name, and
/// FileError if the names cannot be read or written.
void giveName(const Trace& trace, Ref<ObservedGraph> graph, const GraphName& name, const std::filesystem::path& file);

} // namespace heddle
