#include "engine/trace/Communication.h"

#include "engine/trace/WorkNames.h"

namespace heddle {

std::vector<bool> communicationWorks(const Trace& trace) {
    std::vector<bool> found;
    found.reserve(trace.works.size());
    for (const Work& work : trace.works) {
        found.push_back(work.kind == Kind::Kernel && work.name && isNccl(trace[work.name]));
    }
    return found;
}

CollectiveSpans collectiveSpansOf(const Trace& trace) {
    const std::vector<bool> communicates = communicationWorks(trace);
    CollectiveSpans found;
    for (std::uint32_t index = 0; index < trace.spans.size(); ++index) {
        const GpuSpan& span = trace.spans[index];
        if (const auto rank = span.work && communicates[span.work.index] ? rankOf(trace, span) : std::nullopt) {
            found[trace[trace[span.work].name].brief][*rank].push_back({index});
        }
    }
    return found;
}

std::optional<std::uint32_t> rankOf(const Trace& trace, const GpuSpan& span) {
    const Ref<ObservedProcess> process = span.stream ? trace[span.stream].process : Ref<ObservedProcess>{};
    return process && trace[process].rank ? std::optional(trace[process].rank->index) : std::nullopt;
}

} // namespace heddle
