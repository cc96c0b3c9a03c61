#pragma once

#include "ui/panels/profile/ProgramText.h"
#include "ui/timeline/TimeScale.h"

#include <QHash>
#include <QRectF>
#include <QStaticText>

class QPainter;

namespace heddle::ui {

/// One entry of a lane, or several that are each too narrow to see.
struct ProgramBlock {
    QRectF box;
    /// Of several, one that is typical.
    ProgramEntry entry;
    std::size_t count = 1;
    TimeRange range;
};

/// The lane's blocks between the sides of `row`. O(pixels × log spans).
std::vector<ProgramBlock> blocksOf(const ProgramLanes& program, const ProgramLane& lane, const TimeScale& scale,
                                   const QRectF& row);

/// Paints blocks, and keeps their labels shaped: shaping them anew would cost more than all the rest of a frame.
class ProgramBlockPainter {
public:
    void paint(QPainter& painter, const Trace& trace, const ProgramBlock& block, const QRectF& row);
    /// Labels are remembered by their addresses in the trace.
    void forget() { m_labels.clear(); }

private:
    const QStaticText& labelFitting(const std::string& text, double room);

    QHash<std::pair<const std::string*, int>, QStaticText> m_labels;
};

} // namespace heddle::ui
