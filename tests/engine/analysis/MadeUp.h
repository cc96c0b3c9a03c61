#pragma once

#include "engine/trace/Trace.h"

/// Graphs and runs with made-up times, for tests of what is derived from them.
namespace heddle::test {

/// Nodes are "name", "name:kind" or "parent/name:kind", and kernels by default; a body follows its parent. Edges are
/// "a>b" (full), "a~b" (programmatic) or "a^b" (launch order). Both lists are parted by spaces.
Document sketch(const std::string& nodes, const std::string& edges = {});

Nanoseconds us(double microseconds);

/// In microseconds. An empty name makes an unmatched span.
struct MadeUpSpan {
    std::string node;
    double start = 0;
    double end = 0;
    std::optional<double> trigger;
    std::optional<double> waitStart;
    std::optional<double> waitEnd;
};
using MadeUpLaunch = std::vector<MadeUpSpan>;

/// A run that a test may change, and that keeps its trace alive.
struct MadeUpRun : Run {
    RunPointer original;
};

/// Spans get their kinds, order and iterations as the GPU process would give them.
MadeUpRun madeUpRun(const Document& document, const std::vector<MadeUpLaunch>& launches,
                    const std::vector<double>& totals = {});
BufferContents madeUpBuffer(const std::string& name, const std::vector<float>& values);
RunPointer shared(MadeUpRun run);
/// As it reads from a file.
TracePointer recordingOf(const RunPointer& run, const RunPointer& baseline = {},
                         const std::vector<JournalEntry>& journalEntries = {});

/// An upload, then a producer that runs 120 µs and triggers at 20, a consumer that works 30 µs, waits and works 20,
/// and a reduction.
MadeUpRun pipelineRun(EdgeType edge);

} // namespace heddle::test
