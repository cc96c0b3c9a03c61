#include "engine/rules/Fixes.h"
#include "engine/rules/Rules.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle {
namespace {

/// Beyond this many nodes on a side of an edge, or edges at one of its ends, the rule stays silent.
constexpr std::size_t maxAffected = 48;

/// Whether the node's only effect is on memory that Heddle can see.
bool isTransparentWork(const Subject& subject, NodeIndex index) {
    const Node& node = subject.node(index);
    const auto* kernel = node.as<Kernel>();
    const auto isCondition = [](const Argument* value) { return std::holds_alternative<ConditionArgument>(*value); };
    const bool isWork = kernel != nullptr ? std::ranges::none_of(leafArguments(*kernel), isCondition)
                                          : node.kind() == Kind::Memcpy || node.kind() == Kind::Memset;
    return isWork && subject.footprint(index).isComplete && !subject.footprint(index).accesses.empty();
}

/// The nodes on one side of an edge that the edge alone orders against its other end, `far`. It starts with `near`,
/// and is empty if the edge is redundant. Nothing if there are too many.
std::optional<std::vector<NodeIndex>> orderedOnlyByEdge(const Subject& subject, NodeIndex near, NodeIndex far,
                                                        bool upstream) {
    const auto onward = [&](NodeIndex index) {
        return upstream ? subject.topology().predecessors(index) : subject.topology().successors(index);
    };
    const Ordering& order = subject.provenOrder();
    const auto hasOtherPath = [&](NodeIndex index) {
        return std::ranges::any_of(onward(far), [&](const Topology::Neighbour& edge) {
            return edge.node != near && subject.ordersMemory(edge.type, upstream ? far : edge.node) &&
                   (edge.node == index ||
                    (upstream ? order.precedes(index, edge.node) : order.precedes(edge.node, index)));
        });
    };
    if (onward(far).size() > maxAffected) {
        return std::nullopt;
    }
    std::vector<NodeIndex> nodes(hasOtherPath(near) ? 0 : 1, near);
    for (std::size_t next = 0; next < nodes.size(); ++next) {
        for (const auto& edge : onward(nodes[next])) {
            if (std::ranges::find(nodes, edge.node) == nodes.end() && !hasOtherPath(edge.node)) {
                nodes.push_back(edge.node);
            }
            if (nodes.size() > maxAffected) {
                return std::nullopt;
            }
        }
    }
    return nodes;
}

/// What the node touches, taking an alloc or a free as a write. Nothing if its order may matter for another reason.
std::optional<Footprint> visibleEffect(const Subject& subject, NodeIndex index, bool upstream) {
    const Node& node = subject.node(index);
    if (node.kind() == Kind::Empty || isTransparentWork(subject, index)) {
        return subject.footprint(index);
    }
    // A free before the edge, or an alloc after it, may be there so that two allocations share memory.
    const Buffer* buffer = node.kind() == (upstream ? Kind::Alloc : Kind::Free)
                               ? subject.find(buffersUsed(node.operation).front())
                               : nullptr;
    if (buffer == nullptr) {
        return std::nullopt;
    }
    return Footprint{{{buffer, {{}, buffer->size(), 1, buffer->size()}, AccessMode::Write}}};
}

std::optional<Footprint> sideEffect(const Subject& subject, NodeIndex near, NodeIndex far, bool upstream) {
    const auto nodes = orderedOnlyByEdge(subject, near, far, upstream);
    if (!nodes || nodes->empty()) {
        return std::nullopt;
    }
    Footprint all;
    for (const NodeIndex index : *nodes) {
        const auto effect = visibleEffect(subject, index, upstream);
        if (!effect) {
            return std::nullopt;
        }
        all.accesses.insert(all.accesses.end(), effect->accesses.begin(), effect->accesses.end());
    }
    return all;
}

bool isUnneeded(const Subject& subject, NodeIndex from, NodeIndex to) {
    if (subject.isRepeated(from) || subject.isRepeated(to) || !isTransparentWork(subject, from) ||
        !isTransparentWork(subject, to) || conflicts(subject.footprint(from), subject.footprint(to))) {
        return false;
    }
    const auto before = sideEffect(subject, from, to, true);
    const auto after = before ? sideEffect(subject, to, from, false) : std::nullopt;
    return after && !conflicts(*before, *after);
}

} // namespace

void checkUnneededEdges(const Subject& subject, FindingSink& report) {
    if (!subject.mayAdviseFewerEdges()) {
        return;
    }
    for (const NodeIndex to : subject.topology().order()) {
        for (const auto& edge : subject.topology().predecessors(to)) {
            if (edge.type != EdgeType::Default || report.isFull(Rule::UnneededEdge, Severity::Note) ||
                !isUnneeded(subject, edge.node, to)) {
                continue;
            }
            report.add(removableEdge(
                subject, Rule::UnneededEdge, edge.node, to,
                fmt::format("{} and {} could run side by side.", subject.name(edge.node), subject.name(to)),
                "No buffer needs the edge between them, directly or through the nodes around them. Keep it if "
                "they share something that their arguments do not show, such as the output of printf."));
        }
    }
}

} // namespace heddle
