#include "engine/gpu/execute/DriverGraph.h"

#include "engine/predict/Mutation.h"

#include <algorithm>
#include <numeric>

namespace heddle::cuda {

DriverGraph::DriverGraph(Resources& resources, RevisionPointer revision, std::span<const NodeIndex> order,
                         ExecutableId executable, std::set<NodeName> emptied)
    : m_resources(resources),
      m_revision(std::move(revision)),
      m_executable(executable),
      m_slots(m_revision->topology.size()),
      m_owner(resources.journal(), {.kind = OwnerKind::Graph, .executable = executable}),
      m_bindings{.emptied = std::move(emptied)} {
    bindConditions();
    addNodes(order);
}

GraphOwner DriverGraph::ownerOf(NodeIndex index) const {
    const auto child = holdingChild(m_revision->topology, index);
    return child ? GraphOwner{m_slots[*child].bodies.front(), m_slots[*child].childCopy}
                 : GraphOwner{handle(), owner()};
}

void DriverGraph::retire() {
    for (Slot& slot : m_slots) {
        if (slot.attachment) {
            const Attachment& attachment = m_resources.attachments().at(slot.attachment);
            m_named.insert({attachment.module, attachment.event});
            m_resources.attachments().drop(slot.owner, std::exchange(slot.attachment, {}));
        }
    }
    m_owner.end();
}

CUgraph DriverGraph::handleOf(Scope scope) const {
    return scope.isTop() ? handle() : m_slots[m_revision->topology.indexOf(scope.parent).value()].bodies.at(scope.body);
}

void DriverGraph::listWantedDependencies(NodeIndex index, std::vector<Dependency>& dependencies) const {
    dependencies.clear();
    for (const auto& from : m_revision->topology.predecessors(index)) {
        dependencies.push_back({handleOf(from.node), from.type});
    }
}

/// All handles belong to the top level, so that a kernel at any depth, added at any time, can be given one.
void DriverGraph::bindConditions() {
    m_bindings.conditions.clear();
    for (NodeIndex index = 0; m_revision->topology.contains(Kind::Conditional) && index < m_slots.size(); ++index) {
        const Node& node = m_revision->topology.node(index);
        if (const auto* conditional = node.as<Conditional>()) {
            if (handleOf(index) == nullptr) {
                m_slots[index].condition = makeCondition(m_resources.gpu(), handle(), *conditional);
            }
            m_bindings.conditions[node.name] = m_slots[index].condition;
        }
    }
}

void DriverGraph::addNodes(std::span<const NodeIndex> order) {
    Lookups lookups(m_resources, m_revision->document);
    std::vector<Dependency> dependencies;
    std::vector<NodeIndex> unwired;
    for (const NodeIndex index : order) {
        if (handleOf(index) != nullptr) {
            continue;
        }
        listWantedDependencies(index, dependencies);
        if (std::ranges::count(dependencies, nullptr, &Dependency::from) > 0) {
            dependencies.clear();
            unwired.push_back(index);
        }
        onBehalfOf(m_revision->topology.node(index).name, [&] { addNode(index, dependencies, lookups); });
    }
    for (const NodeIndex index : unwired) {
        rewire(index);
    }
}

void DriverGraph::addNode(NodeIndex index, std::span<const Dependency> dependencies, Lookups& lookups) {
    const Node& node = m_revision->topology.node(index);
    NodeParams params(lookups, m_bindings, node);
    Reference prepared = m_resources.attachments().prepare(params.takeAttachment(), m_revision->document, node);
    Slot& slot = m_slots[index];
    slot.handle = addDriverNode(handleOf(node.scope), dependencies, params.raw());
    slot.bodies = params.bodiesOf(slot.handle);
    slot.captured = params.captured();
    slot.owner = ownerOf(index);
    slot.attachment = m_resources.attachments().handOver(std::move(prepared), slot.owner);
    slot.serial = m_nextSerial++;
    slot.placeAtTop = node.scope.isTop() ? m_addedAtTop++ : 0;
    params.complete(slot.handle, m_bindings);
    if (node.kind() == Kind::Child) {
        slot.childCopy =
            m_resources.journal().ownerMade({{}, OwnerKind::ChildCopy, node.name.text, m_executable, owner()});
    }
}

void DriverGraph::setNode(NodeIndex index, const Node& node) {
    NodeParams params(m_resources, m_revision->document, m_bindings, node);
    Attachments& attachments = m_resources.attachments();
    Reference prepared = attachments.prepare(params.takeAttachment(), m_revision->document, node);
    CU(cuGraphNodeSetParams, handleOf(index), &params.raw());
    Slot& slot = m_slots[index];
    attachments.drop(slot.owner, std::exchange(slot.attachment, attachments.handOver(std::move(prepared), slot.owner)));
    if (const auto* kernel = node.as<Kernel>()) {
        CUlaunchAttributeValue value{};
        CU(cuGraphKernelNodeGetAttribute, handleOf(index), CU_LAUNCH_ATTRIBUTE_PRIORITY, &value);
        if (std::exchange(value.priority, kernel->priority) != kernel->priority) {
            CU(cuGraphKernelNodeSetAttribute, handleOf(index), CU_LAUNCH_ATTRIBUTE_PRIORITY, &value);
        }
    }
}

void DriverGraph::removeNodes(const Plan& plan) {
    const Topology& topology = m_revision->topology;
    const std::vector<bool> kept = keptNodes(topology, plan);
    // Destroying a child graph node destroys its copy of the graph, which releases that copy's user objects.
    for (NodeIndex index = 0; index < topology.size(); ++index) {
        if (!kept[index] && m_slots[index].childCopy) {
            m_resources.journal().note(OwnerEnded{m_slots[index].childCopy});
        }
        if (const auto child = kept[index] ? std::nullopt : holdingChild(topology, index); child && !kept[*child]) {
            m_slots[index].attachment = {};
        }
    }
    for (const NodeIndex index : topology.order()) {
        if (const auto parent = topology.parentOf(index); !kept[index] && (!parent || kept[*parent])) {
            CU(cuGraphDestroyNode, handleOf(index));
        }
        if (!kept[index]) {
            m_resources.attachments().drop(m_slots[index].owner, std::exchange(m_slots[index].attachment, {}));
        }
    }
}

void DriverGraph::rewire(NodeIndex index) {
    std::vector<Dependency> wanted;
    listWantedDependencies(index, wanted);
    setDependencies(handleOf(m_revision->topology.node(index).scope), handleOf(index), wanted);
}

void DriverGraph::mutate(RevisionPointer next, const Plan& plan) {
    m_rewired = m_rewired ||
                (plan.method == UpdateMethod::Instantiate && !onlyAppends(m_revision->topology, next->topology, plan));
    removeNodes(plan);
    m_revision = std::move(next);
    const Topology& topology = m_revision->topology;
    std::vector<Slot> slots = std::exchange(m_slots, std::vector<Slot>(topology.size()));
    for (NodeIndex index = 0; index < topology.size(); ++index) {
        if (const auto old = plan.previous[index]) {
            m_slots[index] = std::move(slots[*old]);
        }
    }
    bindConditions();
    addNodes(topology.order());
    for (NodeIndex index = 0; plan.method == UpdateMethod::Instantiate && index < topology.size(); ++index) {
        rewire(index);
    }
    for (const NodeIndex index : plan.changed) {
        if (!m_bindings.emptied.contains(topology.node(index).name)) {
            setNode(index, topology.node(index));
        }
    }
}

std::vector<NodeIndex> DriverGraph::creationOrder() const {
    std::vector<NodeIndex> order(m_slots.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](NodeIndex index) { return m_slots[index].serial; });
    return order;
}

