#include "engine/cuda/LiveExecutable.h"

namespace heddle::cuda {

void LiveExecutable::setNumbers(std::span<const NumberChange> changes) {
    if (!m_executable || !m_definition || m_definition->sharedSnapshot() != m_effective) {
        return;
    }
    const Topology& topology = m_effective->topology;
    Plan plan;
    std::map<NodeIndex, Node> changed;
    for (const NumberChange& change : changes) {
        if (change.node >= topology.size() || topology.node(change.node).kind() != Kind::Kernel) {
            return;
        }
        const auto earlier = m_setEarly.find(change.node);
        const auto [entry, isNew] = changed.try_emplace(
            change.node, earlier != m_setEarly.end() ? earlier->second : topology.node(change.node));
        std::get<Kernel>(entry->second.operation).arguments.at(change.argument) = parseNumber(change.number).value();
        if (isNew) {
            plan.changed.push_back(change.node);
        }
    }
    Journal& journal = m_resources.journal();
    journal.step(StepKind::Edit, labelOfEdit(topology, plan), m_id);
    for (const auto& [index, node] : changed) {
        m_definition->setNode(index, node);
    }
    journal.step(StepKind::SetNodes, labelOfSet(topology, plan), m_id);
    for (const auto& [index, node] : changed) {
        setNode(index, node, false, m_earlyUpdate);
        m_setEarly.insert_or_assign(index, node);
    }
    m_setSinceWhole += changed.size();
    m_supersededSince = m_supersededSince.value_or(journal.now());
}

Updated LiveExecutable::catchUp() {
    if (m_setEarly.empty()) {
        return {};
    }
    Graph graph = m_effective->topology.graph();
    for (auto& [index, node] : std::exchange(m_setEarly, {})) {
        graph.nodes[index] = std::move(node);
    }
    const auto next = std::make_shared<Snapshot>(Snapshot{m_effective->document, Topology(std::move(graph))});
    Plan plan = planUpdate(m_effective->view(), next->view());
    m_effective = next;
    if (m_definition) {
        m_definition->catchUp(next);
    }
    Updated update = std::exchange(m_earlyUpdate, {});
    update.route = update.planned = plan.route;
    update.reasons = std::move(plan.reasons);
    update.definition = DefinitionChange::Mutated;
    return update;
}

} // namespace heddle::cuda
