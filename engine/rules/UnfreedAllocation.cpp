#include "engine/rules/Fixes.h"
#include "engine/rules/Rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace heddle {
namespace {

Fix addFreeFix(const Subject& subject, const BufferUsage& usage) {
    std::vector<NodeIndex> latest;
    std::vector<NodeId> sources;
    const auto follow = [&](NodeIndex top) {
        const auto trails = [&](NodeIndex other) {
            return other == top || subject.presumedOrder().precedes(top, other);
        };
        if (latest.size() < maxAlike && std::ranges::none_of(latest, trails)) {
            latest.push_back(top);
            sources.insert(sources.begin(), subject.node(top).id);
        }
    };
    for (const BufferUse& use : std::views::reverse(usage.uses)) {
        follow(subject.outermost(use.node));
    }
    follow(usage.allocs.front());
    return {fmt::format("Free {} after its last use", usage.buffer->name.text),
            [name = usage.buffer->name, sources](Document& /*document*/, Graph& graph) {
                const NodeId free = addNode(graph, {.name = NodeName("free_" + name.text), .operation = Free{name}});
                for (const NodeId source : sources) {
                    addEdge(graph, {source, free});
                }
            }};
}

} // namespace

void checkUnfreedAllocations(const Subject& subject, FindingSink& report) {
    // Where a program's calls are known, checkRefusedRelaunches sees whether the memory was freed in time.
    const Trace* trace = subject.trace();
    if (subject.topology().graph().flags.autoFree || (trace != nullptr && trace->observations)) {
        return;
    }
    for (const BufferUsage& usage : subject.usages()) {
        if (!usage.allocs.empty() && usage.frees.empty() && !usage.hasNestedAllocOrFree) {
            report.add({.rule = Rule::UnfreedAllocation,
                        .severity = trace != nullptr ? Severity::Note : Severity::Warning,
                        .nodes = {subject.node(usage.allocs.front()).id},
                        .message = fmt::format("{} allocates {}, and no node frees it.",
                                               subject.name(usage.allocs.front()), usage.buffer->name.text),
                        .reason = fmt::format(
                            "The memory outlives the launch, and a second launch fails with \"invalid value\" "
                            "until it is freed. {} Add a free node, or instantiate with auto-free.",
                            trace != nullptr ? "A dump does not tell whether the program frees it."
                                             : "Heddle frees it between its own launches."),
                        .fix = addFreeFix(subject, usage),
                        .buffer = usage.buffer->name});
        }
    }
}

} // namespace heddle
