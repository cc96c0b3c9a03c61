#include "ui/timeline/Timeline.h"

#include "ui/widgets/TextSize.h"

#include <cmath>

namespace heddle::ui {
namespace {

constexpr std::size_t sampleStep = 16;

/// `ease` runs from 0, the tightest layout, to 1.
double stackRows(std::vector<Row>& rows, double ease) {
    double y = 0;
    for (Row& row : rows) {
        const auto size = [&](double RowSizes::* part) {
            return forText(static_cast<int>(std::lerp(row.tight.*part, row.roomy.*part, ease)));
        };
        row.top = y + size(&RowSizes::above);
        row.height = size(&RowSizes::height);
        y = row.top + row.height + size(&RowSizes::below);
    }
    return y;
}

std::vector<bool> litNodes(const TraceState& state, const Run& run, const std::set<NodeId>& ids) {
    std::vector<bool> lit(run.topology.size());
    bool nests = false;
    for (const NodeId id : ids) {
        if (const auto node = id ? state.indexInRun(run, id) : std::nullopt) {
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

} // namespace

TimeRange Entry::range() const {
    if (const GpuSpan* span = gpuSpan()) {
        return {span->start - track->origin, span->end - track->origin};
    }
    return hostSpan() ? TimeRange{hostSpan()->start, hostSpan()->end} : track->extents[index];
}

Ref<ObservedLaunch> Entry::launch() const {
    if (!hostSpan()) {
        return gpuSpan() ? gpuSpan()->launch : Ref<ObservedLaunch>{index};
    }
    const auto& launches = trace().launches;
    const auto made = std::ranges::find(launches, Ref<HostSpan>{index}, &ObservedLaunch::call);
    return made == launches.end() ? Ref<ObservedLaunch>{}
                                  : Ref<ObservedLaunch>{static_cast<std::uint32_t>(made - launches.begin())};
}

Ref<ObservedGraph> Entry::graph() const {
    const GpuSpan* span = gpuSpan();
    return span && span->node && span->launch ? trace()[span->launch].graph : Ref<ObservedGraph>{};
}

PdlStamps Entry::stamps() const {
    const auto found = std::ranges::equal_range(trace().stamps, Ref<GpuSpan>{index}, {}, &PdlStamps::span);
    if (found.empty() || !graph()) {
        return {};
    }
    const Nanoseconds start = spanAt(trace()[launch()].spans.front().index).range().start;
    const auto onAxis = [&](std::optional<Nanoseconds> time) { return time ? std::optional(start + *time) : time; };
    return {found[0].span, onAxis(found[0].trigger), onAxis(found[0].waitStart), onAxis(found[0].waitEnd)};
}

std::uint32_t Entry::iteration() const {
    if (!track->run) {
        return 0;
    }
    const auto& spans = trace()[launch()].spans;
    return track->iterations[std::ranges::lower_bound(spans, Ref<GpuSpan>{index}) - spans.begin()];
}

std::span<const RowOverlap> Entry::overlaps() const {
    const auto found = std::ranges::equal_range(track->overlaps, std::size_t{index}, {}, &RowOverlap::consumer);
    return {found.begin(), found.end()};
}

std::optional<Entry> Entry::awaited() const {
    std::optional<Entry> last;
    for (const RowOverlap& overlap : overlaps()) {
        const Entry producer = spanAt(overlap.producer);
        if (isProgrammatic(overlap.times.type) && (!last || producer.range().end > last->range().end)) {
            last = producer;
        }
    }
    return last;
}

void Row::add(std::uint32_t entry, Nanoseconds end) {
    entries.push_back(entry);
    if (entries.size() % sampleStep == 0) {
        sampledEnds.push_back(end);
    }
}

std::size_t Row::firstEndingAfter(Nanoseconds time) const {
    const std::size_t first = (std::ranges::upper_bound(sampledEnds, time) - sampledEnds.begin()) * sampleStep;
    // Counting, unlike halving, lets the processor fetch all these spans at once.
    std::size_t ended = 0;
    for (std::size_t place = first; place < std::min(first + sampleStep, entries.size()); ++place) {
        ended += (*this)[place].range().end <= time ? 1 : 0;
    }
    return first + ended;
}

void arrangeRows(Timeline& timeline, double room) {
    const double tight = stackRows(timeline.rows, 0);
    const double slack = std::max(stackRows(timeline.rows, 1) - tight, 1.0);
    timeline.height = stackRows(timeline.rows, std::clamp((room - tight) / slack, 0.0, 1.0));
}

Highlight highlightOf(const Timeline& timeline, const TraceState& state, const std::set<NodeId>& ids) {
    Highlight highlight;
    for (const auto& track : timeline.tracks) {
        if (!track->run) {
            const bool isShown = state.run() && track->trace == state.get();
            return isShown ? Highlight{{}, state.graph(), litNodes(state, *state.run(), ids)} : Highlight{};
        }
        const std::vector<bool> lit = litNodes(state, *track->run, ids);
        for (std::size_t index = 0; index < timeline.rows.size(); ++index) {
            const Row& row = timeline.rows[index];
            for (std::size_t place = 0; row.track == track && place < row.entries.size(); ++place) {
                if (const Ref<Node> node = row[place].gpuSpan()->node; node && lit[node.index]) {
                    highlight.places.emplace_back(index, place);
                }
            }
        }
    }
    return highlight;
}

} // namespace heddle::ui
