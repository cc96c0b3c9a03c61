#include "engine/formats/hrec/RunCollector.h"

#include "engine/base/Error.h"
#include "engine/formats/heddle/DocumentFile.h"
#include "engine/trace/DesignedGraph.h"

#include <algorithm>

namespace heddle {
namespace {

void requireSound(const TracedLaunch& launch, const Run& run) {
    if (!std::ranges::is_sorted(launch.spans, {}, &Span::start)) {
        throw Error("a launch's spans are out of order");
    }
    for (const Span& span : launch.spans) {
        if (span.node && *span.node >= run.topology.size()) {
            throw Error("a span names a node that its graph does not have");
        }
        if (span.end < span.start) {
            throw Error("a span ends before it starts");
        }
    }
}

void requireSound(const BufferContents& buffer) {
    if (!buffer.isWhole() &&
        buffer.bytes.size() != (sizeOf(buffer.type) * std::min(buffer.count, BufferContents::maxElements)).value) {
        throw Error("a buffer's contents do not match its size");
    }
}

void requireSound(const NodeInspected& inspected) {
    for (const auto* tensors : {&inspected.before, &inspected.after}) {
        std::ranges::for_each(*tensors, [](const BufferContents& tensor) { requireSound(tensor); });
    }
}

} // namespace

RunPointer RunCollector::add(Event event) {
    gather(std::move(event));
    return m_trace.runs.empty() ? nullptr : latestRun(share(take()));
}

void RunCollector::gather(Event event) {
    if (auto* device = std::get_if<DeviceInfo>(&event)) {
        m_device = std::move(*device);
    } else if (auto* started = std::get_if<RunStarted>(&event)) {
        Document document = readDocument(started->document, "the run's graph");
        document.linked.files = started->files;
        Topology topology(withCaptured(document.graphs.front(), started->captured));
        m_open = Run{.device = m_device,
                     .document = std::move(document),
                     .topology = std::move(topology),
                     .started = std::move(*started)};
        m_launches.clear();
    } else if (std::holds_alternative<Failed>(event)) {
        m_open.reset();
    } else if (m_open) {
        addToRun(event);
    }
}

void RunCollector::addToRun(Event& event) {
    Run& run = *m_open;
    std::visit(Overloaded{[&](Updated& update) { run.update = std::move(update); },
                          [&](TracedLaunch& launch) {
                              requireSound(launch, run);
                              m_launches.push_back(std::move(launch));
                          },
                          [&](TimedLaunches& timed) {
                              run.totals.insert(run.totals.end(), timed.totals.begin(), timed.totals.end());
                          },
                          [&](BufferContents& buffer) {
                              requireSound(buffer);
                              run.buffers.push_back(std::move(buffer));
                          },
                          [&](ReplayChecked& replay) { run.replay = std::move(replay); },
                          [&](DebugAnswer& answer) { run.answer = std::move(answer); },
                          [&](NodeInspected& inspected) {
                              requireSound(inspected);
                              run.inspected = std::move(inspected);
                          },
                          [&](Logged& entry) { run.log.push_back(std::move(entry)); },
                          [&](RunEnded& end) {
                              run.droppedRecords = end.droppedRecords;
                              run.complete = true;
                              keepUnfinished();
                          },
                          [](auto&) {}},
               event);
}

bool RunCollector::keepUnfinished() {
    if (!m_open) {
        return false;
    }
    m_open->graph = addDesignedGraph(m_trace, m_open->document, m_open->topology);
    m_trace.executables.push_back({m_open->graph, {0}});
    std::vector<Ref<Work>> works(m_open->topology.size());
    for (const TracedLaunch& launch : std::exchange(m_launches, {})) {
        addLaunch(launch, works);
    }
    m_trace.runs.push_back(*std::exchange(m_open, std::nullopt));
    return true;
}

void RunCollector::addLaunch(const TracedLaunch& launch, std::vector<Ref<Work>>& works) {
    const auto added = addTo(m_trace.launches, ObservedLaunch{lastOf(m_trace.executables), m_open->graph});
    m_open->launches.push_back(added);
    const Nanoseconds first = launch.spans.empty() ? Nanoseconds{} : launch.spans.front().start;
    const auto inLaunch = [&](std::optional<Nanoseconds> time) { return time ? std::optional(*time - first) : time; };
    const Nanoseconds shift = m_nextStart - first;
    Nanoseconds length{};
    for (const Span& span : launch.spans) {
        GpuSpan placed{span.start + shift, span.end + shift, {}, {0}, added};
        if (span.node) {
            Ref<Work>& work = works[*span.node];
            placed.work = work ? work : work = addWork(*span.node);
            placed.node = {*span.node};
        } else {
            placed.work = addTo(m_trace.works, Work{span.kind});
        }
        const auto ref = addTo(m_trace.spans, placed);
        m_trace.launches.back().spans.push_back(ref);
        if (span.trigger || span.waitStart || span.waitEnd) {
            m_trace.stamps.push_back({ref, inLaunch(span.trigger), inLaunch(span.waitStart), inLaunch(span.waitEnd)});
        }
        length = std::max(length, span.end - first);
    }
    // Only a damaged file has launches that last for years. They pile up there, so that no time overflows.
    constexpr Nanoseconds latestStart = std::chrono::years(10);
    const std::chrono::microseconds next = std::chrono::ceil<std::chrono::microseconds>(m_nextStart + length * 5 / 4);
    m_nextStart = std::min<Nanoseconds>(next + std::chrono::microseconds(1), latestStart);
}

Ref<Work> RunCollector::addWork(NodeIndex index) {
    const Node& node = m_open->topology.node(index);
    const auto* kernel = node.as<Kernel>();
    const std::string name = kernel != nullptr ? kernel->function.text : std::string(spell(node.kind()));
    Ref<WorkName> saved = m_trace[m_open->graph].detailsOf(index).name;
    Ref<WorkName>& named = saved ? saved : m_names[name];
    Work work{node.kind(), named ? named : named = addTo(m_trace.names, WorkName{{}, name, name, name})};
    if (kernel != nullptr) {
        work.grid = kernel->grid;
        work.block = kernel->block;
    }
    return addTo(m_trace.works, work);
}

Trace RunCollector::take() {
    Trace trace = std::exchange(m_trace, {});
    m_names.clear();
    m_nextStart = {};
    if (!trace.runs.empty()) {
        trace.source = TraceSource::Runs;
        trace.processes = {{.devices = {trace.runs.back().device}}};
        trace.streams = {{.process = {0}}};
        nameGraphs(trace);
        trace.document = trace.runs.back().document;
    }
    return trace;
}

} // namespace heddle
