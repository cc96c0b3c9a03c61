#pragma once

#include "ui/model/Session.h"

#include <QStringList>

namespace heddle::ui {

/// One node of the child graph that a call was captured as. Only a run knows these.
struct InnerNode {
    const Node* node = nullptr;
    std::optional<Nanoseconds> time;
};

/// In dependency order. Empty for another kind of node, and before a run.
std::vector<InnerNode> capturedBy(const Session& session, const Node& call);
/// The first few of them, for a tooltip.
QStringList capturedLines(const Session& session, const Node& call);

} // namespace heddle::ui
