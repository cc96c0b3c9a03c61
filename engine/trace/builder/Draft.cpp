#include "engine/trace/builder/Draft.h"

#include "engine/base/Limits.h"
#include "engine/base/OneLine.h"
#include "engine/trace/WorkNames.h"

#include <algorithm>

namespace heddle::building {

Nanoseconds plausible(Nanoseconds time) {
    if (!isPlausible(time)) {
        throw Contradiction("has a time that is years from the start");
    }
    return time;
}

Dim3 dimensionsOf(raw::Size3 size) {
    return {size.x, size.y, size.z};
}

Ref<WorkName> Draft::nameOf(Kind kind, const std::string& text) {
    if (text.empty()) {
        return {};
    }
    Ref<WorkName>& name = names[text];
    if (!name) {
        trace.names.push_back(kind == Kind::Kernel ? nameOfKernel(text) : WorkName{"", text, text, text});
        name = lastOf(trace.names);
    }
    return name;
}

Ref<std::string> Draft::labelOf(const std::string& text) {
    Ref<std::string>& label = labels[text];
    if (!label) {
        trace.labels.push_back(text);
        label = lastOf(trace.labels);
    }
    return label;
}

Ref<ObservedGraph> Draft::addGraph(ObservedGraph graph) {
    nodes += graph.topology.size();
    limits::requireNodes(nodes);
    trace.graphs.push_back(std::move(graph));
    return lastOf(trace.graphs);
}

Context::Context(Draft& draft) : m_draft(draft) {
    draft.trace.processes.emplace_back();
    draft.seen.exited.emplace_back();
    m_process = lastOf(draft.trace.processes);
}

void Context::apply(const raw::Text& text) {
    if (!m_texts.emplace(text.id, text.text).second) {
        throw Contradiction("defines a text twice");
    }
}

void Context::apply(const raw::ThreadNamed& named) {
    const auto ref = thread(named.thread);
    trace().threads[ref.index].name = named.name;
}

void Context::apply(const raw::Device& device) {
    constexpr std::uint32_t maxDevices = 1024;
    if (device.ordinal >= maxDevices) {
        throw Contradiction("describes a GPU whose ordinal is too large");
    }
    auto& devices = trace().processes[m_process.index].devices;
    devices.resize(std::max<std::size_t>(devices.size(), device.ordinal + 1));
    devices[device.ordinal] = {device.name,   device.capability,    device.multiprocessors,
                               device.memory, device.driverVersion, device.cuptiVersion};
    m_busOfOrdinal[device.ordinal] = device.busId;
    const std::uint32_t place = gpu(device.ordinal);
    seen().gpus[place] = device.name;
}

Ref<CodePlace> Context::place(raw::PlaceId id) {
    Ref<CodePlace>& ref = m_places[id];
    if (!ref) {
        trace().sources.places.emplace_back();
        ref = lastOf(trace().sources.places);
    }
    return ref;
}

void Context::apply(const raw::StackEntry& entry) {
    constexpr std::uint32_t maxDepth = 1024;
    const KnownStack caller = lookUp(m_stacks, entry.caller, "a stack");
    if (caller.depth >= maxDepth || m_stacks.contains(entry.id)) {
        throw Contradiction("defines a stack twice, or one that is too deep");
    }
    trace().sources.stacks.push_back({caller.stack, place(entry.place)});
    m_stacks[entry.id] = {lastOf(trace().sources.stacks), caller.depth + 1};
}

void Context::apply(const raw::PlaceFound& found) {
    constexpr std::size_t maxInlined = 32;
    std::vector<Ref<Frame>> frames;
    for (SourceLine line : std::span(found.lines).last(std::min(found.lines.size(), maxInlined))) {
        for (std::string* text : {&line.function, &line.file, &line.text}) {
            *text = oneLine(*text);
        }
        Ref<Frame>& frame = m_draft.frames[line];
        if (!frame) {
            trace().sources.frames.push_back(frameOf(std::move(line)));
            frame = lastOf(trace().sources.frames);
        }
        frames.push_back(frame);
    }
    const Ref<CodePlace> ref = place(found.id);
    trace().sources.places[ref.index].frames = std::move(frames);
}

const std::string& Context::text(raw::TextId id) const {
    return lookUp(m_texts, id, "a text");
}

Ref<ObservedThread> Context::thread(std::uint32_t id) {
    Ref<ObservedThread>& ref = m_threads[id];
    if (!ref) {
        trace().threads.push_back({m_process, id, ""});
        ref = lastOf(trace().threads);
    }
    return ref;
}

std::uint32_t Context::gpu(std::uint32_t ordinal) {
    const std::string& bus = m_busOfOrdinal[ordinal];
    const std::string key = bus.empty() ? fmt::format("GPU {}", ordinal) : bus;
    const auto [entry, isNew] = m_draft.gpuOfBus.try_emplace(key, seen().gpus.size());
    if (isNew) {
        seen().gpus.push_back(key);
    }
    return entry->second;
}

Ref<HostSpan> Context::addSpan(TimeRange range, std::uint32_t threadId, const std::string& label, HostSpanKind kind) {
    trace().hostSpans.push_back({plausible(range.start), std::max(range.start, plausible(range.end)),
                                 m_draft.labelOf(label), thread(threadId), kind});
    return lastOf(trace().hostSpans);
}

Ref<HostSpan> Context::addCall(const raw::Call& call, HostSpanKind kind) {
    return addSpan({call.start, call.end}, call.thread, text(call.name), kind);
}

} // namespace heddle::building
