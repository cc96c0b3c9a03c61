#pragma once

#include "engine/predict/Journal.h"

#include <set>

namespace heddle {

/// Notes what cuda::LiveExecutable would, on a driver that accepts each planned update method. A GPU test checks that
/// the two agree.
class PredictedExecutable {
public:
    PredictedExecutable(Journal& journal, ExecutableId id) : m_journal(journal), m_id(id) {}

    /// The arguments are those of a RunRequest. Throws Error, and changes nothing, if it cannot be instantiated.
    void follow(const Document& document, const std::set<NodeName>& disabled);
    /// Does nothing unless something has been superseded.
    void releaseOld();
    void destroyGraph() { m_graph.reset(); }
    void destroyExecutable() { m_executable.reset(); }

    OwnerId owner() const { return m_executable ? m_executable->id() : OwnerId{}; }
    OwnerId graphOwner() const { return m_graph ? m_graph->id() : OwnerId{}; }
    const Topology& defined() const { return m_defined; }

private:
    struct Slot {
        AttachmentId attachment;
        OwnerId owner;
        OwnerId childCopy;
    };

    /// The cheapest update method that this change to the graph allows.
    UpdateMethod followGraph(const Document& document, const Topology& next, std::set<NodeName> emptied);
    void build();
    void mutate(const Topology& before, const Plan& plan);
    void attach(NodeIndex index);
    void setNode(NodeIndex index);
    void copyGraph();
    bool isOverridden(NodeIndex index) const;

    Journal& m_journal;
    ExecutableId m_id;
    Document m_document;
    Topology m_defined;
    Topology m_effective;
    std::set<NodeName> m_emptied;
    std::vector<Slot> m_slots;
    /// For each node, the executable's own attachment, if it has one of the node's present parameters.
    std::vector<AttachmentId> m_overrides;
    std::unique_ptr<ScopedOwner> m_graph;
    std::unique_ptr<ScopedOwner> m_executable;
    bool m_superseded = false;
    bool m_rewired = false;
};

} // namespace heddle
