#include "engine/trace/Merge.h"

#include "engine/base/Limits.h"
#include "engine/trace/Observations.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

namespace heddle {

namespace {

template <class T>
void appendMoved(std::vector<T>& whole, std::vector<T>& part) {
    whole.insert(whole.end(), std::make_move_iterator(part.begin()), std::make_move_iterator(part.end()));
}

/// Moves a part's references and times to where they will be once its lists follow those of the whole.
class Relocation {
public:
    Relocation(const Trace& whole, const Observations& seen, Nanoseconds shift)
        : m_whole(whole), m_seen(seen), m_shift(shift) {}

    template <class... Values>
    void operator()(Values&... values) const {
        (move(values), ...);
    }

private:
    template <class T>
    std::size_t countOf() const {
        const Trace& all = m_whole;
        return std::get<const std::vector<T>&>(std::tie(all.processes, all.threads, all.streams, all.names, all.works,
                                                        all.labels, all.sources.frames, all.sources.places,
                                                        all.sources.stacks, all.graphs, all.executables, all.launches,
                                                        all.spans, all.hostSpans, m_seen.captures))
            .size();
    }

    template <class T>
    void move(Ref<T>& ref) const {
        ref.index += ref ? static_cast<std::uint32_t>(countOf<T>()) : 0;
    }
    template <class T>
    void move(std::optional<T>& maybe) const {
        if (maybe) {
            move(*maybe);
        }
    }
    template <class T>
    void move(std::vector<T>& list) const {
        for (T& item : list) {
            move(item);
        }
    }
    void move(Nanoseconds& time) const { time += m_shift; }
    void move(ObservedThread& it) const { move(it.process); }
    void move(ObservedStream& it) const { move(it.process); }
    void move(Work& it) const { move(it.name); }
    void move(CodePlace& it) const { move(it.frames); }
    void move(Stack& it) const { (*this)(it.caller, it.place); }
    void move(NodeDetails& it) const { (*this)(it.name, it.given, it.stack, it.line, it.frameworkOperator); }
    void move(ObservedGraph& it) const { (*this)(it.process, it.nodes, it.supersededBy, it.time, it.stack); }
    void move(ObservedExecutable& it) const { (*this)(it.graph, it.process, it.made, it.destroyed); }
    void move(ObservedLaunch& it) const { (*this)(it.executable, it.graph, it.call, it.spans, it.stack); }
    void move(GpuSpan& it) const { (*this)(it.start, it.end, it.work, it.stream, it.launch); }
    void move(HostSpan& it) const { (*this)(it.start, it.end, it.label, it.thread); }
    void move(FailedCall& it) const { (*this)(it.time, it.thread, it.stack); }
    void move(WorkBesideCapture& it) const { (*this)(it.time, it.thread, it.details); }
    void move(ObservedCapture& it) const {
        (*this)(it.process, it.thread, it.start, it.end, it.graph, it.brokenBy, it.beside, it.stack, it.endStack);
    }
    void move(FailedInstantiation& it) const { (*this)(it.call, it.graph); }
    void move(ObservedUpdate& it) const { (*this)(it.time, it.executable, it.offered, it.stack); }
    void move(NodeEdit& it) const { (*this)(it.time, it.executable, it.details); }
    void move(HostSourceChange& it) const { (*this)(it.time, it.executable); }
    void move(OwnershipEvent& it) const { (*this)(it.time, it.executable); }
    void move(ExecutableCost& it) const { it.device += m_seen.gpus.size(); }
    void move(MemoryReading& it) const {
        (*this)(it.time, it.process);
        it.device += m_seen.gpus.size();
    }
    void move(ObservedAllocation& it) const {
        (*this)(it.process, it.made, it.freed, it.capture, it.launch, it.madeAt, it.freedAt);
        it.device += m_seen.gpus.size();
    }

    const Trace& m_whole;
    const Observations& m_seen;
    Nanoseconds m_shift;
};

/// Goes on with numbers that count from 1 across a trace, where zero is none.
class Numbering {
public:
    void renumber(std::uint32_t& number) {
        number += number != 0 ? m_before : 0;
        m_highest = std::max(m_highest, number);
    }
    void nextPart() { m_before = m_highest; }

private:
    std::uint32_t m_before = 0;
    std::uint32_t m_highest = 0;
};

class JobMerger {
public:
    void add(Trace part, Nanoseconds shift) {
        renameFor(part);
        Observations seen = part.observations ? *part.observations : Observations();
        renumber(seen);
        Relocation(m_whole, m_seen,
                   shift)(part.threads, part.streams, part.works, part.sources.places, part.sources.stacks, part.graphs,
                          part.executables, part.launches, part.spans, part.hostSpans, part.ambiguous, seen.captures,
                          seen.failures, seen.failedInstantiations, seen.updates, seen.edits, seen.allocations,
                          seen.tensors, seen.hostSourceChanges, seen.readings, seen.ownership, seen.costs, seen.exited);
        appendLists(m_whole, part, &Trace::processes, &Trace::threads, &Trace::streams, &Trace::names, &Trace::works,
                    &Trace::labels, &Trace::graphs, &Trace::executables, &Trace::launches, &Trace::spans,
                    &Trace::hostSpans, &Trace::ambiguous);
        appendLists(m_whole.sources, part.sources, &Sources::frames, &Sources::places, &Sources::stacks);
        appendLists(m_seen, seen, &Observations::captures, &Observations::failures, &Observations::failedInstantiations,
                    &Observations::updates, &Observations::edits, &Observations::allocations, &Observations::tensors,
                    &Observations::hostSourceChanges, &Observations::readings, &Observations::ownership,
                    &Observations::costs, &Observations::exited, &Observations::gpus);
        addNew(m_whole.limits, part.limits);
        addNew(m_seen.waitProblems, seen.waitProblems);
        addNew(m_seen.imports, seen.imports);
        m_whole.source = part.source;
        m_hasObservations = m_hasObservations || part.observations != nullptr;
        limits::requireSpans(m_whole.spans.size() + m_whole.hostSpans.size());
    }

