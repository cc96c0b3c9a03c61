#include "ui/timeline/Timeline.h"

#include "engine/analysis/NodeActivity.h"
#include "engine/trace/Trace.h"
#include "ui/widgets/Text.h"

#include <cmath>

namespace heddle::ui {
namespace {

QString laneLabel(const Lane& lane, bool isBaseline) {
    constexpr std::array groups{"Memory", "Kernels", "Host", "Unmatched"};
    if (isBaseline) {
        return lane.branch == 0 ? "Baseline" : "";
    }
    if (lane.depth != 0) {
        return "  overlapped";
    }
    const QString group = groups.at(static_cast<std::size_t>(lane.group));
    return lane.branch == 0 ? group : QString("%1, branch %2").arg(group).arg(lane.branch + 1);
}

void reserveMarks(Timeline& timeline) {
    auto& rows = timeline.rows;
    for (std::size_t row = rows.size(); row-- > 0;) {
        const bool endsBranch = row + 1 == rows.size() || rows[row + 1].lane.depth == 0;
        rows[row].bracketRow = endsBranch ? row : rows[row + 1].bracketRow;
    }
    const Track& track = timeline.tracks.front();
    for (const SpanOverlap& overlap : track.overlaps) {
        const std::size_t producerRow = track.rowOfSpan[overlap.producer];
        rows[producerRow].hasTriggers |= overlap.times.trigger.has_value();
        const std::size_t lowerRow = std::max(producerRow, track.rowOfSpan[overlap.consumer]);
        rows[rows[lowerRow].bracketRow].hasBrackets |= overlap.times.overlap > Nanoseconds{};
    }
}

void addTrack(Timeline& timeline, const RunPointer& run, const TracedLaunch& traced) {
    Track track{run, std::make_shared<TracedLaunch>(traced), !timeline.tracks.empty(),
                overlapsIn(run->document, run->topology, traced), std::vector<std::size_t>(traced.spans.size())};
    for (Lane& lane : track.isBaseline ? packedLanesOf(traced) : lanesOf(run->topology, traced)) {
        for (const std::size_t span : lane.spans) {
            track.rowOfSpan[span] = timeline.rows.size();
        }
        const QString label = laneLabel(lane, track.isBaseline);
        timeline.rows.push_back({timeline.tracks.size(), std::move(lane), label});
    }
    timeline.length = std::max(timeline.length, traced.spans.front().start + lengthOf(traced));
    timeline.tracks.push_back(std::move(track));
}

/// `ease` runs from 0, the tightest layout that can be read, to 1.
double stackRows(Timeline& timeline, double ease) {
    const auto size = [ease](double tight, double roomy) { return std::floor(std::lerp(tight, roomy, ease)); };
    double y = size(4, 14);
    for (Row& row : timeline.rows) {
        const bool isBaseline = timeline.tracks[row.track].isBaseline;
        y += row.hasTriggers ? size(15, 18) : 0;
        y += isBaseline && row.lane.branch == 0 ? size(4, 18) : 0;
        row.top = y;
        row.height = isBaseline ? size(17, 22) : size(19, 30);
        y += row.height + (isBaseline ? size(2, 4) : size(3, 10)) + (row.hasBrackets ? size(27, 32) : 0);
    }
    return y;
}

std::vector<bool> litNodes(const Session& session, const Run& run, const std::set<NodeId>& ids) {
    std::vector<bool> lit(run.topology.size());
    bool nests = false;
    for (const NodeId id : ids) {
        if (const auto node = id ? session.trace.indexInRun(run, id) : std::nullopt) {
            lit[*node] = true;
            nests |= bodyCount(run.topology.node(*node).operation) != 0;
        }
    }
    if (nests) {
        for (const NodeIndex node : run.topology.order()) {
            const auto parent = run.topology.parentOf(node);
            lit[node] = lit[node] || (parent && lit[*parent]);
        }
    }
    return lit;
}

void light(Timeline& timeline, const Session& session, const std::set<NodeId>& ids,
           std::vector<std::size_t> Row::* places) {
    std::vector<std::vector<bool>> lit;
    lit.reserve(timeline.tracks.size());
    for (const Track& track : timeline.tracks) {
        lit.push_back(litNodes(session, *track.run, ids));
    }
    for (Row& row : timeline.rows) {
        const auto& spans = timeline.tracks[row.track].spans();
        (row.*places).clear();
        for (std::size_t place = 0; place < row.lane.spans.size(); ++place) {
            if (const auto node = spans[row.lane.spans[place]].node; node && lit[row.track][*node]) {
                (row.*places).push_back(place);
            }
        }
    }
}

} // namespace

Kind Track::kindOf(std::size_t span) const {
    const auto node = spans()[span].node;
    return node ? run->topology.node(*node).kind() : spans()[span].kind;
}

QString Track::nameOf(std::size_t span) const {
    const auto node = spans()[span].node;
    if (const Ref<WorkName> name = node && trace ? trace->graphs[graph].nodes[*node].name : Ref<WorkName>{}) {
        return qt((*trace)[name].brief);
    }
    return node ? qt(run->topology.node(*node).name) : "unmatched " + qt(spell(spans()[span].kind));
}

std::span<const SpanOverlap> Track::overlapsInto(std::size_t span) const {
    return {std::ranges::lower_bound(overlaps, span, {}, &SpanOverlap::consumer),
            std::ranges::upper_bound(overlaps, span, {}, &SpanOverlap::consumer)};
}

std::optional<std::size_t> Track::awaitedBy(std::size_t span) const {
    std::optional<std::size_t> last;
    for (const SpanOverlap& overlap : overlapsInto(span)) {
        if (isProgrammatic(overlap.times.type) && (!last || spans()[overlap.producer].end > spans()[*last].end)) {
            last = overlap.producer;
        }
    }
    return last;
}

Timeline timelineOf(const Session& session) {
    const RunPointer& run = session.trace.run();
    Timeline timeline{.run = run, .baseline = session.trace.baseline(), .launch = session.trace.launch()};
    const TracedLaunch* shown = session.trace.shownLaunch();
    if (shown == nullptr || shown->spans.empty()) {
        return timeline;
    }
    addTrack(timeline, run, *shown);
    timeline.tracks.front().trace = session.document.observed();
    timeline.tracks.front().graph = session.document.graphIndex();
    reserveMarks(timeline);
    if (const RunPointer& baseline = session.trace.baseline(); baseline && baseline != run) {
        const auto median = session.trace.baselineAnalysis()->medianLaunch;
        if (median && !baseline->launch(*median).spans.empty()) {
            addTrack(timeline, baseline, baseline->launch(*median));
        }
    }
    return timeline;
}

void arrangeRows(Timeline& timeline, double room) {
    const double tight = stackRows(timeline, 0);
    const double roomy = stackRows(timeline, 1);
    timeline.height = stackRows(timeline, std::clamp((room - tight) / (roomy - tight), 0.0, 1.0));
}

void highlightRows(Timeline& timeline, const Session& session) {
    std::set<NodeId> selected = session.selection.get().nodes;
    if (const auto edge = session.selection.get().edge) {
        selected.insert({edge->from, edge->to});
    }
    light(timeline, session, selected, &Row::selected);
    light(timeline, session, {session.selection.hovered()}, &Row::hovered);
}

} // namespace heddle::ui
