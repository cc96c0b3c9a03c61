#include "engine/analysis/Tensors.h"
#include "engine/rules/program/Evidence.h"

#include <algorithm>

namespace heddle::diagnosis {
namespace {

struct DroppedUse {
    TensorUse use;
    Ref<ObservedLaunch> launch;
};

/// Before each launch, torch.compile's graph trees make sure that a graph's inputs are at their old addresses.
bool isOfGraphTrees(const Trace& trace, const ObservedGraph& graph) {
    return std::ranges::any_of(trace.sources.framesOf(graph.stack),
                               [&](Ref<Frame> frame) { return trace[frame].file.ends_with("/cudagraph_trees.py"); });
}

/// A struct's leftover address seldom is the very start of a tensor that the program keeps.
Severity severityOf(const TensorUse& use) {
    return use.isSure()                                 ? Severity::Error
           : use.pointer.address == use.tensor->address ? Severity::Warning
                                                        : Severity::Note;
}

/// For each tensor of the default pool, the surest use that a launch made after the program had dropped it.
std::map<const ObservedAllocation*, DroppedUse> droppedUsesIn(const Evidence& evidence,
                                                              Ref<ObservedExecutable> executable) {
    const Trace& trace = evidence.trace();
    std::map<const ObservedAllocation*, DroppedUse> surest;
    if (isOfGraphTrees(trace, trace[trace[executable].graph])) {
        return surest;
    }
    for (const NodeSetting& setting : evidence.settingsOf(executable)) {
        for (const TensorUse& use :
             tensorUsesOf(evidence.tensors(), trace[executable].process, *setting.details, setting.node)) {
            if (!use.tensor->freed || use.tensor->capture || setting.details->isDeviceUpdatable) {
                continue;
            }
            const Ref<ObservedLaunch> launch = evidence.firstLaunchIn(
                executable, {std::max(*use.tensor->freed, setting.inForce.start), setting.inForce.end});
            if (launch) {
                DroppedUse& kept = surest.try_emplace(use.tensor, DroppedUse{use, launch}).first->second;
                kept = severityOf(use) < severityOf(kept.use) ? DroppedUse{use, launch} : kept;
            }
        }
    }
    return surest;
}

} // namespace

void checkStaleTensors(const Evidence& evidence, FindingSink& report) {
    const Trace& trace = evidence.trace();
    for (std::uint32_t executable = 0; executable < trace.executables.size() && !evidence.seen().tensors.empty();
         ++executable) {
        for (const auto& [tensor, dropped] : droppedUsesIn(evidence, {executable})) {
            const auto& [use, launch] = dropped;
            const Ref<ObservedGraph> graph = trace[launch].graph;
            const Moment moment = evidence.momentOf(launch);
            if (severityOf(use) == Severity::Note) {
                continue;
            }
            report.add(evidence.about(
                graph, {use.node},
                {.rule = Rule::StalePointer,
                 .severity = severityOf(use),
                 .message = fmt::format("In {}, {} {} to a tensor that the program dropped{}.", moment.label,
                                        evidence.nameWithLineOf(graph, use.node),
                                        use.isSure() ? "points" : "seems to point", atLine(trace, tensor->freedAt)),
                 .reason = fmt::format(
                     "Its {} is {}, of {}, which was made{}. A graph keeps the address, and not the tensor, so "
                     "it goes on using that block, whoever has it next. Keep the tensor as long as the "
                     "graph, and give it new values with copy_().",
                     use.pointer.argument ? describe(use.pointer) : "operand", tensorName(trace, *tensor),
                     formatBytes(tensor->size), atLine(trace, tensor->madeAt)),
                 .moments = {moment, {"the drop", *tensor->freed}}}));
        }
    }
}

} // namespace heddle::diagnosis
