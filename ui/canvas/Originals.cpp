#include "ui/canvas/Originals.h"

#include "engine/model/Repeats.h"

namespace heddle::ui {

NodeId drawnNode(const Topology& topology, NodeId id) {
    const Node* node = topology.find(id);
    return node != nullptr ? originalOf(*node) : id;
}

std::set<NodeId> selectedOriginals(const Session& session) {
    std::set<NodeId> originals;
    for (const NodeId id : session.selection.get().nodes) {
        originals.insert(originals.end(), drawnNode(session.document.topology(), id));
    }
    return originals;
}

} // namespace heddle::ui
