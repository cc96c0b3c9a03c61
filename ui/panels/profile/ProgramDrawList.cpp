#include "ui/panels/profile/ProgramDrawList.h"

#include "ui/model/Observed.h"
#include "ui/timeline/Merging.h"
#include "ui/timeline/TimelinePainter.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Theme.h"

#include <QPainter>

#include <algorithm>

namespace heddle::ui {
namespace {

/// The commonest in colour of a few, so that thousands of kernels do not look like the one copy that precedes them.
ProgramEntry typicalEntry(const Trace& trace, const ProgramLane& lane, std::size_t first, std::size_t last) {
    constexpr std::size_t samples = 5;
    const auto sample = [&](std::size_t each) {
        return ProgramEntry{lane.content, lane.entries[first + (last - first) * (2 * each + 1) / (2 * samples)]};
    };
    std::array<QRgb, samples> seen{};
    for (std::size_t each = 0; each < samples; ++each) {
        seen.at(each) = colourOf(trace, sample(each)).rgb();
    }
    return sample(std::ranges::max_element(seen, {}, [&](QRgb colour) { return std::ranges::count(seen, colour); }) -
                  seen.begin());
}

} // namespace

std::vector<ProgramBlock> blocksOf(const ProgramLanes& program, const ProgramLane& lane, const TimeScale& scale,
                                   const QRectF& row) {
    // Cut off just out of view, since a deep zoom would otherwise reach coordinates that cannot be painted.
    const auto x = [&](Nanoseconds time) { return std::clamp(scale.xOf(time), row.left() - 8, row.right() + 8); };
    const ProgramLaneSpans spans{program, lane};
    std::vector<ProgramBlock> blocks;
    forEachBlock(spans, scale, row.left(), row.right(), [&](std::size_t first, std::size_t last) {
        const TimeRange range{spans.startOf(first), spans.endOf(last - 1)};
        const double left = x(range.start);
        blocks.push_back({QRectF(left, row.top(), std::max(x(range.end) - left, narrowestSpan - 1), row.height()),
                          {lane.content, lane.entries[first]},
                          last - first,
                          range});
        if (last - first > 2 && blocks.back().box.width() > 2 * narrowestSpan) {
            blocks.back().entry = typicalEntry(*program.trace, lane, first, last);
        }
    });
    return blocks;
}

const QStaticText& ProgramBlockPainter::labelFitting(const std::string& text, double room) {
    constexpr int widthStep = 12;
    constexpr int widest = 600;
    constexpr qsizetype maxKept = 20'000;
    const int width = std::min(static_cast<int>(room), widest) / widthStep * widthStep;
    if (m_labels.size() > maxKept) {
        m_labels.clear();
    }
    auto label = m_labels.find({&text, width});
    if (label == m_labels.end()) {
        const QString whole = oneLine(qt(std::string_view(text).substr(0, width / 3)));
        const QString elided = QFontMetricsF(fontOf(TextStyle::Small)).elidedText(whole, Qt::ElideRight, width);
        QStaticText shaped(elided == whole || elided.size() > 3 ? elided : QString());
        shaped.setTextFormat(Qt::PlainText);
        label = m_labels.insert({&text, width}, shaped);
    }
    return *label;
}

void ProgramBlockPainter::paint(QPainter& painter, const Trace& trace, const ProgramBlock& block, const QRectF& row) {
    constexpr double inset = 5;
    constexpr double lineHeight = 15;
    constexpr double narrowestLabel = 26;
    constexpr double narrowestCount = 70;
    paintSpanBox(painter, block.box.adjusted(0, 0, block.box.width() > 4 ? -1 : -0.5, 0), colourOf(trace, block.entry),
                 block.count > 1);
    const QRectF room = (block.box & row).adjusted(inset, 0, -inset / 2, 0);
    if (room.width() < (block.count > 1 ? narrowestCount : narrowestLabel) || room.height() < lineHeight) {
        return;
    }
    painter.setPen(isBackdrop(trace, block.entry) ? colours().text : colours().onAccent);
    if (block.count == 1) {
        painter.drawStaticText(QPointF(room.left(), room.center().y() - lineHeight / 2),
                               labelFitting(labelOf(trace, block.entry), room.width()));
    } else if (const QString count = countOf(block.count, nounOf(trace, block.entry));
               static_cast<double>(count.size()) * 7 < room.width()) {
        painter.drawText(room, Qt::AlignVCenter | Qt::TextDontClip | Qt::TextSingleLine, count);
    }
}

} // namespace heddle::ui
