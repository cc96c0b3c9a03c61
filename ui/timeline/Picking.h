#pragma once

#include "ui/model/Session.h"
#include "ui/timeline/DrawList.h"

/// From what is under the pointer to the session's selection.
namespace heddle::ui {

/// In the graph on show. None for a merged block.
NodeId nodeOfBlock(const Session& session, const std::optional<Block>& block);
/// Of a whole trace: turns to the launch that the block has at that time, or with no block to the median one.
void pickLaunch(Session& session, const std::optional<Block>& block, Nanoseconds time);
/// Selects the block's node or the bracket's edge. With `extends`, the node joins or leaves the selection.
void pickNodeOrEdge(Session& session, const std::optional<Block>& block, const std::optional<Bracket>& bracket,
                    bool extends);

} // namespace heddle::ui
