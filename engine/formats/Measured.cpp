#include "engine/formats/Measured.h"

#include "engine/base/Error.h"
#include "engine/formats/NameTable.h"

namespace heddle {
namespace {

using importing::addTo;

Ref<Work> addDesignedWork(Trace& trace, const Node& node) {
    const auto* kernel = node.as<Kernel>();
    const std::string name = kernel != nullptr ? kernel->function.text : std::string(spell(node.kind()));
    Work work{node.kind(), addTo(trace.names, WorkName{{}, name, name, name})};
    if (kernel != nullptr) {
        work.grid = kernel->grid;
        work.block = kernel->block;
    }
    return addTo(trace.works, work);
}

/// A run has only the times within each launch, so launches follow each other at round times. Returns the next one.
Nanoseconds addDesignedRun(Trace& trace, const Run& run, Nanoseconds start) {
    const auto graph = addTo(trace.graphs, ObservedGraph{.process = {0}, .topology = run.topology});
    const auto executable = addTo(trace.executables, ObservedExecutable{graph, {0}});
    std::vector<Ref<Work>> works(run.topology.size());
    for (const TracedLaunch& traced : run.launches) {
        const auto launch = addTo(trace.launches, ObservedLaunch{executable, graph});
        Nanoseconds end = start;
        for (const Span& span : traced.spans) {
            GpuSpan& added = trace.spans.emplace_back(GpuSpan{start + span.start, start + span.end, {}, {0}, launch});
            if (span.node) {
                Ref<Work>& work = works[*span.node];
                added.work = work ? work : work = addDesignedWork(trace, run.topology.node(*span.node));
                added.node = {*span.node};
            } else {
                added.work = addTo(trace.works, Work{span.kind});
            }
            end = std::max(end, added.end);
        }
        start = std::chrono::ceil<std::chrono::microseconds>(end + (end - start) / 4) + std::chrono::microseconds(1);
    }
    return start;
}

} // namespace

Measured measuredIn(const FileContents& contents) {
    if (const auto* trace = std::get_if<TracePointer>(&contents)) {
        return {*trace, false};
    }
    const auto* recording = std::get_if<Recording>(&contents);
    if (recording == nullptr || recording->runs.empty()) {
        throw Error("a document has no measured times; run it with \"heddle run -o run.hrec\", and export that");
    }
    auto trace = std::make_shared<Trace>();
    trace->processes.push_back({.devices = {recording->latest()->device}});
    trace->streams.push_back({.process = {0}});
    Nanoseconds start{};
    for (const RunPointer& run : recording->runs) {
        start = addDesignedRun(*trace, *run, start);
    }
    seal(*trace);
    return {std::move(trace), true};
}

std::string exactMicroseconds(Nanoseconds time) {
    const auto size = std::chrono::abs(time).count();
    return fmt::format("{}{}.{:03}", time.count() < 0 ? "-" : "", size / 1000, size % 1000);
}

} // namespace heddle
