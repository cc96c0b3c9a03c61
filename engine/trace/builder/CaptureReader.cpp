#include "engine/trace/builder/CaptureReader.h"

#include "engine/trace/Pointers.h"

namespace heddle::building {

void CaptureReader::apply(const raw::CaptureBegan& began) {
    m_context.addCall(began.call, HostSpanKind::OtherCall);
    if (began.call.error) {
        return;
    }
    auto& captures = m_context.seen().captures;
    captures.push_back({.process = m_context.process(),
                        .thread = m_context.thread(began.call.thread),
                        .start = began.call.start,
                        .name = began.ranges.empty() ? "" : m_context.text(began.ranges.back()),
                        .stack = m_context.stack(began.call.stack)});
    m_open[began.capture] = {lastOf(captures), began.call.thread, began.device};
}

void CaptureReader::apply(const raw::CaptureEnded& ended) {
    m_context.addCall(ended.call, HostSpanKind::OtherCall);
    if (!ended.capture) {
        return;
    }
    const OpenCapture open = lookUp(m_open, ended.capture, "a capture");
    ObservedCapture& capture = m_context.seen().captures[open.capture.index];
    capture.error = m_context.text(ended.call.error);
    capture.end = ended.call.end;
    capture.endStack = m_context.stack(ended.call.stack);
    m_context.addSpan({capture.start, ended.call.end}, open.thread, "capture", HostSpanKind::Capture);
    if (ended.graph) {
        if (const auto earlier = std::exchange(m_captureOfGraph[ended.graph], open.capture)) {
            m_partsOfGraph[ended.graph].insert(earlier);
        }
    }
    m_open.erase(ended.capture);
}

Ref<ObservedCapture> CaptureReader::openFor(std::uint32_t thread, std::uint32_t device) const {
    Ref<ObservedCapture> own;
    Ref<ObservedCapture> latest;
    for (const auto& [id, open] : m_open) {
        if (open.device == device) {
            (open.thread == thread ? own : latest) = open.capture;
        }
    }
    return own ? own : latest;
}

void CaptureReader::apply(const raw::UncapturedWork& work) {
    const auto capture = openFor(work.call.thread, work.device);
    if (capture && !work.call.error) {
        NodeDetails details{.name = m_context.draft().nameOf(work.kind, m_context.text(work.symbol)),
                            .stack = m_context.stack(work.call.stack)};
        if (work.arguments) {
            details.argumentPointers = pointersIn(*work.arguments, "");
        }
        m_context.seen().captures[capture.index].beside.push_back({plausible(work.call.start),
                                                                   m_context.thread(work.call.thread), work.kind,
                                                                   std::move(details), work.isRelaxed});
    }
}

void CaptureReader::apply(const raw::CallFailed& failed) {
    const FailedCall call{plausible(failed.call.start), m_context.thread(failed.call.thread),
                          m_context.text(failed.runtimeCall ? failed.runtimeCall : failed.call.name),
                          m_context.text(failed.call.error), m_context.stack(failed.call.stack)};
    m_context.seen().failures.push_back(call);
    for (const raw::CaptureId id : failed.invalidated) {
        if (const auto open = m_open.find(id); open != m_open.end()) {
            auto& brokenBy = m_context.seen().captures[open->second.capture.index].brokenBy;
            brokenBy = brokenBy.value_or(call);
        }
    }
}

std::set<Ref<ObservedCapture>> CaptureReader::capturesIn(raw::GraphId graph) const {
    const auto parts = m_partsOfGraph.find(graph);
    auto captures = parts != m_partsOfGraph.end() ? parts->second : std::set<Ref<ObservedCapture>>();
    if (const auto own = m_captureOfGraph.find(graph); own != m_captureOfGraph.end()) {
        captures.insert(own->second);
    }
    return captures;
}

void CaptureReader::noteCopy(const raw::GraphCopied& copied) {
    if (auto captures = capturesIn(copied.from); !captures.empty()) {
        m_partsOfGraph[copied.to].merge(captures);
    }
    if (const auto found = m_captureOfGraph.find(copied.from); found != m_captureOfGraph.end() && !copied.embedded) {
        m_captureOfGraph.insert_or_assign(copied.to, Ref<ObservedCapture>{found->second});
    }
}

std::string CaptureReader::nameOf(raw::GraphId graph) const {
    const auto found = m_captureOfGraph.find(graph);
    return found == m_captureOfGraph.end() ? "" : m_context.seen().captures[found->second.index].name;
}

void CaptureReader::tie(const raw::Listing& listing, Ref<ObservedGraph> graph) {
    std::set<raw::GraphId> graphs{listing.graph};
    for (const raw::GraphNode& node : listing.nodes) {
        if (node.parent) {
            graphs.insert({static_cast<std::uint32_t>(node.id >> 32U)});
        }
    }
    const auto own = m_captureOfGraph.find(listing.graph);
    for (const raw::GraphId id : graphs) {
        for (const Ref<ObservedCapture> each : capturesIn(id)) {
            if (ObservedCapture& capture = m_context.seen().captures[each.index]; !capture.graph) {
                capture.graph = graph;
                Ref<Stack>& stack = m_context.trace().graphs[graph.index].stack;
                stack = stack ? stack : capture.stack;
                capture.isPart = own == m_captureOfGraph.end() || own->second != each;
            }
        }
    }
}

} // namespace heddle::building
