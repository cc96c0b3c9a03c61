#include "engine/rules/program/Faults.h"

#include <algorithm>

namespace heddle::diagnosis {
namespace {

/// A node in a conditional's body may have no span because the body was not taken, so it is never among them.
std::set<NodeIndex> nodesLeftRunning(const Trace& trace, const ObservedLaunch& launch) {
    const Topology& topology = trace[launch.graph].topology;
    std::vector<bool> hasSpan(topology.size());
    for (const Ref<GpuSpan> span : launch.spans) {
        if (const auto node = trace[span].node) {
            hasSpan[node.index] = true;
        }
    }
    std::vector<bool> mayNotStart(topology.size());
    std::vector<bool> isUnfinished(topology.size());
    std::set<NodeIndex> running;
    for (const NodeIndex node : topology.order()) {
        const auto parent = topology.parentOf(node);
        mayNotStart[node] = (parent && (mayNotStart[*parent] || topology.node(*parent).kind() == Kind::Conditional)) ||
                            std::ranges::any_of(topology.predecessors(node), [&](auto from) {
                                return mayNotStart[from.node] || isUnfinished[from.node];
                            });
        const Kind kind = topology.node(node).kind();
        if (!mayNotStart[node] && !hasSpan[node] &&
            (kind == Kind::Kernel || kind == Kind::Memcpy || kind == Kind::Memset)) {
            running.insert(node);
            for (std::optional each = node; each; each = topology.parentOf(*each)) {
                isUnfinished[*each] = true;
            }
        }
    }
    return running;
}

/// Whether each kernel, memcpy and memset that the process launched outside graphs in this time left a span.
bool eagerWorkFinished(const Trace& trace, Ref<ObservedProcess> process, TimeRange range) {
    std::ptrdiff_t launched = 0;
    Nanoseconds capturedUntil{};
    for (const HostSpan& call : trace.hostSpans) {
        if (trace[call.thread].process != process) {
            continue;
        }
        if (call.kind == HostSpanKind::Capture) {
            capturedUntil = std::max(capturedUntil, call.end);
        } else if (call.kind == HostSpanKind::WorkLaunch && call.start >= std::max(range.start, capturedUntil)) {
            launched += call.start < range.end ? 1 : 0;
        }
    }
    return launched <= std::ranges::count_if(trace.spans, [&](const GpuSpan& span) {
               return !span.launch && span.start >= range.start && trace[span.stream].process == process;
           });
}

/// A wait that succeeded shows that nothing had faulted by then.
Nanoseconds lastGoodWait(const Trace& trace, Ref<ObservedProcess> process, Nanoseconds before) {
    Nanoseconds last{};
    for (const HostSpan& call : trace.hostSpans) {
        if (call.kind == HostSpanKind::Wait && call.start < before && call.end <= before &&
            trace[call.thread].process == process) {
            last = std::max(last, call.end);
        }
    }
    return last;
}

Fault faultAt(const Trace& trace, const FailedCall& call) {
    const auto process = trace[call.thread].process;
    const Nanoseconds since = lastGoodWait(trace, process, call.time);
    for (std::uint32_t index = 0; index < trace.launches.size(); ++index) {
        const ObservedLaunch& launch = trace.launches[index];
        const Nanoseconds time = timeOf(trace, launch);
        if (time < since || time >= call.time || !launch.graph || trace[launch.graph].process != process ||
            !launch.error.empty()) {
            continue;
        }
        if (!launch.wasTraced) {
            break;
        }
        if (auto running = nodesLeftRunning(trace, launch); !running.empty()) {
            return eagerWorkFinished(trace, process, {since, time}) ? Fault{&call, {index}, std::move(running)}
                                                                    : Fault{&call};
        }
    }
    return {&call};
}

} // namespace

bool isFault(const FailedCall& failure) {
    constexpr std::array faults{"CUDA_ERROR_ILLEGAL_ADDRESS", "CUDA_ERROR_INVALID_ADDRESS_SPACE",
                                "CUDA_ERROR_LAUNCH_FAILED"};
    return std::ranges::find(faults, failure.error) != faults.end();
}

std::map<Ref<ObservedProcess>, Fault> faultsOf(const Trace& trace, const Observations& seen) {
    std::map<Ref<ObservedProcess>, Fault> faults;
    for (const FailedCall& failure : seen.failures) {
        if (const auto process = trace[failure.thread].process; isFault(failure) && !faults.contains(process)) {
            faults[process] = faultAt(trace, failure);
        }
    }
    return faults;
}

} // namespace heddle::diagnosis
