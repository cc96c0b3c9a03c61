#include "ui/timeline/DrawList.h"

#include "ui/timeline/BlockContents.h"
#include "ui/timeline/TimelineText.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"

namespace heddle::ui {
namespace {

/// In pixels. Anything narrower joins its neighbours.
constexpr double narrowestSpan = 3;
constexpr double narrowestLabelled = 24;
constexpr int narrowestGap = 48;
constexpr int triggerWordWidth = 52;
constexpr int bracketHeight = 23;
/// Rows this far out of view may still have a mark or a bracket in it.
constexpr double markReach = 40;

QStringList bracketTexts(const Overlap& overlap) {
    QStringList texts{qt(describe(overlap))};
    if (overlap.work) {
        texts << QString("%1, %2 is work").arg(qt(overlap.overlap), qt(*overlap.work));
    }
    return texts << qt(overlap.overlap);
}

class DrawListMaker {
public:
    DrawListMaker(const Timeline& timeline, const TimeScale& scale, const QRectF& view, double scroll)
        : m_timeline(timeline), m_scale(scale), m_view(view), m_shift(view.top() - scroll) {}

    DrawList make() {
        const auto& rows = m_timeline.rows;
        auto row = std::ranges::partition_point(
            rows, [&](const Row& each) { return bottomOf(each) + markReach < m_view.top(); });
        for (; row != rows.end() && topOf(*row) - markReach < m_view.bottom(); ++row) {
            const bool isHeading = row->content == RowContent::Heading;
            const QRectF box(0, topOf(*row), isHeading ? m_view.right() : m_view.left(), row->height);
            m_list.labels.push_back({box, row->label, isHeading});
            forEachBlock(*row, [&](std::size_t first, std::size_t last) { addBlock(*row, first, last); });
        }
        addTicks();
        for (const RowRange range : m_timeline.gapRows) {
            addGaps(range);
        }
        shareBracketRoom();
        return std::move(m_list);
    }

private:
    double topOf(const Row& row) const { return row.top + m_shift; }
    double bottomOf(const Row& row) const { return topOf(row) + row.height; }

    QRectF boxOf(TimeRange range, double top, double bottom) const {
        return {QPointF(m_scale.paintedX(range.start), top), QPointF(m_scale.paintedX(range.end), bottom)};
    }

    /// Calls `visit(first, last)` for each entry in view, or run of narrow ones. It takes O(pixels) searches.
    template <class Visit>
    void forEachBlock(const Row& row, Visit visit) const {
        const auto leftOf = [&](std::size_t place) { return m_scale.xOf(row[place].range().start); };
        const auto rightOf = [&](std::size_t place) { return m_scale.xOf(row[place].range().end); };
        const auto isNarrow = [&](std::size_t place) { return rightOf(place) - leftOf(place) < narrowestSpan; };
        const auto isInView = [&](std::size_t place) {
            return place < row.entries.size() && leftOf(place) < m_view.right();
        };
        for (std::size_t first = row.firstEndingAfter(m_scale.timeAt(m_view.left() - 1) - Nanoseconds(1));
             isInView(first);) {
            std::size_t last = first + 1;
            while (isNarrow(first) && isInView(last) && isNarrow(last) &&
                   leftOf(last) - rightOf(last - 1) < narrowestSpan) {
                last = std::max(last + 1, row.firstEndingAfter(m_scale.timeAt(leftOf(last) + narrowestSpan)));
            }
            visit(first, last);
            first = last;
        }
    }

    void addTicks() {
        if (m_timeline.rows.empty() || !m_timeline.tracks.front()->hasUnmeasuredGaps()) {
            m_list.ticks = m_scale.ticks({{}, Nanoseconds::max()});
            return;
        }
        constexpr double narrowestTicked = 200;
        for (const TimeRange launch : m_timeline.tracks.front()->extents) {
            if (m_scale.xOf(launch.end) - m_scale.xOf(launch.start) >= narrowestTicked) {
                std::ranges::move(m_scale.ticks(launch), std::back_inserter(m_list.ticks));
            }
        }
    }

    void addGaps(RowRange range) {
        const auto& rows = m_timeline.rows;
        if (range.first == range.last || bottomOf(rows[range.last - 1]) < m_view.top() ||
            topOf(rows[range.first]) > m_view.bottom()) {
            return;
        }
        for (const TimeGap& gap : gapsIn(m_timeline, range, m_scale, forText(narrowestGap))) {
            // The rows of a launch's many branches can be too thin for text.
            const Row& row = rows[rows[gap.row].height < rows[range.first].height ? range.first : gap.row];
            m_list.gaps.push_back({boxOf(gap.range(), topOf(row), bottomOf(row)), gap, gapLabels(gap)});
        }
    }

    bool isLit(const Block& block, const Highlight& highlight) const {
        if (highlight.graph) {
            const Entry entry = block.entry();
            return block.count == 1 && entry.graph() == highlight.graph && highlight.nodes[entry.gpuSpan()->node.index];
        }
        const std::size_t row = block.row - m_timeline.rows.data();
        const auto found = std::ranges::lower_bound(highlight.places, std::pair(row, block.first));
        return found != highlight.places.end() && *found < std::pair(row, block.first + block.count);
    }