/// Undocumented, so each match is checked. The top level has an index for every node that it ever had. Then, for each
/// child or conditional in the order of creation, come the live nodes of all its bodies, and then what those nest.
std::vector<DriverGraph::TraceIndex> DriverGraph::traceIndexes() const {
    const Topology& topology = m_revision->topology;
    const auto byCreation = [&](Scope scope) {
        std::vector<NodeIndex> members(topology.members(scope).begin(), topology.members(scope).end());
        std::ranges::sort(members, {}, [&](NodeIndex index) { return m_slots[index].serial; });
        return members;
    };
    std::vector<TraceIndex> indexes(m_slots.size());
    if (!topology.contains(Kind::Child) && !topology.contains(Kind::Conditional) && !topology.contains(Kind::Call)) {
        std::ranges::transform(m_slots, indexes.begin(), [](const Slot& slot) { return TraceIndex{slot.placeAtTop}; });
        return indexes;
    }
    std::vector<NodeIndex> pending = byCreation({});
    for (const NodeIndex index : pending) {
        indexes[index].own = m_slots[index].placeAtTop;
    }
    std::ranges::reverse(pending);
    for (std::uint32_t next = m_addedAtTop; !pending.empty();) {
        const Node& owner = topology.node(pending.back());
        indexes[pending.back()].captured = std::exchange(next, next + m_slots[pending.back()].captured.size());
        pending.pop_back();
        const auto known = std::ssize(pending);
        for (std::uint32_t body = 0; body < bodyCount(owner.operation); ++body) {
            for (const NodeIndex index : byCreation({owner.id, body})) {
                indexes[index].own = next++;
                pending.push_back(index);
            }
        }
        std::reverse(pending.begin() + known, pending.end());
    }
    return indexes;
}

} // namespace heddle::cuda
