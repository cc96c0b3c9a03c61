#pragma once

#include "ui/timeline/Timeline.h"

/// The two ways to choose a timeline's rows.
namespace heddle::ui {

/// The selected launch, or else the median one of the run on show. None if that has no traced launch.
Ref<ObservedLaunch> shownLaunchOf(const TraceState& state);

/// The launch on show by the branches of its graph, and under it the median launch of the baseline.
Timeline launchTimelineOf(const TraceState& state);
/// For each process its launches, their nodes, other GPU work and its threads. O(spans log rows), on any thread.
Timeline programTimelineOf(const TracePointer& trace);

} // namespace heddle::ui
