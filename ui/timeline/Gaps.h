#pragma once

#include "ui/timeline/TimeScale.h"
#include "ui/timeline/Timeline.h"

#include <QStringList>

namespace heddle::ui {

/// A time in which no node of a launch ran, or which lies between two launches.
struct TimeGap {
    /// What ended last before it, and what started first after it.
    Entry before;
    Entry after;
    /// The row of `after`, in Timeline::rows.
    std::size_t row = 0;

    TimeRange range() const { return {before.range().end, after.range().start}; }
    /// Null where the trace does not know why the GPU was idle.
    const IdlePeriod* idlePeriod() const;
};

/// Those that are common to all the rows, and have at least `leastPixels` in view. O(pixels / leastPixels × rows ×
/// log).
std::vector<TimeGap> gapsIn(const Timeline& timeline, RowRange rows, const TimeScale& scale, double leastPixels);

/// Ever shorter, for the painter to take the first that fits.
QStringList gapLabels(const TimeGap& gap);
QString toolTipOf(const TimeGap& gap);

} // namespace heddle::ui
