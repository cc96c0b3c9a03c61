#pragma once

#include "ui/canvas/GraphEditor.h"

namespace heddle::ui {

/// The group that holds every selected node, as a position in Graph::groups.
std::optional<std::size_t> groupAtSelection(const Session& session);
bool isRepeatSelected(const Session& session);
/// Puts the nodes in one group, and returns it. If they include all of one group and nothing of another, that grows.
std::size_t gatherIntoGroup(Graph& graph, const std::set<NodeId>& nodes);

/// Edits of the selection. Each is one undo step.
void frameSelection(Session& session);
/// The nodes stay, as the first repeat has them.
void removeSelectedFrame(Session& session);
/// The later repeats get cards of their own, under the first.
void unrollSelection(Session& session, GraphEditor& editor);
void moveSelectionIntoChild(Session& session, GraphEditor& editor);

} // namespace heddle::ui