    void addBlock(const Row& row, std::size_t first, std::size_t last) {
        const TimeRange range{row[first].range().start, row[last - 1].range().end};
        Block& block = m_list.blocks.emplace_back(Block{.box = boxOf(range, topOf(row), bottomOf(row)),
                                                        .row = &row,
                                                        .first = first,
                                                        .count = last - first,
                                                        .range = range});
        block.box.setWidth(std::max(block.box.width(), narrowestSpan - 1));
        const double next = last < row.entries.size() ? m_scale.xOf(row[last].range().start) : m_view.right();
        block.roomAfter = std::min(next, m_view.right()) - block.box.right();
        block.selected = isLit(block, m_timeline.selected);
        block.hovered = isLit(block, m_timeline.hovered);
        const SpanLook look = block.count == 1 ? addDetails(block) : addContents(block);
        block.colour = look.colour;
        block.isFaint = look.isFaint;
    }

    /// It reads two entries for each pixel at most.
    SpanLook addContents(Block& block) const {
        constexpr double maxRead = 1024;
        const BlockContents contents(m_timeline.colouring, *block.row, block.first, block.count,
                                     static_cast<std::size_t>(std::min(2 * block.box.width(), maxRead)));
        if (block.box.width() >= narrowestLabelled) {
            block.shorterLabels = contents.labels();
            block.label = block.shorterLabels.takeFirst();
        }
        return contents.look();
    }

    SpanLook addDetails(Block& block) {
        const Entry entry = block.entry();
        if (std::max(block.box.width(), block.roomAfter) >= narrowestLabelled) {
            block.label = nameOf(entry);
            block.label += entry.iteration() == 0 ? QString() : QString(" #%1").arg(entry.iteration() + 1);
            block.duration = block.box.width() >= 3 * narrowestLabelled ? qt(block.range.length()) : QString();
        }
        const PdlStamps stamps = entry.stamps();
        if (stamps.waitStart && stamps.waitEnd > stamps.waitStart) {
            block.wait = boxOf({*stamps.waitStart, *stamps.waitEnd}, block.box.top(), block.box.bottom()) & block.box;
            const auto awaited = entry.awaited();
            block.waitLabel = awaited ? "waits for " + nameOf(*awaited) : "waits";
        }
        if (block.box.width() >= narrowestSpan && !block.isBaseline()) {
            addOverlaps(entry);
            addTrigger(*block.row, stamps.trigger);
        }
        return m_timeline.colouring.lookOf(entry);
    }

    void addTrigger(const Row& row, std::optional<Nanoseconds> time) {
        const double x = time && row.hasTriggers ? m_scale.xOf(*time) : -1;
        if (x < m_view.left() || x > m_view.right()) {
            return;
        }
        const bool labelled =
            m_lastTriggerWord.y() != topOf(row) || x - m_lastTriggerWord.x() > forText(triggerWordWidth);
        m_lastTriggerWord = labelled ? QPointF(x, topOf(row)) : m_lastTriggerWord;
        m_list.triggers.push_back({x, topOf(row), bottomOf(row), labelled});
    }

    void addOverlaps(Entry consumer) {
        const auto& rows = m_timeline.rows;
        for (const RowOverlap& overlap : consumer.overlaps()) {
            const Entry producer = consumer.spanAt(overlap.producer);
            const Nanoseconds start = std::max(producer.range().start, consumer.range().start);
            const QRectF band = boxOf({start, start + overlap.times.overlap}, topOf(rows[overlap.upperRow]) - 3,
                                      bottomOf(rows[overlap.lowerRow]) + 3);
            if (band.width() >= narrowestSpan && band.right() > m_view.left()) {
                const QRectF box(m_view.left(), bottomOf(rows[overlap.bracketRow]) + 6, m_view.width(),
                                 forText(bracketHeight));
                m_list.brackets.push_back({band, box, producer, consumer, overlap.times, bracketTexts(overlap.times)});
            }
        }
    }

    /// Neighbours under one row part their room halfway between their middles.
    void shareBracketRoom() {
        auto& brackets = m_list.brackets;
        std::ranges::sort(brackets, {},
                          [](const Bracket& each) { return std::pair(each.box.top(), each.band.center().x()); });
        for (std::size_t index = 1; index < brackets.size(); ++index) {
            Bracket& left = brackets[index - 1];
            Bracket& right = brackets[index];
            if (left.box.top() == right.box.top()) {
                const double border = (left.band.center().x() + right.band.center().x()) / 2;
                left.box.setRight(border);
                right.box.setLeft(border);
            }
        }
    }

    const Timeline& m_timeline;
    const TimeScale& m_scale;
    QRectF m_view;
    double m_shift;
    QPointF m_lastTriggerWord{-triggerWordWidth, 0};
    DrawList m_list;
};

} // namespace

std::optional<Block> DrawList::blockAt(QPointF point) const {
    for (const double reach : {0.0, narrowestSpan}) {
        for (const Block& block : blocks) {
            if (block.box.adjusted(-reach, 0, reach, 0).contains(point)) {
                return block;
            }
        }
    }
    return std::nullopt;
}

std::optional<Bracket> DrawList::bracketAt(QPointF point) const {
    const auto found = std::ranges::find_if(brackets, [&](const Bracket& each) {
        return each.box.contains(point) && each.band.left() <= point.x() && point.x() <= each.band.right();
    });
    return found == brackets.end() ? std::nullopt : std::optional(*found);
}

std::optional<TimeGap> DrawList::gapAt(QPointF point) const {
    const auto found = std::ranges::find_if(gaps, [&](const GapMark& each) { return each.box.contains(point); });
    return found == gaps.end() ? std::nullopt : std::optional(found->gap);
}

DrawList drawListOf(const Timeline& timeline, const TimeScale& scale, const QRectF& view, double scroll) {
    return DrawListMaker(timeline, scale, view, scroll).make();
}

} // namespace heddle::ui
