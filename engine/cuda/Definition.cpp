#include "engine/cuda/Definition.h"

#include <algorithm>
#include <numeric>

namespace heddle::cuda {
namespace {

std::vector<bool> keptNodes(const Topology& before, const Plan& plan) {
    std::vector<bool> kept(before.size());
    for (const auto& old : plan.previous) {
        if (old) {
            kept[*old] = true;
        }
    }
    return kept;
}

/// Whether every old node is still there with the dependencies that it had.
bool onlyAppends(const Topology& before, const Topology& after, const Plan& plan) {
    std::size_t unchanged = 0;
    for (NodeIndex index = 0; index < after.size(); ++index) {
        const auto same = [&](const Topology::Neighbour& old, const Topology::Neighbour& now) {
            return plan.previous[now.node] == old.node && now.type == old.type;
        };
        const auto old = plan.previous[index];
        unchanged += old && std::ranges::equal(before.predecessors(*old), after.predecessors(index), same) ? 1 : 0;
    }
    return unchanged == before.size();
}

} // namespace

Definition::Definition(Resources& resources, SnapshotPointer snapshot, std::span<const NodeIndex> order)
    : m_resources(resources), m_snapshot(std::move(snapshot)), m_slots(m_snapshot->topology.size()) {
    bindConditions();
    addNodes(order);
}

CUgraph Definition::handleOf(Scope scope) const {
    return scope.isTop() ? handle() : m_slots[m_snapshot->topology.indexOf(scope.parent).value()].bodies.at(scope.body);
}

std::vector<Dependency> Definition::wantedDependencies(NodeIndex index) const {
    std::vector<Dependency> dependencies;
    for (const auto& from : m_snapshot->topology.predecessors(index)) {
        dependencies.push_back({handleOf(from.node), from.type});
    }
    return dependencies;
}

/// All handles belong to the top level, so that a kernel at any depth, added at any time, can be given one.
void Definition::bindConditions() {
    m_bindings.conditions.clear();
    for (NodeIndex index = 0; index < m_slots.size(); ++index) {
        const Node& node = m_snapshot->topology.node(index);
        if (const auto* conditional = node.as<Conditional>()) {
            if (handleOf(index) == nullptr) {
                CU(cuGraphConditionalHandleCreate, &m_slots[index].condition, handle(), m_resources.gpu().context(),
                   conditional->initial.value_or(0), conditional->initial ? CU_GRAPH_COND_ASSIGN_DEFAULT : 0);
            }
            m_bindings.conditions[node.name] = m_slots[index].condition;
        }
    }
}

void Definition::addNodes(std::span<const NodeIndex> order) {
    std::vector<NodeIndex> unwired;
    for (const NodeIndex index : order) {
        if (handleOf(index) != nullptr) {
            continue;
        }
        std::vector<Dependency> dependencies = wantedDependencies(index);
        if (std::ranges::count(dependencies, nullptr, &Dependency::from) > 0) {
            dependencies.clear();
            unwired.push_back(index);
        }
        onBehalfOf(m_snapshot->topology.node(index).name, [&] { addNode(index, dependencies); });
    }
    for (const NodeIndex index : unwired) {
        rewire(index);
    }
}

void Definition::addNode(NodeIndex index, std::span<const Dependency> dependencies) {
    const Node& node = m_snapshot->topology.node(index);
    NodeParams params(m_resources, m_snapshot->document, m_bindings, node);
    Slot& slot = m_slots[index];
    slot.handle = addDriverNode(handleOf(node.scope), dependencies, params.raw());
    slot.attachment = params.attachment();
    slot.serial = m_nextSerial++;
    slot.placeAtTop = node.scope.isTop() ? m_addedAtTop++ : 0;
    if (const auto* kernel = node.as<Kernel>()) {
        for (const CUlaunchAttribute& attribute : launchAttributes(*kernel)) {
            CU(cuGraphKernelNodeSetAttribute, slot.handle, attribute.id, &attribute.value);
        }
    } else if (const auto* alloc = node.as<Alloc>()) {
        m_bindings.allocations[alloc->buffer] = params.raw().alloc.dptr;
    } else if (node.kind() == Kind::Child) {
        CU(cuGraphChildGraphNodeGetGraph, slot.handle, &slot.bodies.emplace_back());
    } else if (node.kind() == Kind::Conditional) {
        for (CUgraph body : std::span(params.raw().conditional.phGraph_out, bodyCount(node.operation))) {
            slot.bodies.push_back(body);
        }
    }
}

void Definition::setNode(NodeIndex index) {
    const Node& node = m_snapshot->topology.node(index);
    NodeParams params(m_resources, m_snapshot->document, m_bindings, node);
    CU(cuGraphNodeSetParams, handleOf(index), &params.raw());
    m_slots[index].attachment = params.attachment();
    if (const auto* kernel = node.as<Kernel>()) {
        CUlaunchAttributeValue value{};
        CU(cuGraphKernelNodeGetAttribute, handleOf(index), CU_LAUNCH_ATTRIBUTE_PRIORITY, &value);
        if (std::exchange(value.priority, kernel->priority) != kernel->priority) {
            CU(cuGraphKernelNodeSetAttribute, handleOf(index), CU_LAUNCH_ATTRIBUTE_PRIORITY, &value);
        }
    }
}

void Definition::removeNodes(const Plan& plan) {
    const Topology& topology = m_snapshot->topology;
    const std::vector<bool> kept = keptNodes(topology, plan);
    for (NodeIndex index = 0; index < topology.size(); ++index) {
        const auto parent = topology.parentOf(index);
        if (!kept[index] && (!parent || kept[*parent])) {
            CU(cuGraphDestroyNode, handleOf(index));
        }
    }
}

/// The driver lists dependencies in the order that they were added, and that order is data.
void Definition::rewire(NodeIndex index) {
    const std::vector<Dependency> present = dependenciesOf(handleOf(index));
    const std::vector<Dependency> wanted = wantedDependencies(index);
    if (present == wanted) {
        return;
    }
    const auto [stale, missing] = std::ranges::mismatch(present, wanted);
    CUgraph graph = handleOf(m_snapshot->topology.node(index).scope);
    removeDependencies(graph, handleOf(index), {stale, present.end()});
    addDependencies(graph, handleOf(index), {missing, wanted.end()});
}

std::optional<std::string> Definition::whyNotMutate(const Snapshot& next, const Plan& plan) const {
    const Topology& before = m_snapshot->topology;
    const bool allocates = before.contains(Kind::Alloc) || next.topology.contains(Kind::Alloc);
    if (allocates && plan.route == Route::Instantiate && !onlyAppends(before, next.topology, plan)) {
        return "A graph with an alloc node cannot lose a node or an edge, and its addresses depend on its edges.";
    }
    for (const NodeIndex index : plan.changed) {
        const Node& node = next.topology.node(index);
        const Node& old = before.node(*plan.previous[index]);
        if (node.kind() == Kind::Alloc || node.kind() == Kind::Free || node.kind() == Kind::Conditional) {
            return fmt::format("The driver cannot change the {} node {} in place.", spell(node.kind()), node.name.text);
        }
        const auto* kernel = node.as<Kernel>();
        if (kernel != nullptr &&
            (kernel->cluster != old.as<Kernel>()->cluster || kernel->cooperative != old.as<Kernel>()->cooperative)) {
            return fmt::format(
                "The driver does not reliably change the clusters or the cooperative launch of {} in place.",
                node.name.text);
        }
    }
    const std::vector<bool> kept = keptNodes(before, plan);
    for (NodeIndex index = 0; index < before.size(); ++index) {
        if (!kept[index] && before.node(index).kind() == Kind::Conditional) {
            return "A conditional's handle cannot be destroyed, and one that no node uses stops instantiation.";
        }
    }
    return std::nullopt;
}

void Definition::mutate(SnapshotPointer next, const Plan& plan) {
    removeNodes(plan);
    m_snapshot = std::move(next);
    const Topology& topology = m_snapshot->topology;
    std::vector<Slot> slots = std::exchange(m_slots, std::vector<Slot>(topology.size()));
    for (NodeIndex index = 0; index < topology.size(); ++index) {
        if (const auto old = plan.previous[index]) {
            m_slots[index] = std::move(slots[*old]);
        }
    }
    bindConditions();
    addNodes(topology.order());
    for (NodeIndex index = 0; plan.route == Route::Instantiate && index < topology.size(); ++index) {
        rewire(index);
    }
    for (const NodeIndex index : plan.changed) {
        setNode(index);
    }
}

std::vector<NodeIndex> Definition::creationOrder() const {
    std::vector<NodeIndex> order(m_slots.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](NodeIndex index) { return m_slots[index].serial; });
    return order;
}

