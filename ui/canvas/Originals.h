#pragma once

#include "ui/model/Session.h"

namespace heddle::ui {

/// The canvas shows a later repeat as the node that it was copied from. Ids that the graph lacks stay as they are.
NodeId drawnNode(const Topology& topology, NodeId id);
std::set<NodeId> selectedOriginals(const Session& session);

} // namespace heddle::ui
