#include "engine/formats/nsys/Captures.h"

#include "engine/base/Limits.h"

#include <algorithm>
#include <deque>
#include <tuple>

namespace heddle::importing {

namespace {

/// Follows one thread after another through time.
class OpenRanges {
public:
    explicit OpenRanges(Trace& trace) : m_trace(trace) {
        for (const HostSpan& span : trace.hostSpans) {
            if (span.kind == HostSpanKind::Range) {
                m_ranges.push_back(&span);
            }
        }
        std::ranges::stable_sort(
            m_ranges, {}, [](const HostSpan* span) { return std::tuple(span->thread, span->start, -span->end); });
    }

    /// Must be asked in order of thread and time. Keeps the innermost 64.
    Ref<Stack> at(Ref<ObservedThread> thread, Nanoseconds time) {
        const auto isOver = [&](const HostSpan* span) { return span->thread != thread || span->end < time; };
        std::erase_if(m_open, isOver);
        for (; m_next < m_ranges.size() &&
               std::pair(m_ranges[m_next]->thread, m_ranges[m_next]->start) <= std::pair(thread, time);
             ++m_next) {
            if (!isOver(m_ranges[m_next])) {
                m_open.push_back(m_ranges[m_next]);
            }
            if (m_open.size() > limits::nesting) {
                m_open.pop_front();
            }
        }
        Ref<Stack> stack;
        for (const HostSpan* span : m_open) {
            stack = inside(stack, span->label);
        }
        return stack;
    }

private:
    Ref<Stack> inside(Ref<Stack> caller, Ref<std::string> label) {
        Sources& sources = m_trace.sources;
        Ref<CodePlace>& place = m_places[label];
        if (!place) {
            const auto frame = addTo(sources.frames, frameOf({.kind = FrameKind::Range, .function = m_trace[label]}));
            place = addTo(sources.places, CodePlace{{frame}});
        }
        Ref<Stack>& stack = m_stacks[{caller, place}];
        if (!stack) {
            stack = addTo(sources.stacks, Stack{caller, place});
        }
        return stack;
    }

    Trace& m_trace;
    std::vector<const HostSpan*> m_ranges;
    std::size_t m_next = 0;
    std::deque<const HostSpan*> m_open;
    std::map<Ref<std::string>, Ref<CodePlace>> m_places;
    std::map<std::pair<Ref<Stack>, Ref<CodePlace>>, Ref<Stack>> m_stacks;
};

} // namespace

Captures::Captures(Export& source) {
    Database& database = source.database();
    // Older exports have the nodes' events in the second table.
    for (const std::string_view table : {"CUDA_GRAPH_NODE_EVENTS", "CUDA_GRAPH_EVENTS"}) {
        read(source, database.read(table, {"start", "globalTid", "graphNodeId", "originalGraphNodeId"}), m_nodes);
    }
    read(source, database.read("CUDA_GRAPH_EVENTS", {"start", "globalTid", "graphId", "originalGraphId"}), m_graphs);
    findRanges(source.trace());
}

/// An id has several events: one as it is made, and another that names its original.
void Captures::read(Export& source, Rows rows, Creations& creations) {
    while (rows.next()) {
        const auto id = static_cast<std::uint64_t>(rows.number(2));
        if (id == 0) {
            continue;
        }
        const auto thread = source.thread(rows.number(1));
        const Nanoseconds time(rows.number(0));
        Creation& creation = creations[{source.trace()[thread].process, id}];
        if (!creation.thread || time < creation.time) {
            creation.thread = thread;
            creation.time = time;
        }
        creation.original = std::max(creation.original, static_cast<std::uint64_t>(rows.number(3)));
    }
}

void Captures::findRanges(Trace& trace) {
    std::vector<Creation*> originals;
    for (Creations* creations : {&m_nodes, &m_graphs}) {
        for (auto& [key, creation] : *creations) {
            if (creation.original == 0) {
                originals.push_back(&creation);
            }
        }
    }
    if (originals.empty()) {
        return;
    }
    std::ranges::stable_sort(originals, {}, [](const Creation* each) { return std::pair(each->thread, each->time); });
    OpenRanges ranges(trace);
    for (Creation* creation : originals) {
        creation->stack = ranges.at(creation->thread, creation->time);
    }
}

Ref<Stack> Captures::find(const Creations& creations, Key key) {
    // The bound ends a cycle.
    for (std::uint64_t copies = 0; copies <= limits::nesting; ++copies) {
        const auto found = creations.find(key);
        if (found == creations.end()) {
            break;
        }
        if (found->second.original == 0) {
            return found->second.stack;
        }
        key.second = found->second.original;
    }
    return {};
}

} // namespace heddle::importing
