#include "engine/trace/builder/Finish.h"

#include <algorithm>
#include <functional>
#include <set>

namespace heddle::building {
namespace {

template <class Visit>
void visitObservedTimes(Observations& seen, Visit visit) {
    const auto visitEach = [&](auto& list) {
        for (auto& each : list) {
            visit(each.time);
        }
    };
    for (ObservedCapture& capture : seen.captures) {
        visit(capture.start);
        visitEach(capture.beside);
        if (capture.end) {
            visit(*capture.end);
        }
        if (capture.brokenBy) {
            visit(capture.brokenBy->time);
        }
    }
    for (auto* allocations : {&seen.allocations, &seen.tensors}) {
        for (ObservedAllocation& allocation : *allocations) {
            visit(allocation.made);
            if (allocation.freed) {
                visit(*allocation.freed);
            }
        }
    }
    for (NodeEdit& edit : seen.edits) {
        if (edit.details && edit.details->given) {
            visit(*edit.details->given);
        }
    }
    for (auto& exit : seen.exited) {
        if (exit) {
            visit(*exit);
        }
    }
    for (FailedInstantiation& failed : seen.failedInstantiations) {
        visit(failed.call.time);
    }
    visitEach(seen.failures);
    visitEach(seen.updates);
    visitEach(seen.edits);
    visitEach(seen.readings);
    visitEach(seen.hostSourceChanges);
    visitEach(seen.ownership);
}

void sortByTime(Observations& seen) {
    std::ranges::stable_sort(seen.failures, {}, &FailedCall::time);
    std::ranges::stable_sort(seen.failedInstantiations, {}, [](const auto& each) { return each.call.time; });
    std::ranges::stable_sort(seen.updates, {}, &ObservedUpdate::time);
    std::ranges::stable_sort(seen.edits, {}, &NodeEdit::time);
    std::ranges::stable_sort(seen.readings, {}, &MemoryReading::time);
    std::ranges::stable_sort(seen.ownership, {}, &OwnershipEvent::time);
    std::ranges::stable_sort(seen.allocations, {}, &ObservedAllocation::made);
    std::ranges::stable_sort(seen.tensors, {}, &ObservedAllocation::made);
    std::ranges::stable_sort(seen.hostSourceChanges, {}, &HostSourceChange::time);
}

using MemoryCalls = std::vector<Draft::MemoryCall>;

/// For each call on one GPU, in order of start, whether a call of another process overlaps it.
std::vector<bool> overlapsOf(const MemoryCalls& calls) {
    // The recorder reads the free memory a little before and after the call.
    constexpr Nanoseconds margin = std::chrono::milliseconds(1);
    std::vector<bool> overlaps(calls.size());
    std::map<Ref<ObservedProcess>, Nanoseconds> edges;
    const auto anyOther = [&](Ref<ObservedProcess> own, auto reaches) {
        return std::ranges::any_of(edges, [&](const auto& edge) { return edge.first != own && reaches(edge.second); });
    };
    for (std::size_t index = 0; index < calls.size(); ++index) {
        const Draft::MemoryCall& call = calls[index];
        overlaps[index] = anyOther(call.process, [&](Nanoseconds end) { return end + margin >= call.range.start; });
        edges[call.process] = std::max(edges[call.process], call.range.end);
    }
    edges.clear();
    for (std::size_t index = calls.size(); index-- > 0;) {
        const Draft::MemoryCall& call = calls[index];
        overlaps[index] = overlaps[index] ||
                          anyOther(call.process, [&](Nanoseconds start) { return start <= call.range.end + margin; });
        edges[call.process] = call.range.start;
    }
    return overlaps;
}

/// An executable graph takes a few KiB a node, in steps of 2 MiB. A first launch also maps the memory of alloc nodes.
bool isTooLarge(const Trace& trace, const Draft::MemoryCall& call) {
    const Topology& topology = trace[trace[call.executable].graph].topology;
    const std::uint64_t most = (std::uint64_t{1024} + topology.size()) << 15U;
    return !topology.contains(Kind::Alloc) && call.free.before.value - call.free.after.value > most;
}

/// False if other programs were seen to move this GPU's free memory, and then no cost is set.
bool addCostsOnGpu(const Trace& trace, MemoryCalls calls, Observations& seen) {
    std::ranges::sort(calls, {}, [](const Draft::MemoryCall& call) { return call.range.start; });
    const std::vector<bool> overlaps = overlapsOf(calls);
    MemoryCalls falls;
    std::size_t rises = 0;
    for (std::size_t index = 0; index < calls.size(); ++index) {
        if (const Draft::MemoryCall& call = calls[index]; call.executable && !overlaps[index]) {
            if (call.free.after > call.free.before) {
                ++rises;
            } else {
                falls.push_back(call);
            }
        }
    }
    // These calls give nothing back, and where others free memory that often, they allocate as often.
    if (rises * 20 > falls.size() || std::ranges::any_of(falls, std::bind_front(isTooLarge, std::cref(trace)))) {
        return false;
    }
    for (const Draft::MemoryCall& call : falls) {
        seen.costs[call.executable.index].*call.cost = Bytes{call.free.before.value - call.free.after.value};
    }
    return true;
}

void addCosts(const Draft& draft, Observations& seen, Trace& trace) {
    std::map<std::uint32_t, MemoryCalls> gpus;
    for (const Draft::MemoryCall& call : draft.memoryCalls) {
        gpus[call.device].push_back(call);
    }
    bool isQuiet = true;
    for (auto& [gpu, calls] : gpus) {
        isQuiet = addCostsOnGpu(trace, std::move(calls), seen) && isQuiet;
    }
    if (!isQuiet) {
        trace.limits.emplace_back("Other programs moved the GPU's free memory, so what instantiations and first "
                                  "launches took of it is not known.");
    }
}

/// A library may push a range and never pop it, as NCCL does. That range says nothing of a later capture, and is known
/// by leaving no span, though the capture was traced and the process went on to its end.
void dropNamesOfUnendedRanges(Trace& trace, const Observations& seen) {
    std::set<std::string_view> ended;
    std::map<Ref<ObservedThread>, std::vector<Nanoseconds>> tracedCalls;
    for (const HostSpan& span : trace.hostSpans) {
        if (span.kind == HostSpanKind::Range && span.label) {
            ended.insert(trace[span.label]);
        } else if (span.kind == HostSpanKind::WorkLaunch && !seen.captures.empty()) {
            tracedCalls[span.thread].push_back(span.start);
        }
    }
    for (const ObservedCapture& capture : seen.captures) {
        const std::vector<Nanoseconds>& calls = tracedCalls[capture.thread];
        const auto call = std::ranges::lower_bound(calls, capture.start);
        if (capture.graph && call != calls.end() && *call <= capture.end && seen.exited[capture.process.index] &&
            !ended.contains(capture.name) && !capture.name.empty() &&
            trace[capture.graph].topology.graph().name.text == capture.name) {
            Graph graph = trace[capture.graph].topology.graph();
            graph.name.text.clear();
            trace.graphs[capture.graph.index].topology = Topology(std::move(graph));
        }
    }
}

/// `seal` sorts the launches. A graph's allocation is made at the very time of its launch.
void findLaunchesAgain(const Trace& trace, const Draft& draft, Observations& seen) {
    for (ObservedAllocation& allocation : seen.allocations) {
        if (allocation.launch) {
            const auto executable = draft.trace[allocation.launch].executable;
            const auto first = std::ranges::lower_bound(trace.launches, allocation.made, {},
                                                        [&](const auto& launch) { return timeOf(trace, launch); });
            const auto launch = std::ranges::find(first, trace.launches.end(), executable, &ObservedLaunch::executable);
            allocation.launch = {static_cast<std::uint32_t>(launch - trace.launches.begin())};
        }
    }
}

} // namespace

void sealWithObservations(Trace& trace, const Draft& draft) {
    auto seen = std::make_shared<Observations>(draft.seen);
    addCosts(draft, *seen, trace);
    dropNamesOfUnendedRanges(trace, *seen);
    std::optional<Nanoseconds> earliest;
    visitObservedTimes(*seen, [&](Nanoseconds time) { earliest = std::min(earliest.value_or(time), time); });
    seal(trace, earliest);
    visitObservedTimes(*seen, [&](Nanoseconds& time) { time -= trace.origin; });
    findLaunchesAgain(trace, draft, *seen);
    sortByTime(*seen);
    trace.observations = std::move(seen);
}

} // namespace heddle::building
