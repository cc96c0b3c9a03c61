#pragma once

#include "ui/inspector/Page.h"

namespace heddle::ui {

/// The node's place in the run on show, if it has one.
std::optional<NodeIndex> measuredIndex(const Session& session, NodeId id);

/// For figures that take a pass over the shown launch and its edges. They are empty where either is missing.
std::function<Figures()> oncePerLaunch(const Session& session, std::function<Figures()> figures);

/// What the shown launch would save if nodes were twice as fast, or an edge were gone.
void addNodeEstimates(Form& form, const Session& session, const ShownNode& id);
void addEdgeEstimate(Form& form, const Session& session, EdgeEnds ends);
void addGroupEstimate(Form& form, const Session& session, const std::function<std::vector<NodeIndex>()>& nodes);

} // namespace heddle::ui
