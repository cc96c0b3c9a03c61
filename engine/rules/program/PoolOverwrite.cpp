#include "engine/analysis/Tensors.h"
#include "engine/rules/program/Evidence.h"

#include <algorithm>

namespace heddle::diagnosis {
namespace {

struct GraphUse {
    Ref<ObservedGraph> graph;
    TensorUse use;
};

/// A tensor of a private pool that outlives its capture, and what each graph does with its block.
struct LastingTensor {
    /// The graphs whose first use of it may write it.
    std::set<Ref<ObservedGraph>> writers;
    /// Those that start by reading it, and those that have an earlier tensor there, with the first use of each.
    std::map<Ref<ObservedGraph>, TensorUse> readers;
    std::map<Ref<ObservedGraph>, TensorUse> overwriters;
};

using LastingTensors = std::map<const ObservedAllocation*, LastingTensor>;

/// Only those that some graph is known to read before it writes them.
LastingTensors lastingTensorsOf(const Evidence& evidence, const std::vector<TensorUsers>& users) {
    LastingTensors lasting;
    for (std::uint32_t graph = 0; graph < users.size(); ++graph) {
        for (const auto& [tensor, uses] : users[graph]) {
            if (!tensor->capture ||
                (tensor->freed && tensor->freed < evidence.seen().captures[tensor->capture.index].end)) {
                continue;
            }
            if (uses.front().isSure() && uses.front().pointer.isReadOnly) {
                lasting[tensor].readers[{graph}] = uses.front();
            } else {
                lasting[tensor].writers.insert({graph});
            }
        }
    }
    std::erase_if(lasting, [](const auto& entry) { return entry.second.readers.empty(); });
    return lasting;
}

void addOverwriters(LastingTensors& lasting, const std::vector<TensorUsers>& users) {
    std::multimap<std::uint64_t, LastingTensors::value_type*> byAddress;
    std::uint64_t largest = 0;
    for (auto& entry : lasting) {
        byAddress.emplace(entry.first->address, &entry);
        largest = std::max(largest, entry.first->size.value);
    }
    for (std::uint32_t graph = 0; graph < users.size(); ++graph) {
        for (const auto& [temporary, uses] : users[graph]) {
            auto near = byAddress.upper_bound(temporary->address - std::min(temporary->address, largest));
            for (; temporary->capture && near != byAddress.end() &&
                   near->first < saturatingSum(temporary->address, temporary->size.value);
                 ++near) {
                auto& [tensor, fate] = *near->second;
                if (tensor->process == temporary->process && tensor->capture != temporary->capture &&
                    temporary->freed && *temporary->freed <= tensor->made &&
                    temporary->address < tensor->address + tensor->size.value) {
                    fate.overwriters.try_emplace({graph}, uses.front());
                }
            }
        }
    }
}

/// Whether the host launched nothing else between the two, so that nothing can have filled the tensor again.
bool areBackToBack(const Trace& trace, const ObservedLaunch& first, const ObservedLaunch& second) {
    return first.wasTraced && second.wasTraced &&
           std::none_of(&trace[first.call], &trace[second.call], [&](const HostSpan& span) {
               return (span.kind == HostSpanKind::WorkLaunch ||
                       (span.label && trace[span.label].starts_with("cuMemcpy"))) &&
                      trace[span.thread].process == trace[first.graph].process;
           });
}

Finding overwrite(const Evidence& evidence, const LastingTensors::value_type& entry, Ref<ObservedLaunch> overwriting,
                  Ref<ObservedLaunch> reading) {
    const Trace& trace = evidence.trace();
    const ObservedAllocation& tensor = *entry.first;
    const GraphUse writer{trace[overwriting].graph, entry.second.overwriters.at(trace[overwriting].graph)};
    const GraphUse reader{trace[reading].graph, entry.second.readers.at(trace[reading].graph)};
    const bool isSure = areBackToBack(trace, trace[overwriting], trace[reading]);
    return evidence.about(
        writer.graph, {writer.use.node},
        {.rule = Rule::PoolOverwrite,
         .severity = isSure ? Severity::Error : Severity::Note,
         .message =
             fmt::format("A temporary of \"{}\", made{}, lies on a tensor that was made{} and outlives its capture.",
                         trace[writer.graph].topology.graph().name.text, atLine(trace, writer.use.tensor->madeAt),
                         atLine(trace, tensor.madeAt)),
         .reason =
             fmt::format("The graphs share a pool, in which {} took the temporary's block. Each launch of the first "
                         "overwrites it, and then {} of \"{}\" reads it{}. Make that tensor before any capture, or "
                         "give the graphs pools of their own.",
                         tensorName(trace, tensor), evidence.nameWithLineOf(reader.graph, reader.use.node),
                         trace[reader.graph].topology.graph().name.text,
                         isSure ? "" : ", unless work outside graphs fills it again in between"),
         .moments = {{"the overwrite", timeOf(trace, trace[overwriting])},
                     {"the read", timeOf(trace, trace[reading])}}});
}

} // namespace

void checkPoolOverwrites(const Evidence& evidence, FindingSink& report) {
    const Trace& trace = evidence.trace();
    std::vector<TensorUsers> users;
    for (std::size_t graph = 0; graph < trace.graphs.size() && !evidence.seen().tensors.empty(); ++graph) {
        users.push_back(tensorUsersIn(evidence.tensors(), trace.graphs[graph]));
    }
    LastingTensors lasting = lastingTensorsOf(evidence, users);
    addOverwriters(lasting, users);
    for (const auto& entry : lasting) {
        const auto& [tensor, fate] = entry;
        Ref<ObservedLaunch> overwriting;
        for (std::uint32_t index = 0; index < trace.launches.size() && !fate.overwriters.empty(); ++index) {
            const ObservedLaunch& launch = trace.launches[index];
            if (!launch.error.empty() || !tensor->isLiveAt(timeOf(trace, launch))) {
                continue;
            }
            if (overwriting && fate.readers.contains(launch.graph)) {
                report.add(overwrite(evidence, entry, overwriting, {index}));
                break;
            }
            overwriting = fate.writers.contains(launch.graph)       ? Ref<ObservedLaunch>{}
                          : fate.overwriters.contains(launch.graph) ? Ref<ObservedLaunch>{index}
                                                                    : overwriting;
        }
    }
}

} // namespace heddle::diagnosis
