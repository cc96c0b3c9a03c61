#pragma once

#include "engine/layout/Layout.h"

namespace heddle::ui {

/// As `tidy`, but each group is laid out by itself and then placed as one card, so that no other node lies in its
/// frame.
Positions tidyWithFrames(const Topology& topology, Scope scope);
/// Lays out in that way each scope that has a group, is not skipped, and has no position yet.
Positions placeFramedScopes(const Topology& topology, const Positions& known, const std::set<Scope>& skipped);

} // namespace heddle::ui
