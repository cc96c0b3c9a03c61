#include "engine/trace/Trace.h"
#include "tests/benchmarks/Measuring.h"
#include "tests/benchmarks/Rows.h"
#include "tests/support/LargeGraphs.h"
#include "ui/timeline/TimelineView.h"

#include <QCoreApplication>
#include <QKeyEvent>

namespace heddle::benchmark {
namespace {

/// Made-up times: 10,000 launches of 1,000 nodes, on four streams.
TracePointer tenMillionSpans() {
    constexpr std::uint32_t nodes = 1000;
    constexpr std::uint32_t launches = 10'000;
    constexpr std::uint32_t streams = 4;
    constexpr Nanoseconds step{4000};
    auto trace = std::make_shared<Trace>();
    trace->processes.push_back({.id = 1, .command = "made up"});
    trace->threads.push_back({.process = {0}, .id = 1});
    trace->labels = {"cudaGraphLaunch"};
    for (std::uint32_t stream = 0; stream < streams; ++stream) {
        trace->streams.push_back({.process = {0}, .id = stream});
        const std::string name = "kernel " + std::to_string(stream);
        trace->names.push_back({.whole = name, .brief = name, .family = name});
        trace->works.push_back({.name = {stream}});
    }
    trace->graphs.push_back({.process = {0},
                             .topology = Topology(largeDocument(test::GraphShape::Random, nodes).graphs.front()),
                             .nodes = std::vector<NodeDetails>(nodes, {.name = {0}})});
    trace->executables.push_back({.graph = {0}, .process = {0}});
    trace->spans.reserve(std::size_t{nodes} * launches);
    for (std::uint32_t launch = 0; launch < launches; ++launch) {
        const Nanoseconds start = step * (nodes + 50) * launch;
        trace->hostSpans.push_back({start, start + 5 * step, {0}, {0}, HostSpanKind::GraphLaunch});
        trace->launches.push_back({.executable = {0}, .graph = {0}, .call = {launch}});
        for (std::uint32_t node = 0; node < nodes; ++node) {
            const Nanoseconds begin = start + step * (node + 5);
            trace->spans.push_back(
                {begin, begin + step * (1 + node % 7) / 2, {node % streams}, {node % streams}, {launch}, {node}});
        }
    }
    seal(*trace);
    return trace;
}

} // namespace

void measureTimeline(const QDir& /*scratch*/) {
    ui::Session session;
    ui::TimelineView view(session, ui::TimelineView::Shows::Program);
    view.resize(1920, 1080);
    view.show();
    session.reset(tenMillionSpans());
    runUntil([&] { return !session.isBusy() && !ui::hasBusyJobs(view); });
    QKeyEvent fit(QEvent::KeyPress, Qt::Key_F, {});
    QCoreApplication::sendEvent(&view, &fit);
    QCoreApplication::processEvents();
    reportFrames("timeline, 10 million spans", panAndZoom(*view.viewport(), 56));
}

} // namespace heddle::benchmark