    Trace finish() && {
        followLaunchesIntoOrder();
        seal(m_whole, Nanoseconds{});
        if (m_hasObservations) {
            std::ranges::stable_sort(m_seen.failures, {}, &FailedCall::time);
            std::ranges::stable_sort(m_seen.failedInstantiations, {},
                                     [](const FailedInstantiation& each) { return each.call.time; });
            std::ranges::stable_sort(m_seen.updates, {}, &ObservedUpdate::time);
            std::ranges::stable_sort(m_seen.edits, {}, &NodeEdit::time);
            std::ranges::stable_sort(m_seen.allocations, {}, &ObservedAllocation::made);
            std::ranges::stable_sort(m_seen.tensors, {}, &ObservedAllocation::made);
            std::ranges::stable_sort(m_seen.hostSourceChanges, {}, &HostSourceChange::time);
            std::ranges::stable_sort(m_seen.readings, {}, &MemoryReading::time);
            std::ranges::stable_sort(m_seen.ownership, {}, &OwnershipEvent::time);
            m_whole.observations = std::make_shared<const Observations>(std::move(m_seen));
        }
        return std::move(m_whole);
    }

private:
    template <class Owner, class... Lists>
    static void appendLists(Owner& whole, Owner& part, Lists... lists) {
        (appendMoved(whole.*lists, part.*lists), ...);
    }

    static void addNew(std::vector<std::string>& whole, const std::vector<std::string>& part) {
        for (const std::string& text : part) {
            if (std::ranges::find(whole, text) == whole.end()) {
                whole.push_back(text);
            }
        }
    }

    /// Every rank has the same names for its graphs and buffers.
    void renameFor(Trace& part) {
        std::map<BufferName, BufferName> renamed;
        std::vector<Buffer>& buffers = m_whole.document.buffers;
        for (Buffer& buffer : part.document.buffers) {
            const BufferName name(fmt::format("buffer{}", buffers.size() + 1));
            renamed[std::exchange(buffer.name, name)] = name;
            buffers.push_back(std::move(buffer));
        }
        for (ObservedGraph& observed : part.graphs) {
            Graph graph = observed.topology.graph();
            limits::requireNodes(m_nodes += graph.nodes.size());
            if (observed.process && part[observed.process].rank) {
                graph.name.text += fmt::format(" (rank {})", part[observed.process].rank->index);
            }
            for (Shared<Node>& shared : graph.nodes) {
                Node node = *shared;
                for (BufferName* name : bufferNames(node.operation)) {
                    const auto found = renamed.find(*name);
                    *name = found != renamed.end() ? found->second : *name;
                }
                shared = Shared<Node>(std::move(node));
            }
            observed.originalName.reset();
            observed.topology = Topology(std::move(graph));
        }
    }

    void renumber(Observations& seen) {
        for (ObservedAllocation& allocation : seen.allocations) {
            m_backings.renumber(allocation.backing);
        }
        for (OwnershipEvent& event : seen.ownership) {
            m_objects.renumber(event.object);
            m_owners.renumber(event.graph);
            m_owners.renumber(event.original);
        }
        for (Numbering* numbering : {&m_backings, &m_objects, &m_owners}) {
            numbering->nextPart();
        }
    }

    /// `seal` sorts the launches, and does not know of the observations.
    void followLaunchesIntoOrder() {
        std::vector<std::uint32_t> order(m_whole.launches.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {},
                                 [&](std::uint32_t index) { return timeOf(m_whole, m_whole.launches[index]); });
        std::vector<std::uint32_t> places(order.size());
        for (std::uint32_t place = 0; place < order.size(); ++place) {
            places[order[place]] = place;
        }
        for (ObservedAllocation& allocation : m_seen.allocations) {
            if (allocation.launch) {
                allocation.launch.index = places[allocation.launch.index];
            }
        }
    }

    Trace m_whole;
    Observations m_seen;
    bool m_hasObservations = false;
    std::uint64_t m_nodes = 0;
    Numbering m_backings;
    Numbering m_objects;
    Numbering m_owners;
};

} // namespace

Trace mergeParts(std::vector<JobPart> parts) {
    const Nanoseconds zero = std::ranges::min_element(parts, {}, &JobPart::start)->start;
    const bool knowsDate = parts.front().trace.clockStart.has_value();
    JobMerger merger;
    for (JobPart& part : parts) {
        merger.add(std::move(part.trace), part.start - zero);
    }
    Trace whole = std::move(merger).finish();
    whole.origin = zero;
    whole.clockStart = knowsDate ? std::optional(Nanoseconds{}) : std::nullopt;
    return whole;
}

} // namespace heddle
