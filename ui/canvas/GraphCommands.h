#pragma once

#include "ui/model/DocumentState.h"

/// Edits of the document's list of graphs. Each is one undo step, and acts on the graph on show.
namespace heddle::ui {

void addGraph(DocumentState& state);
void cloneShownGraph(DocumentState& state);
void renameShownGraph(DocumentState& state, const QString& name);
void removeShownGraph(DocumentState& state);

} // namespace heddle::ui
