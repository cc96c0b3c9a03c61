#include "engine/predict/PredictedExecutable.h"

#include "engine/base/Error.h"
#include "engine/predict/Disabling.h"
#include "engine/predict/Mutation.h"

namespace heddle {

void PredictedExecutable::follow(const Document& document, const std::set<NodeName>& disabled) {
    const Topology defined(document.graphs.front());
    Topology effective(document.graphs.back());
    if (defined.hasCycle() || effective.size() != defined.size()) {
        throw Error(defined.hasCycle() ? "The graph has a cycle." : "Overrides cannot add or remove nodes.");
    }
    Plan plan{UpdateMethod::Instantiate};
    std::set<NodeName> emptied = disabledMemsets(effective, disabled);
    if (m_executable && m_graph) {
        plan = planUpdate({m_document, m_effective}, {document, effective});
        planEmptying(plan, m_emptied, emptied);
    }
    plan.method = std::max(plan.method, followGraph(document, defined, std::move(emptied)));
    m_effective = std::move(effective);
    const auto before = std::exchange(m_overrides, std::vector<AttachmentId>(m_effective.size()));
    if (plan.method == UpdateMethod::Instantiate) {
        m_journal.step(StepKind::Instantiate, "instantiate", m_id);
        m_executable.reset();
        m_executable =
            std::make_unique<ScopedOwner>(m_journal, OwnerMade{.kind = OwnerKind::Executable, .executable = m_id});
        copyGraph();
        return;
    }
    for (NodeIndex index = 0; index < m_overrides.size(); ++index) {
        m_overrides[index] = before[plan.previous[index].value()];
    }
    for (const NodeIndex index : plan.changed) {
        m_overrides[index] = {};
    }
    if (plan.method == UpdateMethod::Graph) {
        m_journal.step(StepKind::GraphUpdate, "graph update", m_id);
        copyGraph();
    } else if (plan.method == UpdateMethod::Node) {
        m_journal.step(StepKind::NodeUpdate, labelOfNodeUpdate(m_effective, plan), m_id);
        m_superseded = true;
        for (const NodeIndex index : plan.changed) {
            setNode(index);
        }
    }
}

UpdateMethod PredictedExecutable::followGraph(const Document& document, const Topology& next,
                                              std::set<NodeName> emptied) {
    const Plan plan = m_graph ? planUpdate({m_document, m_defined}, {document, next}) : Plan{};
    const Topology before = std::exchange(m_defined, next);
    const bool emptiesOthers = emptied != m_emptied;
    m_emptied = std::move(emptied);
    m_document = document;
    if (!m_graph) {
        m_journal.step(StepKind::Build, "build", m_id);
    } else if (plan.method != UpdateMethod::None) {
        m_journal.step(StepKind::Edit, labelOfEdit(next, plan), m_id);
        m_superseded = true;
    }
    if (!m_graph || emptiesOthers || whyNotMutate(before, next, plan)) {
        build();
        return std::exchange(m_rewired, false) ? UpdateMethod::Instantiate : UpdateMethod::Graph;
    }
    m_rewired = m_rewired || (plan.method == UpdateMethod::Instantiate && !onlyAppends(before, next, plan));
    mutate(before, plan);
    return UpdateMethod::None;
}

void PredictedExecutable::build() {
    const auto old = std::exchange(
        m_graph, std::make_unique<ScopedOwner>(m_journal, OwnerMade{.kind = OwnerKind::Graph, .executable = m_id}));
    m_slots.assign(m_defined.size(), {});
    for (const NodeIndex index : m_defined.order()) {
        attach(index);
    }
}

void PredictedExecutable::mutate(const Topology& before, const Plan& plan) {
    const std::vector<bool> kept = keptNodes(before, plan);
    const auto old = std::exchange(m_slots, std::vector<Slot>(m_defined.size()));
    for (NodeIndex index = 0; index < old.size(); ++index) {
        if (!kept[index] && old[index].childCopy) {
            m_journal.note(OwnerEnded{old[index].childCopy});
        } else if (!kept[index] && old[index].attachment) {
            m_journal.note(Dropped{old[index].owner, old[index].attachment});
        }
    }
    for (const NodeIndex index : m_defined.order()) {
        if (const auto previous = plan.previous[index]) {
            m_slots[index] = old[*previous];
        } else {
            attach(index);
        }
    }
    for (const NodeIndex index : plan.changed) {
        if (m_emptied.contains(m_defined.node(index).name)) {
            continue;
        }
        const Slot superseded = m_slots[index];
        attach(index);
        if (superseded.attachment) {
            m_journal.note(Dropped{superseded.owner, superseded.attachment});
        }
    }
}

void PredictedExecutable::attach(NodeIndex index) {
    const Node& node = m_defined.node(index);
    const auto child = holdingChild(m_defined, index);
    Slot& slot = m_slots[index];
    slot.owner = child ? m_slots[*child].childCopy : graphOwner();
    slot.attachment = m_journal.attachmentMade(m_document, node);
    if (slot.attachment) {
        m_journal.note(Retained{slot.owner, slot.attachment});
    }
    if (node.kind() == Kind::Child && !slot.childCopy) {
        slot.childCopy = m_journal.ownerMade({{}, OwnerKind::ChildCopy, node.name.text, m_id, graphOwner()});
    }
}

bool PredictedExecutable::isOverridden(NodeIndex index) const {
    return m_defined.node(index).operation != m_effective.node(index).operation;
}

void PredictedExecutable::setNode(NodeIndex index) {
    if (m_emptied.contains(m_defined.node(index).name)) {
        return;
    }
    if (isOverridden(index) && !m_overrides[index]) {
        m_overrides[index] = m_journal.attachmentMade(m_document, m_effective.node(index));
    }
    if (const AttachmentId set = isOverridden(index) ? m_overrides[index] : m_slots[index].attachment) {
        m_journal.note(Retained{owner(), set});
    }
}

void PredictedExecutable::copyGraph() {
    std::vector<AttachmentId> besides;
    for (NodeIndex index = 0; index < m_overrides.size(); ++index) {
        m_overrides[index] = isOverridden(index) ? m_overrides[index] : AttachmentId{};
        if (m_overrides[index]) {
            besides.push_back(m_overrides[index]);
        }
    }
    m_journal.note(HoldsCopied{graphOwner(), owner(), std::move(besides)});
    for (NodeIndex index = 0; index < m_overrides.size(); ++index) {
        if (isOverridden(index)) {
            setNode(index);
        }
    }
    m_superseded = false;
}

void PredictedExecutable::releaseOld() {
    if (m_superseded && m_graph && m_executable) {
        m_journal.step(StepKind::ReleaseOld, "release old", m_id);
        copyGraph();
    }
}

} // namespace heddle