/// Undocumented, so each match is checked. The top level has an index for every node that it ever had. Then, for each
/// child or conditional in the order of creation, come the live nodes of all its bodies, and then what those nest.
std::vector<std::uint32_t> Definition::traceIndexes() const {
    const Topology& topology = m_snapshot->topology;
    const auto byCreation = [&](Scope scope) {
        std::vector<NodeIndex> members(topology.members(scope).begin(), topology.members(scope).end());
        std::ranges::sort(members, {}, [&](NodeIndex index) { return m_slots[index].serial; });
        return members;
    };
    std::vector<std::uint32_t> indexes(m_slots.size());
    std::vector<NodeIndex> pending = byCreation({});
    for (const NodeIndex index : pending) {
        indexes[index] = m_slots[index].placeAtTop;
    }
    std::ranges::reverse(pending);
    for (std::uint32_t next = m_addedAtTop; !pending.empty();) {
        const Node& holder = topology.node(pending.back());
        pending.pop_back();
        const auto known = std::ssize(pending);
        for (std::uint32_t body = 0; body < bodyCount(holder.operation); ++body) {
            for (const NodeIndex index : byCreation({holder.id, body})) {
                indexes[index] = next++;
                pending.push_back(index);
            }
        }
        std::reverse(pending.begin() + known, pending.end());
    }
    return indexes;
}

} // namespace heddle::cuda
