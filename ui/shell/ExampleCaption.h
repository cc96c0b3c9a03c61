#pragma once

#include "ui/model/Session.h"

class QWidget;

namespace heddle::ui {

/// A strip that says what to look at in a shipped example, and is hidden for any other file. When an example opens, it
/// also asks for that example's panel and selection.
QWidget* makeExampleCaption(Session& session);

/// A node by its name, or an edge as FROM:TO. Nothing if the graph has neither.
std::optional<Selection> selectionNamed(const Graph& graph, const std::string& name);

} // namespace heddle::ui
