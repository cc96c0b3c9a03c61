#pragma once

#include "ui/panels/streams/StreamsState.h"

#include <QWidget>

namespace heddle::ui {

/// The predicted graph, each node on the row of its stream. A click selects the node's step.
QWidget* makeCapturePreview(StreamsState& state);

} // namespace heddle::ui
