#pragma once

#include "ui/timeline/DrawList.h"

namespace heddle::ui {

/// Measures the time that a drag covers. Its ends snap to the spans, triggers and waits in the row under the pointer.
class Ruler {
public:
    /// The range that was last dragged out.
    std::optional<TimeRange> range() const { return m_range; }
    bool isDragging() const { return m_start.has_value(); }

    /// Where the time between launches was not measured, the range stays within the launch nearest to its start.
    void drag(QPointF from, QPointF to, const Track& track, const DrawList& list, const TimeScale& scale);
    void endDrag() { m_start.reset(); }
    void clear() { m_range.reset(); }

private:
    /// It is kept as a time, since the view can be zoomed during the drag.
    std::optional<Nanoseconds> m_start;
    std::optional<TimeRange> m_range;
};

} // namespace heddle::ui
