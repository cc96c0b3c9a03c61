#include "ui/panels/profile/ProgramText.h"

#include "ui/model/Observed.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Theme.h"

#include <algorithm>

namespace heddle::ui {
namespace {

QColor hostColour(HostSpanKind kind) {
    switch (kind) {
    case HostSpanKind::GraphLaunch:
    case HostSpanKind::WorkLaunch:
        return colours().host;
    case HostSpanKind::Capture:
    case HostSpanKind::Instantiate:
    case HostSpanKind::Update:
        return colours().conditional;
    case HostSpanKind::Memory:
        return colours().memory;
    case HostSpanKind::Range:
        return mix(colours().panel, colours().host, 0.26);
    case HostSpanKind::Wait:
        return mix(colours().panel, colours().neutral, 0.3);
    case HostSpanKind::OtherCall:
        break;
    }
    return colours().neutral;
}

QString launchLine(const Trace& trace, Ref<ObservedLaunch> launch) {
    const Ref<ObservedGraph> graph = trace[launch].graph;
    const auto number =
        std::ranges::count(std::span(trace.launches).first(launch.index + 1), graph, &ObservedLaunch::graph);
    const QString name = graph ? qt(trace[graph].topology.graph().name) : "a graph that was not seen";
    const QString refusal = trace[launch].error.empty() ? QString() : ", refused with " + qt(trace[launch].error);
    return QString("Launch %1 of %2%3").arg(grouped(number), name, refusal);
}

QStringList gpuSpanLines(const Trace& trace, Ref<GpuSpan> ref) {
    constexpr qsizetype longestName = 300;
    const GpuSpan& span = trace[ref];
    QStringList lines;
    if (span.work && trace[span.work].name) {
        const WorkName& name = trace[trace[span.work].name];
        if (name.whole != name.brief) {
            const QString whole = qt(name.whole);
            lines << (whole.size() > longestName ? whole.left(longestName) + "…" : whole);
        }
    }
    if (!span.launch) {
        lines << (span.stream ? QString("Outside graphs, on stream %1").arg(trace[span.stream].id) : "Outside graphs");
    } else if (!span.node) {
        lines << "This record could not be tied to a node";
    } else if (std::ranges::binary_search(trace.ambiguous, ref)) {
        lines << "Ambiguous: another node of the dump would fit this span as well";
    }
    return lines;
}

} // namespace

const std::string& labelOf(const Trace& trace, ProgramEntry entry) {
    static const std::string none;
    if (entry.content == LaneContent::Launches) {
        const Ref<ObservedGraph> graph = trace.launches[entry.index].graph;
        return graph ? trace[graph].topology.graph().name.text : none;
    }
    if (entry.content == LaneContent::HostSpans) {
        const Ref<std::string> label = trace.hostSpans[entry.index].label;
        return label ? trace[label] : none;
    }
    const Ref<Work> work = trace.spans[entry.index].work;
    return work && trace[work].name ? trace[trace[work].name].brief : none;
}

QColor colourOf(const Trace& trace, ProgramEntry entry) {
    if (entry.content == LaneContent::Launches) {
        return mix(colours().panel, colours().accent, 0.42);
    }
    if (entry.content == LaneContent::HostSpans) {
        return hostColour(trace.hostSpans[entry.index].kind);
    }
    const Ref<Work> work = trace.spans[entry.index].work;
    return kindColour(work ? trace[work].kind : Kind::Other);
}

bool isBackdrop(const Trace& trace, ProgramEntry entry) {
    if (entry.content != LaneContent::HostSpans) {
        return entry.content == LaneContent::Launches;
    }
    const HostSpanKind kind = trace.hostSpans[entry.index].kind;
    return kind == HostSpanKind::Range || kind == HostSpanKind::Wait;
}

Ref<ObservedLaunch> launchOf(const Trace& trace, ProgramEntry entry) {
    if (entry.content == LaneContent::Launches) {
        return {entry.index};
    }
    if (entry.content == LaneContent::GpuSpans) {
        return trace.spans[entry.index].launch;
    }
    const auto made = std::ranges::find(trace.launches, Ref<HostSpan>{entry.index}, &ObservedLaunch::call);
    return made == trace.launches.end()
               ? Ref<ObservedLaunch>{}
               : Ref<ObservedLaunch>{static_cast<std::uint32_t>(made - trace.launches.begin())};
}

QString toolTipOf(const ProgramLanes& program, ProgramEntry entry) {
    const Trace& trace = *program.trace;
    const TimeRange range = program.rangeOf(entry.content, entry.index);
    QStringList lines{qt(labelOf(trace, entry)), QString("%1, from %2").arg(qt(range.length()), qt(range.start))};
    if (const Ref<ObservedLaunch> launch = launchOf(trace, entry)) {
        lines << launchLine(trace, launch);
    }
    if (entry.content == LaneContent::GpuSpans) {
        lines << gpuSpanLines(trace, {entry.index});
    } else if (entry.content == LaneContent::HostSpans && trace.hostSpans[entry.index].kind == HostSpanKind::Wait) {
        lines << "The host waited for the GPU";
    }
    lines.removeAll(QString());
    return lines.join('\n');
}

std::string_view nounOf(const Trace& trace, ProgramEntry entry) {
    if (entry.content == LaneContent::HostSpans) {
        return trace.hostSpans[entry.index].kind == HostSpanKind::Range ? "range" : "call";
    }
    return entry.content == LaneContent::Launches ? "launch" : "span";
}

} // namespace heddle::ui
