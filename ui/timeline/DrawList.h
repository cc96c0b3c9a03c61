#pragma once

#include "ui/timeline/Gaps.h"
#include "ui/timeline/TimeScale.h"
#include "ui/timeline/Timeline.h"

#include <QColor>
#include <QRectF>

namespace heddle::ui {

/// One entry of a row, or several that are each too narrow to see.
struct Block {
    QRectF box;
    /// The free pixels to its right, where a name that is too long for it can stand.
    double roomAfter = 0;
    /// It holds `count` of the row's entries, from the place `first`.
    const Row* row = nullptr;
    std::size_t first = 0;
    std::size_t count = 1;
    TimeRange range;
    QColor colour;
    /// Whether it is drawn faint, with light text: it is a baseline, or only frames other things.
    bool isFaint = false;
    bool selected = false;
    bool hovered = false;
    /// These are empty where there is no room for them.
    QString label;
    /// For a merged block whose label does not fit.
    QStringList shorterLabels;
    QString duration;
    QRectF wait;
    QString waitLabel;

    Entry entry() const { return (*row)[first]; }
    bool isBaseline() const { return row->track->isBaseline; }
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
    Entry producer;
    Entry consumer;
    Overlap times;
    /// Ever shorter, for the painter to take the first that fits.
    QStringList texts;
};

struct GapMark {
    QRectF box;
    TimeGap gap;
    QStringList texts;
};

struct RowLabel {
    QRectF box;
    QString text;
    bool isHeading = false;
};

/// What is in view, in the viewport's coordinates. It is valid as long as its timeline.
struct DrawList {
    /// Where the time between launches was not measured, only a launch that is wide enough has ticks, from its start.
    std::vector<TimeScale::Tick> ticks;
    std::vector<RowLabel> labels;
    std::vector<Block> blocks;
    std::vector<TriggerMark> triggers;
    std::vector<Bracket> brackets;
    std::vector<GapMark> gaps;

    std::optional<Block> blockAt(QPointF point) const;
    std::optional<Bracket> bracketAt(QPointF point) const;
    std::optional<TimeGap> gapAt(QPointF point) const;
};

/// `view` is the part of the viewport that rows scroll in, by `scroll` pixels. O(pixels × log spans).
DrawList drawListOf(const Timeline& timeline, const TimeScale& scale, const QRectF& view, double scroll);

} // namespace heddle::ui
