#include "ui/timeline/TimelineText.h"

#include "engine/analysis/report/TraceTables.h"
#include "ui/model/Observed.h"
#include "ui/timeline/BlockContents.h"
#include "ui/timeline/Rows.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Theme.h"

namespace heddle::ui {
namespace {

/// Null where there is none, and for a node that the user has named.
const WorkName* workNameOf(Entry entry) {
    const Trace& trace = entry.trace();
    const GpuSpan& span = *entry.gpuSpan();
    const Ref<ObservedGraph> graph = entry.graph();
    if (graph && trace.hasCode()) {
        return nullptr;
    }
    const Ref<WorkName> ofNode = graph ? trace[graph].nodes[span.node.index].name : Ref<WorkName>{};
    const Ref<WorkName> name = ofNode || !span.work ? ofNode : trace[span.work].name;
    return name ? &trace[name] : nullptr;
}

QStringList overlapLines(Entry span, const Overlap& times) {
    const QString producer = nameOf(span);
    if (times.overlap == Nanoseconds{}) {
        return {"Did not overlap " + producer};
    }
    const QString after = QString("Ran %1 after %2 ended").arg(qt(times.after), producer);
    if (!times.work) {
        return {QString("Overlapped %1 for %2; its wait was not timed").arg(producer, qt(times.overlap)), after};
    }
    return {QString("Worked %1 beside %2").arg(qt(*times.work), producer),
            QString("Waited %1 for %2").arg(qt(*times.waiting), producer), after};
}

QString extentLine(const Block& block) {
    const Entry entry = block.entry();
    const auto line = [&](Nanoseconds origin) {
        const QString from = qt(block.range.start - origin);
        const QString to = qt(block.range.end - origin);
        return QString("%1, from %2%3").arg(qt(block.range.length()), from, to == from ? QString() : " to " + to);
    };
    if (!entry.track->hasUnmeasuredGaps()) {
        return line({});
    }
    if (entry.launch() != (*block.row)[block.first + block.count - 1].launch()) {
        return "The time between their launches was not measured";
    }
    return entry.gpuSpan() ? line(entry.track->extents[entry.launch().index].start) + " of its launch"
                           : qt(block.range.length());
}

QString launchLine(const Trace& trace, Ref<ObservedLaunch> launch) {
    const Ref<ObservedGraph> graph = trace[launch].graph;
    const auto number =
        std::ranges::count(std::span(trace.launches).first(launch.index + 1), graph, &ObservedLaunch::graph);
    const QString name = graph ? qt(trace[graph].topology.graph().name) : "a graph that was not seen";
    const QString refusal = trace[launch].error.empty() ? QString() : ", refused with " + qt(trace[launch].error);
    return QString("Launch %1 of %2%3").arg(grouped(number), name, refusal);
}

QStringList gpuSpanLines(Entry entry) {
    constexpr qsizetype longestName = 300;
    const Trace& trace = entry.trace();
    const GpuSpan& span = *entry.gpuSpan();
    QStringList lines;
    if (const WorkName* name = workNameOf(entry); name != nullptr && name->whole != name->brief) {
        const QString whole = qt(name->whole);
        lines << (whole.size() > longestName ? whole.left(longestName) + "…" : whole);
    }
    if (const Ref<Frame> line = entry.graph() ? trace[entry.graph()].detailsOf(span.node.index).line : Ref<Frame>{}) {
        lines << qt(placeName(trace[line]) + "  " + trace[line].text).trimmed();
    }
    if (!span.launch) {
        lines << (span.stream ? QString("Outside graphs, on stream %1").arg(trace[span.stream].id) : "Outside graphs");
    } else if (!entry.node()) {
        lines << "This record could not be tied to a node";
    } else if (const Topology& topology = trace[entry.graph()].topology;
               const auto parent = topology.parentOf(span.node.index)) {
        const QString inside = "Inside " + qt(topology.node(*parent).name);
        lines << (entry.iteration() == 0 ? inside : inside + QString(", iteration %1").arg(entry.iteration() + 1));
    }
    if (std::ranges::binary_search(trace.ambiguous, Ref<GpuSpan>{entry.index})) {
        lines << "Ambiguous: another node of the dump would fit this span as well";
    }
    if (kindOf(entry) == Kind::Host) {
        lines << "Ran on the CPU, timed by Heddle";
    }
    if (const auto trigger = entry.stamps().trigger) {
        lines << "Triggered after " + qt(*trigger - entry.range().start);
    }
    for (const RowOverlap& overlap : entry.overlaps()) {
        lines << overlapLines(entry.spanAt(overlap.producer), overlap.times);
    }
    return lines;
}

} // namespace

Kind kindOf(Entry span) {
    const Ref<Work> work = span.gpuSpan()->work;
    return span.node() ? span.node()->kind() : work ? span.trace()[work].kind : Kind::Other;
}

QString nameOf(Entry entry) {
    const Trace& trace = entry.trace();
    if (const HostSpan* span = entry.hostSpan()) {
        return span->label ? qt(trace[span->label]) : QString();
    }
    if (!entry.gpuSpan()) {
        const Ref<ObservedGraph> graph = trace.launches[entry.index].graph;
        return graph ? qt(trace[graph].topology.graph().name) : QString();
    }
    if (const WorkName* name = workNameOf(entry)) {
        const std::string code =
            entry.graph() ? codeNameOf(trace, trace[entry.graph()], entry.gpuSpan()->node.index) : "";
        return qt(code.empty() ? name->brief : code + " · " + name->brief);
    }
    // What a call launched is only numbered, as in "gemm/0".
    if (const Node* node = entry.node(); node != nullptr && node->kind() == Kind::Kernel && entry.track->run) {
        const Node* parent = entry.track->run->topology.find(node->scope.parent);
        if (parent != nullptr && node->name.text.starts_with(parent->name.text + '/')) {
            return qt(parent->name) + " · " + qt(node->as<Kernel>()->function);
        }
    }
    return entry.node() ? qt(entry.node()->name) : (entry.launch() ? "unmatched " : "") + qt(spell(kindOf(entry)));
}

std::string_view nounOf(Entry entry) {
    if (const HostSpan* span = entry.hostSpan()) {
        return span->kind == HostSpanKind::Range ? "range" : "call";
    }
    return entry.gpuSpan() ? "span" : "launch";
}

QString threadTitle(const Trace& trace, Ref<ObservedThread> thread) {
    if (!thread) {
        return "Host";
    }
    return trace[thread].name.empty() ? QString("Thread %1").arg(trace[thread].id) : qt(trace[thread].name);
}

QString headingOf(const Trace& trace, Ref<ObservedProcess> process) {
    if (!trace.knowsTimeBetweenLaunches()) {
        return "Traced launches, side by side · the time between them was not measured";
    }
    const QString command = process ? qt(trace[process].command).simplified() : QString();
    return qt(processName(trace, process)) + (command.isEmpty() ? "" : " · " + command);
}

QString toolTipOf(const Block& block, const Colouring& colouring) {
    constexpr std::size_t maxRead = 20'000;
    const Entry entry = block.entry();
    QStringList title{block.count > 1 ? countOf(block.count, nounOf(entry)) : nameOf(entry)};
    QStringList lines{extentLine(block)};
    if (const Ref<ObservedLaunch> launch = entry.launch(); launch && block.count == 1 && !entry.track->run) {
        lines << launchLine(entry.trace(), launch);
    }
    if (block.count > 1) {
        lines << BlockContents(colouring, *block.row, block.first, block.count, maxRead).lines()
              << "Double-click to zoom in";
    } else if (entry.gpuSpan()) {
        const QString id = entry.node() && workNameOf(entry) ? ' ' + qt(entry.node()->name) : QString();
        title << kindLabel(kindOf(entry)) + id;
        lines << gpuSpanLines(entry);
    } else if (entry.hostSpan() && entry.hostSpan()->kind == HostSpanKind::Wait) {
        lines << "The host waited for the GPU";
    }
    if (block.isBaseline()) {
        title << "baseline";
    }
    return (title.join(" · ") + '\n' + lines.join('\n')).trimmed();
}

QString toolTipOf(const Bracket& bracket) {
    QStringList lines{nameOf(bracket.producer) + " → " + nameOf(bracket.consumer)};
    lines << overlapLines(bracket.producer, bracket.times) << "Only the work saves time. Click to select the edge.";
    return lines.join('\n');
}

QString toolTipAt(const DrawList& list, QPointF point, const Colouring& colouring) {
    if (const auto block = list.blockAt(point)) {
        return toolTipOf(*block, colouring);
    }
    if (const auto bracket = list.bracketAt(point)) {
        return toolTipOf(*bracket);
    }
    const auto gap = list.gapAt(point);
    return gap ? toolTipOf(*gap) : QString();
}

QString captionOf(const Track& track, const Session& session) {
    const Trace& trace = *track.trace;
    if (track.hasUnmeasuredGaps()) {
        return QString("%1 of %2")
            .arg(countOf(trace.launches.size(), "traced launch"), countOf(trace.runs.size(), "run"));
    }
    if (!track.run) {
        return QString("%1 on the GPU · %2 on the host")
            .arg(countOf(trace.spans.size(), "span"), grouped(trace.hostSpans.size()));
    }
    const Ref<ObservedLaunch> shown = shownLaunchOf(session.trace);
    const LaunchNumbers numbers(session);
    const std::uint64_t dropped = track.run->droppedRecords;
    const std::optional<Spread> untraced = spreadOf(track.run->totals);
    return QString("%1 %2 of %3 · %4 from first start to last end%5%6")
        .arg(track.run->totals.empty() ? "Launch" : "Traced launch", grouped(numbers.numberOf(shown.index)),
             grouped(numbers.count()), qt(extentOf(trace, trace[shown])->length()),
             trace[shown].isInterrupted ? QString(" · interrupted, as by another program, and set aside")
             : untraced                 ? QString(" · untraced, a launch takes %1").arg(qt(untraced->median))
                                        : QString(),
             dropped == 0 ? QString() : " · " + countOf(dropped, "record") + " dropped");
}

} // namespace heddle::ui
