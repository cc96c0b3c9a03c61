#pragma once

#include "engine/formats/Counts.h"
#include "engine/trace/Trace.h"
#include "tests/support/Suite.h"

namespace heddle::test {

/// Under tests/data/corpus.
std::string corpusPath(const std::string& name);
/// Decompressed.
std::string corpusText(const std::string& name);

/// A new file that lasts as long as the test program. Its name has no ending.
std::string fileWith(std::string_view bytes);
std::string gzipped(std::string_view bytes);
std::string replacedIn(const std::string& text, std::string_view from, std::string_view to);

TracePointer traceAt(const std::string& path);
TracePointer traceFrom(std::string_view bytes);
/// The message that opening gives, or "opened".
QString refusalOf(std::string_view bytes);
/// Every count, name and warning as text, for comparing two readings.
QString fingerprintOf(const FileContents& contents);

using MadeUpEdges = std::vector<std::pair<int, int>>;
/// A cluster of a plain dump. A label that starts with "graph_" is a child, and any other a kernel.
std::string clusterOf(int graph, const std::vector<std::string>& labels, const MadeUpEdges& edges = {});
std::string dumpOf(const std::string& clusters);

/// Times are in microseconds.
std::string kernelEvent(std::string_view name, int start, int duration, int correlation, int stream = 7,
                        std::string_view moreArguments = {});
std::string callEvent(std::string_view name, int start, int correlation, int process = 1);
std::string traceOf(const std::vector<std::string>& events);

} // namespace heddle::test
