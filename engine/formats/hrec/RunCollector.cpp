#include "engine/formats/hrec/RunCollector.h"

#include "engine/base/Error.h"
#include "engine/formats/heddle/DocumentFile.h"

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

void addToRun(Run& run, Event& event) {
    std::visit(Overloaded{[&](Updated& update) { run.update = std::move(update); },
                          [&](TracedLaunch& launch) {
                              requireSound(launch, run);
                              run.launches.push_back(std::move(launch));
                          },
                          [&](TimedLaunches& timed) {
                              run.totals.insert(run.totals.end(), timed.totals.begin(), timed.totals.end());
                          },
                          [&](BufferContents& buffer) {
                              requireSound(buffer);
                              run.buffers.push_back(std::move(buffer));
                          },
                          [&](Logged& entry) { run.log.push_back(std::move(entry)); },
                          [&](RunEnded& end) {
                              run.droppedRecords = end.droppedRecords;
                              run.complete = true;
                          },
                          [](auto&) {}},
               event);
}

} // namespace

RunPointer RunCollector::add(Event event) {
    if (auto* device = std::get_if<DeviceInfo>(&event)) {
        m_device = std::move(*device);
    } else if (auto* started = std::get_if<RunStarted>(&event)) {
        Document document = readDocument(started->document, "the run's graph");
        document.linked.files = started->files;
        Topology topology(document.graphs.front());
        m_open = std::make_shared<Run>(Run{m_device, std::move(*started), std::move(document), std::move(topology)});
    } else if (std::holds_alternative<Failed>(event)) {
        m_open.reset();
    } else if (m_open) {
        addToRun(*m_open, event);
    }
    return m_open && m_open->complete ? takeUnfinished() : nullptr;
}

RunPointer RunCollector::takeUnfinished() {
    return std::exchange(m_open, nullptr);
}

} // namespace heddle
