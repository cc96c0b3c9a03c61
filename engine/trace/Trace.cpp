#include "engine/trace/Trace.h"

#include "engine/base/Error.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <unordered_map>
#include <unordered_set>

namespace heddle {
namespace {

template <class T>
void requireWithin(Ref<T> ref, std::size_t size) {
    if (ref && ref.index >= size) {
        throw Error("a part of the profile refers to another that is not there");
    }
}

void requireReferences(const Trace& trace) {
    for (const ObservedLaunch& launch : trace.launches) {
        requireWithin(launch.graph, trace.graphs.size());
        requireWithin(launch.executable, trace.executables.size());
        requireWithin(launch.call, trace.hostSpans.size());
    }
    for (const GpuSpan& span : trace.spans) {
        requireWithin(span.launch, trace.launches.size());
        const auto graph = span.launch ? trace[span.launch].graph : Ref<ObservedGraph>{};
        requireWithin(span.node, graph ? trace[graph].topology.size() : 0);
    }
    for (const auto span : trace.ambiguous) {
        requireWithin(span, trace.spans.size());
    }
}

/// A stable sort. Returns where each element went, or nothing if none moved.
template <class T, class KeyAt>
std::vector<std::uint32_t> sortAndTrack(std::vector<T>& list, KeyAt keyAt) {
    std::vector<std::pair<decltype(keyAt(0U)), std::uint32_t>> order;
    order.reserve(list.size());
    for (std::uint32_t index = 0; index < list.size(); ++index) {
        order.emplace_back(keyAt(index), index);
    }
    if (std::ranges::is_sorted(order)) {
        return {};
    }
    std::ranges::stable_sort(order, {}, [](const auto& entry) { return entry.first; });
    std::vector<std::uint32_t> places(list.size());
    std::vector<T> sorted;
    sorted.reserve(list.size());
    for (const auto& entry : order) {
        places[entry.second] = sorted.size();
        sorted.push_back(std::move(list[entry.second]));
    }
    list = std::move(sorted);
    return places;
}

template <class T>
void follow(Ref<T>& ref, const std::vector<std::uint32_t>& places) {
    if (ref && !places.empty()) {
        ref.index = places[ref.index];
    }
}

void sortSpans(Trace& trace) {
    const auto hostPlaces = sortAndTrack(trace.hostSpans, [&](std::uint32_t index) {
        return std::pair(trace.hostSpans[index].start.count(), ~trace.hostSpans[index].end.count());
    });
    for (ObservedLaunch& launch : trace.launches) {
        follow(launch.call, hostPlaces);
    }
    const auto places =
        sortAndTrack(trace.spans, [&](std::uint32_t index) { return trace.spans[index].start.count(); });
    for (auto& span : trace.ambiguous) {
        follow(span, places);
    }
    std::ranges::sort(trace.ambiguous);
}

void gatherLaunches(Trace& trace) {
    for (ObservedLaunch& launch : trace.launches) {
        launch.spans.clear();
    }
    for (std::uint32_t index = 0; index < trace.spans.size(); ++index) {
        if (const auto launch = trace.spans[index].launch) {
            trace.launches[launch.index].spans.push_back({index});
        }
    }
    const auto places =
        sortAndTrack(trace.launches, [&](std::uint32_t index) { return timeOf(trace, trace.launches[index]).count(); });
    for (GpuSpan& span : trace.spans) {
        follow(span.launch, places);
    }
}

template <class Visit>
void visitTimes(Trace& trace, Visit visit) {
    const auto visitKnown = [&](std::optional<Nanoseconds>& time) {
        if (time) {
            visit(*time);
        }
    };
    for (GpuSpan& span : trace.spans) {
        visit(span.start);
        visit(span.end);
    }
    for (HostSpan& span : trace.hostSpans) {
        visit(span.start);
        visit(span.end);
    }
    for (ObservedGraph& graph : trace.graphs) {
        visitKnown(graph.time);
        std::ranges::for_each(graph.nodes, visitKnown, &NodeDetails::given);
    }
    for (ObservedExecutable& executable : trace.executables) {
        visitKnown(executable.made);
        visitKnown(executable.destroyed);
    }
}

void startAtZero(Trace& trace, std::optional<Nanoseconds> earliest) {
    visitTimes(trace, [&](Nanoseconds time) { earliest = std::min(earliest.value_or(time), time); });
    const Nanoseconds shift = earliest.value_or(Nanoseconds{});
    visitTimes(trace, [&](Nanoseconds& time) { time -= shift; });
    trace.origin += shift;
}

} // namespace

void findLinesOfNodes(Trace& trace) {
    std::map<std::pair<Ref<Stack>, Ref<WorkName>>, std::pair<Ref<Frame>, Ref<std::string>>> found;
    std::map<std::string, Ref<std::string>> operators{{"", {}}};
    for (ObservedGraph& graph : trace.graphs) {
        std::set<std::string_view> functions;
        for (NodeDetails& node :
             std::views::filter(graph.nodes, [](const NodeDetails& each) { return bool(each.stack); })) {
            const auto [entry, isNew] = found.try_emplace({node.stack, node.name});
            if (isNew) {
                const auto [label, isNewLabel] = operators.try_emplace(trace.sources.operatorOf(node.stack));
                if (isNewLabel) {
                    trace.labels.push_back(label->first);
                    label->second = lastOf(trace.labels);
                }
                entry->second = {trace.sources.lineOf(node.stack, node.name ? trace[node.name].whole : ""),
                                 label->second};
            }
            std::tie(node.line, node.frameworkOperator) = entry->second;
            if (node.line && (trace[node.line].kind == FrameKind::Python || trace[node.line].isInstalled)) {
                functions.insert(trace[node.line].function);
            }
        }
        graph.isNamedByCode = functions.size() > 1;
    }
}

void nameGraphs(Trace& trace) {
    std::unordered_set<std::string> taken;
    std::unordered_map<std::string, std::size_t> uses;
    trace.document.graphs.clear();
    for (ObservedGraph& observed : trace.graphs) {
        Graph graph = observed.topology.graph();
        const Ref<Frame> line = trace.sources.lineOf(observed.stack);
        const std::string wish = !graph.name.text.empty()        ? graph.name.text
                                 : line && trace[line].line != 0 ? placeName(trace[line])
                                                                 : fmt::format("graph {}", taken.size() + 1);
        std::string name = wish;
        while (!taken.insert(name).second) {
            name = fmt::format("{} ({})", wish, ++uses[wish] + 1);
        }
        if (name != graph.name.text) {
            graph.name.text = name;
            observed.topology = Topology(graph);
        }
        observed.nodes.resize(observed.topology.size());
        trace.document.graphs.push_back(std::move(graph));
    }
    if (trace.graphs.empty()) {
        trace.document.graphs.emplace_back();
    }
}

TracePointer share(Trace trace) {
    const auto shared = std::make_shared<Trace>(std::move(trace));
    for (Run& run : shared->runs) {
        run.trace = shared.get();
    }
    return shared;
}

void seal(Trace& trace, std::optional<Nanoseconds> earliest) {
    requireReferences(trace);
    startAtZero(trace, earliest);
    sortSpans(trace);
    gatherLaunches(trace);
    markInterruptedLaunches(trace);
    findLinesOfNodes(trace);
    nameGraphs(trace);
}

std::optional<TimeRange> extentOf(const Trace& trace, const ObservedLaunch& launch) {
    if (launch.spans.empty()) {
        return std::nullopt;
    }
    TimeRange extent{trace[launch.spans.front()].start, trace[launch.spans.front()].start};
    for (const auto span : launch.spans) {
        extent.end = std::max(extent.end, trace[span].end);
    }
    return extent;
}

const NodeDetails& ObservedGraph::detailsOf(NodeIndex node) const {
    static const NodeDetails none;
    return node < nodes.size() ? nodes[node] : none;
}

std::string codeNameOf(const Trace& trace, const ObservedGraph& graph, NodeIndex node) {
    const Ref<Frame> line = graph.isNamedByCode ? graph.nodes[node].line : Ref<Frame>{};
    return line ? codeName(trace[line]) : "";
}

std::vector<std::uint32_t> launchNumbersOf(const Trace& trace) {
    std::vector<std::uint32_t> counts(trace.graphs.size());
    std::vector<std::uint32_t> numbers;
    numbers.reserve(trace.launches.size());
    for (const ObservedLaunch& launch : trace.launches) {
        numbers.push_back(launch.graph ? ++counts[launch.graph.index] : 0);
    }
    return numbers;
}

Nanoseconds timeOf(const Trace& trace, const ObservedLaunch& launch) {
    if (launch.call) {
        return trace[launch.call].start;
    }
    return launch.spans.empty() ? Nanoseconds{} : trace[launch.spans.front()].start;
}

} // namespace heddle
