#pragma once

#include "ui/timeline/TimeScale.h"
#include "ui/timeline/Timeline.h"

#include <QRectF>

namespace heddle::ui {

/// One span, or several that are each too narrow to see.
struct Block {
    QRectF box;
    /// The free pixels to its right, where a name that is too long for it can stand.
    double roomAfter = 0;
    std::size_t track = 0;
    /// The first of `count`, in Track::spans, and the end of the last.
    std::size_t span = 0;
    std::size_t count = 1;
    Nanoseconds end{};
    Kind kind = Kind::Kernel;
    bool isBaseline = false;
    bool selected = false;
    bool hovered = false;
    /// These are empty where there is no room for them.
    QString label;
    QString duration;
    QRectF wait;
    QString waitLabel;
};

struct TriggerMark {
    double x = 0;
    double top = 0;
    double bottom = 0;
    bool labelled = false;
};

struct Bracket {
    /// Across both rows, for as long as both spans ran.
    QRectF band;
    /// Below the rows: the bracket at its top, and the room for its text.
    QRectF box;
    SpanOverlap overlap;
    /// Ever shorter, for the painter to take the first that fits.
    QStringList texts;
};

struct RowLabel {
    QRectF box;
    QString text;
};

/// What is in view, in the viewport's coordinates.
struct DrawList {
    std::vector<RowLabel> labels;
    std::vector<Block> blocks;
    std::vector<TriggerMark> triggers;
    std::vector<Bracket> brackets;

    const Block* blockAt(QPointF point) const;
    const Bracket* bracketAt(QPointF point) const;
};

/// `view` is the part of the viewport that rows scroll in, by `scroll` pixels. O(blocks in view × log spans).
DrawList drawListOf(const Timeline& timeline, const TimeScale& scale, const QRectF& view, double scroll);

} // namespace heddle::ui
