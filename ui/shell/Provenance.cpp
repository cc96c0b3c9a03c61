#include "ui/shell/Provenance.h"

#include "ui/model/Observed.h"
#include "ui/widgets/Text.h"

#include <fmt/format.h>

namespace heddle::ui {
namespace {

QString softwareOf(const DeviceInfo& device) {
    return QString("Driver %1.%2 · ").arg(device.driverVersion / 1000).arg(device.driverVersion % 1000 / 10) +
           (device.cuptiVersion.empty() ? "not traced: " + qt(device.tracingProblem)
                                        : "CUPTI " + qt(device.cuptiVersion));
}

} // namespace

QString deviceDescription(const DeviceInfo& device) {
    return qt(fmt::format("{}: compute capability {}.{}, {}, {}.\n", device.name, device.capability / 10,
                          device.capability % 10, counted(device.multiprocessors, "multiprocessor"),
                          formatBytes(device.memory))) +
           softwareOf(device);
}

bool showsLastGoodCode(const Session& session) {
    const SourceFacts* facts = session.trace.runIsStale() ? session.document.get().currentFacts() : nullptr;
    return facts != nullptr && !facts->compiled();
}

QString sourceOfNumbers(const Session& session) {
    const RunPointer& run = session.trace.run();
    if (!run) {
        return "Nothing measured yet";
    }
    QStringList parts{(session.trace.runIsLive() ? "Live on " : "Recorded on ") + qt(run->device.name) +
                          (showsLastGoodCode(session)   ? ", stale: the last code that compiled"
                           : session.trace.runIsStale() ? ", before the last edit"
                                                        : ""),
                      softwareOf(run->device)};
    if (!run->device.cuptiVersion.empty()) {
        parts << (run->droppedRecords == 0 ? "no records" : qt(counted(run->droppedRecords, "record"))) + " dropped";
    }
    if (const std::uint64_t unmatched = session.trace.analysis()->unmatchedSpans; unmatched > 0) {
        parts << qt(counted(unmatched, "span")) + " not tied to a node";
    }
    if (!run->complete) {
        parts << "cut short";
    }
    return parts.join(" · ");
}

QString matchedRecords(const Trace& trace, const SpanTotals& spans) {
    const std::uint64_t inGraphs = spans.matched + spans.unmatched;
    QStringList parts;
    if (spans.unmatched != 0) {
        parts << QString("%1 of %2 not matched to a node").arg(grouped(spans.unmatched), countOf(inGraphs, "record"));
    } else if (inGraphs != 0) {
        const bool hasEdges =
            std::ranges::any_of(trace.graphs, [](const auto& graph) { return graph.edges != EdgeKnowledge::None; });
        parts << QString(!hasEdges       ? "%1 in graph launches"
                         : inGraphs == 1 ? "%1 matched to a node"
                                         : "All %1 matched to a node")
                     .arg(countOf(inGraphs, "record"));
    }
    if (!trace.ambiguous.empty()) {
        parts << grouped(trace.ambiguous.size()) + " ambiguous";
    }
    if (spans.outsideGraphs != 0) {
        parts << (parts.isEmpty() ? countOf(spans.outsideGraphs, "record") : grouped(spans.outsideGraphs)) +
                     " outside graphs";
    }
    return parts.isEmpty() ? "Nothing was timed on a GPU" : parts.join(" · ");
}

QString overlapCaveat(const Session& session, const Runner& runner) {
    const auto isOld = [](const DeviceInfo& device) {
        return device.capability != 0 && !device.overlapsProgrammaticEdges();
    };
    const DeviceInfo* old = !session.document.isReadOnly() && runner.gpu().device() && isOld(*runner.gpu().device())
                                ? &*runner.gpu().device()
                                : nullptr;
    if (session.trace.run() && isOld(session.trace.run()->device)) {
        old = &session.trace.run()->device;
    }
    if (old == nullptr || std::ranges::none_of(session.document.graph().edges, isProgrammatic, &Edge::type)) {
        return {};
    }
    return qt(old->name) + " is older than Hopper: programmatic edges cannot overlap, and run as default edges";
}

} // namespace heddle::ui
