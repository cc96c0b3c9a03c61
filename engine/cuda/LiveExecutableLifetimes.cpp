#include "engine/cuda/LiveExecutable.h"

namespace heddle::cuda {

void LiveExecutable::takeReferences(const std::function<void()>& call) {
    Attachments& attachments = m_resources.attachments();
    const Topology& defined = m_definition->snapshot().topology;
    const Keeper keeper = std::make_shared<std::vector<Reference>>();
    std::vector<AttachmentId> overrides;
    for (NodeIndex index = 0; index < m_nodes.size(); ++index) {
        ExecutableNode& node = m_nodes[index];
        node.overridden =
            node.overridden && defined.node(index).operation != m_effective->topology.node(index).operation;
        if (node.overridden && node.attachment) {
            keeper->push_back(attachments.share(node.attachment));
            overrides.push_back(node.attachment);
        }
    }
    const Nanoseconds time = m_resources.journal().now();
    attachments.lend(keeper, m_definition->handle(), call);
    if (!m_holder) {
        m_holder.emplace(m_resources.journal(), HolderMade{.kind = HolderKind::Executable, .executable = m_id}, time);
    }
    m_resources.journal().note(time, HoldsCopied{definitionHolder(), holder(), std::move(overrides)});
    m_keeper = keeper;
    m_setSinceWhole = 0;
}

void LiveExecutable::sweep() {
    m_supersededSince.reset();
    m_resources.journal().step(StepKind::Sweep, "sweep", m_id);
    try {
        updateWhole();
    } catch (const Error& error) {
        m_resources.journal().step(StepKind::Refused,
                                   fmt::format("The driver refused the sweep's whole update: {}.", error.what()), m_id);
        return;
    }
    Updated unreported;
    adoptDefinition(unreported);
}

void LiveExecutable::destroyDefinition() {
    m_definition.reset();
    m_instantiatedFrom.reset();
}

void LiveExecutable::destroyExecutable() {
    m_holder.reset();
    m_executable.reset();
    m_keeper.reset();
    m_instantiatedFrom.reset();
    m_nodes.clear();
    m_supersededSince.reset();
}

const Attachment& LiveExecutable::attachmentOf(NodeIndex index) const {
    return m_resources.attachments().at(m_nodes[index].attachment);
}

} // namespace heddle::cuda
