#include "engine/rules/Fixes.h"
#include "engine/rules/Rules.h"
#include "engine/rules/program/Evidence.h"

#include <fmt/format.h>

#include <algorithm>

// The rules of graph memory. A use follows its alloc node as it precedes its free node, so they share their parts.
namespace heddle {
namespace {

/// The first use by each node.
std::vector<BufferUse> usersOf(const BufferUsage& usage) {
    std::vector<BufferUse> uses;
    std::ranges::unique_copy(usage.uses, std::back_inserter(uses), {}, &BufferUse::node);
    return uses;
}

/// Adds an alloc node before the users, or a free node after them. Those nearest to it come first.
Fix addBoundFix(const Subject& subject, std::string label, Node bound, const std::vector<BufferUse>& users) {
    const bool isAlloc = bound.kind() == Kind::Alloc;
    std::vector<NodeIndex> nearest;
    std::vector<NodeId> ends;
    for (const BufferUse& use : users) {
        const NodeIndex top = subject.outermost(use.node);
        const auto isBetween = [&](NodeIndex other) {
            return other == top || subject.presumedOrder().precedes(isAlloc ? other : top, isAlloc ? top : other);
        };
        if (nearest.size() < maxAlike && std::ranges::none_of(nearest, isBetween)) {
            nearest.push_back(top);
            ends.insert(isAlloc ? ends.end() : ends.begin(), subject.node(top).id);
        }
    }
    return {std::move(label), [bound = std::move(bound), ends, isAlloc](Document& /*document*/, Graph& graph) {
                const NodeId added = addNode(graph, bound);
                for (const NodeId end : ends) {
                    addEdge(graph, isAlloc ? Edge{added, end} : Edge{end, added});
                }
            }};
}

/// Puts an alloc node before the use, or a free node after it. Where edges lead the other way, the node is moved.
Fix placeBoundFix(const Subject& subject, NodeIndex bound, NodeIndex use) {
    const bool isAlloc = subject.node(bound).kind() == Kind::Alloc;
    const NodeIndex top = subject.outermost(use);
    const auto [first, second] = isAlloc ? std::pair(bound, top) : std::pair(top, bound);
    if (!subject.dependencyOrder().precedes(second, first)) {
        return orderFix(subject, first, second);
    }
    return {fmt::format("Move {} {} {}", subject.name(bound), isAlloc ? "before" : "after", subject.name(top)),
            [isAlloc, ends = subject.endsOf(first, second)](Document& /*document*/, Graph& graph) {
                bypass(graph, isAlloc ? ends.from : ends.to, isAlloc ? Side::Incoming : Side::Outgoing);
                connectByDefaultEdge(graph, ends.from, ends.to);
            }};
}

/// For a recorded kernel it says which argument holds the address, and is a note if that may be no pointer.
Finding useOutOfBounds(const Subject& subject, Rule rule, const BufferUse& use, NodeIndex bound, std::string message,
                       std::string reason) {
    const bool isDoubtful = use.access.certainty == Certainty::Possible;
    if (use.access.argument) {
        reason += fmt::format(" The address is in argument {}{}.", *use.access.argument + 1,
                              isDoubtful ? ", where it may be no pointer at all" : "");
    }
    return {.rule = rule,
            .severity = isDoubtful ? Severity::Note : Severity::Error,
            .nodes = {subject.node(use.node).id, subject.node(bound).id},
            .message = std::move(message),
            .reason = std::move(reason),
            .fix = placeBoundFix(subject, bound, use.node),
            .buffer = use.access.buffer->name};
}

Finding missingAlloc(const Subject& subject, const BufferName& buffer, const std::vector<BufferUse>& users) {
    Finding finding{
        .rule = Rule::UseBeforeAlloc,
        .message = fmt::format("{} needs {}, which no node allocates.", subject.name(users.front().node), buffer.text),
        .reason = "Graph memory has no address until an alloc node of this graph gives it one.",
        .fix = addBoundFix(subject, "Add an alloc node for " + buffer.text,
                           {.name = NodeName("alloc_" + buffer.text), .operation = Alloc{buffer}}, users),
        .buffer = buffer};
    for (const BufferUse& use : users) {
        finding.nodes.push_back(subject.node(use.node).id);
    }
    return finding;
}

/// Where a program's calls are known, they show whether it freed the memory in time, and then there is no finding.
std::optional<Finding> missingFree(const Subject& subject, const BufferUsage& usage) {
    const NodeIndex alloc = usage.allocs.front();
    const BufferName& buffer = usage.buffer->name;
    Finding finding{.rule = Rule::UnfreedAllocation,
                    .nodes = {subject.node(alloc).id},
                    .message = fmt::format("{} allocates {}, and no node frees it.", subject.name(alloc), buffer.text),
                    .buffer = buffer};
    std::string_view byHand = "A dump does not tell whether the program frees it.";
    if (subject.isDesigned()) {
        std::vector<BufferUse> users(usage.uses.rbegin(), usage.uses.rend());
        users.push_back({alloc});
        finding.severity = Severity::Warning;
        finding.fix = addBoundFix(subject, fmt::format("Free {} after its last use", buffer.text),
                                  {.name = NodeName("free_" + buffer.text), .operation = Free{buffer}}, users);
        byHand = "Heddle frees it between its own launches.";
    } else if (!subject.evidence().trace().observations) {
        finding.severity = Severity::Note;
    } else if (const auto* refused = subject.evidence().refusedRelaunchOf(subject.graph(), alloc)) {
        finding.moments = {subject.evidence().momentOf(refused->launch), {"the allocation", refused->allocated}};
        finding.message = fmt::format("{} allocates {} that nothing frees, so {} failed with \"invalid value\".",
                                      subject.name(alloc), formatBytes(usage.buffer->size()), finding.moments[0].label);
        byHand = "The program can free it with cudaFreeAsync between launches.";
    } else {
        return std::nullopt;
    }
    finding.reason =
        fmt::format("The memory outlives the launch, and a second launch fails with \"invalid value\" until "
                    "it is freed. {} Add a free node, or instantiate with auto-free "
                    "(cudaGraphInstantiateFlagAutoFreeOnLaunch).",
                    byHand);
    return finding;
}

} // namespace

void checkUsesBeforeAlloc(const Subject& subject, FindingSink& report) {
    for (const BufferUsage& usage : subject.usages()) {
        if (usage.buffer->memory != MemoryKind::Graph || usage.hasNestedAllocOrFree) {
            continue;
        }
        std::vector<BufferUse> users = usersOf(usage);
        for (const NodeIndex free : usage.frees) {
            users.push_back({free, {usage.buffer}});
        }
        if (usage.allocs.empty() && !users.empty()) {
            report.add(missingAlloc(subject, usage.buffer->name, users));
            continue;
        }
        for (const BufferUse& use : users) {
            const NodeIndex alloc = usage.allocs.front();
            if (!report.isFull(Rule::UseBeforeAlloc, Severity::Error) &&
                !subject.presumedOrder().precedes(alloc, use.node)) {
                report.add(
                    useOutOfBounds(subject, Rule::UseBeforeAlloc, use, alloc,
                                   fmt::format("{} may {} {} before {} has allocated it.", subject.name(use.node),
                                               subject.node(use.node).kind() == Kind::Free ? "free" : "use",
                                               usage.buffer->name.text, subject.name(alloc)),
                                   "Graph memory exists only for nodes that are ordered after its alloc node. Until "
                                   "then its address may "
                                   "belong to another allocation, or to none."));
            }
        }
    }
}

void checkUsesAfterFree(const Subject& subject, FindingSink& report) {
    for (const BufferUsage& usage : subject.usages()) {
        for (const BufferUse& use : usage.frees.empty() ? std::vector<BufferUse>() : usersOf(usage)) {
            const NodeIndex free = usage.frees.back();
            if (!report.isFull(Rule::UseAfterFree, Severity::Error) &&
                !subject.presumedOrder().precedes(use.node, free)) {
                const bool isCertain =
                    use.access.certainty != Certainty::Possible && subject.presumedOrder().precedes(free, use.node);
                report.add(useOutOfBounds(
                    subject, Rule::UseAfterFree, use, free,
                    fmt::format("{} {} {} after {} has freed it.", subject.name(use.node),
                                isCertain ? "uses" : "may use", usage.buffer->name.text, subject.name(free)),
                    "A free node must be ordered after every use. The driver does not check this, and may already have "
                    "given the memory to another allocation."));
            }
        }
    }
}

void checkDoubleFrees(const Subject& subject, FindingSink& report) {
    for (const BufferUsage& usage : subject.usages()) {
        for (std::size_t extra = 0; extra + 1 < usage.frees.size(); ++extra) {
            const NodeIndex early = usage.frees[extra];
            const NodeIndex last = usage.frees.back();
            report.add(
                {.rule = Rule::DoubleFree,
                 .nodes = {subject.node(early).id, subject.node(last).id},
                 .message = fmt::format("{} and {} both free {}.", subject.name(early), subject.name(last),
                                        usage.buffer->name.text),
                 .reason = "An allocation is freed once. The driver refuses a second free node for it.",
                 .fix = subject.isRepeated(early) ? std::nullopt : std::optional(removeNodeFix(subject.node(early))),
                 .buffer = usage.buffer->name});
        }
    }
}

void checkUnfreedAllocations(const Subject& subject, FindingSink& report) {
    for (const BufferUsage& usage : subject.usages()) {
        const bool escapes = !usage.allocs.empty() && usage.frees.empty() && !usage.hasNestedAllocOrFree;
        if (auto finding = escapes && !subject.flags().autoFree ? missingFree(subject, usage) : std::nullopt) {
            report.add(std::move(*finding));
        }
    }
}

} // namespace heddle
