#include "ui/panels/memory/CounterChart.h"

#include "ui/panels/memory/AllocationList.h"
#include "ui/widgets/Help.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QPainter>

namespace heddle::ui {
namespace {

int unusedHeight() {
    return forText(24);
}

int leastPlotHeight() {
    return forText(17) * 5 + 13;
}

int stripHeight() {
    return forText(18);
}

int scaleWidth() {
    return forText(72);
}

struct Counter {
    const char* name;
    Bytes MemoryCounters::* value;
    QColor Colours::* colour;
    Qt::PenStyle style;
    double fill;

    QPen pen() const { return {colours().*colour, colour == &Colours::memory && fill > 0 ? 1.6 : 1.1, style}; }
};

constexpr std::array counterLines{
    Counter{"used", &MemoryCounters::used, &Colours::memory, Qt::SolidLine, 0.28},
    Counter{"reserved", &MemoryCounters::reserved, &Colours::neutral, Qt::SolidLine, 0.12},
    Counter{"used high", &MemoryCounters::usedHigh, &Colours::memory, Qt::DotLine, 0},
    Counter{"reserved high", &MemoryCounters::reservedHigh, &Colours::neutral, Qt::DashLine, 0}};

Bytes highestOf(const MemoryCounters& counters) {
    return std::max({counters.used, counters.reserved, counters.usedHigh, counters.reservedHigh});
}

/// Samples that fall on one pixel, as the highest of each counter and the last sample.
struct SampleColumn {
    double x = 0;
    MemoryCounters highest;
    const History::Sample* last = nullptr;
};

QString countersText(const MemoryCounters& counters) {
    QStringList lines;
    for (const Counter& counter : counterLines) {
        lines << QString("%1 %2").arg(counter.name, qt(counters.*counter.value));
    }
    return lines.join('\n');
}

} // namespace

QString sourceTitle(const SourceDescribed& source) {
    const QString name = qt(source.name);
    return name.left(1).toUpper() + name.mid(1);
}

CounterChart::CounterChart(Session& session, Runner& runner, StepAxis& axis) : StepChart(session, runner, axis) {
    identify(this, "counterChart", tr("Memory counters"));
}

void CounterChart::refresh(const std::vector<MemoryNote>& memoryNotes) {
    std::map<SourceId, Row> rows;
    for (const auto& [id, source] : history().sources()) {
        Row& row = rows[id] = {id};
        for (const History::Sample& sample : source.samples) {
            row.top = std::max(row.top, highestOf(sample.counters));
        }
    }
    addMarks(rows);
    for (std::size_t index = 0; index < memoryNotes.size(); ++index) {
        const MemoryNote& memoryNote = memoryNotes[index];
        rows[memoryNote.source].notes.push_back(
            {memoryNote.time, index, qt(memoryNote.title), qt(memoryNote.explanation)});
    }
    m_rows.clear();
    for (auto& [id, row] : rows) {
        if (row.source) {
            std::ranges::stable_sort(row.marks, {}, &Mark::time);
            m_rows.push_back(std::move(row));
        }
    }
    const auto unused = std::ranges::stable_partition(m_rows, [](const Row& row) { return row.top > Bytes{}; });
    m_plots = static_cast<int>(unused.begin() - m_rows.begin());
    if (!hasCurrentRows()) {
        m_litNote.reset();
        m_source = {};
    }
    adoptHistory();
}

void CounterChart::addMarks(std::map<SourceId, Row>& rows) const {
    for (const auto& [time, step] : history().steps()) {
        if (step.kind == StepKind::Launch) {
            rows[graphMemory].marks.push_back({time, "play", qt(step.label)});
        } else if (step.kind == StepKind::Trim) {
            rows[step.source].marks.push_back({time, nullptr, qt(step.label)});
        }
    }
    for (const auto& [id, allocation] : history().allocations()) {
        const QString what = allocationTitle(allocation.made) + ", " + qt(allocation.made.size);
        std::vector<Mark>& marks = rows[allocation.made.source].marks;
        marks.push_back({allocation.start, "alloc", tr("%1: allocated").arg(what)});
        if (allocation.end) {
            marks.push_back({*allocation.end, "free", what + ": " + freedText(allocation.freedBy)});
        }
    }
}

std::vector<SourceId> CounterChart::sources() const {
    std::vector<SourceId> ids;
    std::ranges::transform(m_rows, std::back_inserter(ids), &Row::source);
    return ids;
}

int CounterChart::chosenRow() const {
    const auto row = std::ranges::find(m_rows, m_source, &Row::source);
    return row == m_rows.end() ? -1 : static_cast<int>(row - m_rows.begin());
}

void CounterChart::showSource(SourceId source) {
    const bool isNew = std::exchange(m_source, source) != source;
    if (isNew || workbench().isUnderWay()) {
        scrollToRow(isNew || chosenRow() < m_plots ? chosenRow() : -1);
    }
    viewport()->update();
}

void CounterChart::lightNote(std::size_t note) {
    m_litNote = note;
    viewport()->update();
}

int CounterChart::rowHeight(int row) const {
    const int room = rowArea().height() - (rowCount() - m_plots) * unusedHeight();
    const int alone = m_plots == 1 ? std::min(rowArea().height(), 3 * leastPlotHeight() / 2) : 0;
    return row < m_plots ? std::max({leastPlotHeight(), room / m_plots, alone}) : unusedHeight();
}

void CounterChart::paintRow(QPainter& painter, int row, const QRect& rect) {
    const History::Source& source = history().sources().at(m_rows[row].source);
    if (m_rows[row].source == m_source) {
        painter.fillRect(QRectF(0, rect.top() + 3, 3, rect.height() - 6), colours().accent);
    }
    QRectF line(spacing::margin, rect.top() + 4, gutter() - spacing::margin - spacing::normal, forText(17));
    drawText(painter, line, sourceTitle(source.described) + (source.described.destroyed ? tr(" (destroyed)") : ""),
             TextStyle::SmallStrong, row < m_plots ? colours().text : colours().dim);
    addSpot(line, sourceTitle(source.described));
    if (row >= m_plots) {
        drawText(painter, line.translated(gutter() - spacing::margin + spacing::tight, 0), tr("not used"),
                 TextStyle::Small, colours().dim);
        return;
    }
    for (const Counter& counter : counterLines) {
        line.translate(0, line.height());
        addSpot(line, counterHelp(counter.value, source.described.kind));
        painter.setPen(counter.pen());
        painter.drawLine(QPointF(line.left(), line.center().y()), QPointF(line.left() + 13, line.center().y()));
        const QString value = qt(source.samples.back().counters.*counter.value);
        const double valueWidth = QFontMetricsF(fontOf(TextStyle::Small)).horizontalAdvance(value) + spacing::tight;
        drawText(painter, line.adjusted(19, 0, -valueWidth, 0), counter.name, TextStyle::Small, colours().dim);
        drawText(painter, line, value, TextStyle::Small,
                 counter.value == &MemoryCounters::used ? colours().memory : colours().text, Qt::AlignRight);
    }
    const QRectF plot = plotOf(rect);
    painter.setClipRect(plot, Qt::IntersectClip);
    paintCounters(painter, m_rows[row], plot.adjusted(0, stripHeight() + 4, 0, -stripHeight()));
    paintMarks(painter, m_rows[row], plot.adjusted(0, plot.height() - stripHeight(), 0, 0));
    paintNotes(painter, m_rows[row], QRectF(plot.left(), plot.top() + 1, plot.width(), stripHeight()));
}

void CounterChart::paintCounters(QPainter& painter, const Row& row, const QRectF& plot) {
    const auto& samples = history().sources().at(row.source).samples;
    auto sample = std::ranges::partition_point(samples, [&](const auto& each) { return xOf(each.time) < plot.left(); });
    std::vector<SampleColumn> columns;
    for (sample -= sample == samples.begin() ? 0 : 1; sample != samples.end(); ++sample) {
        const double x = std::max(xOf(sample->time), plot.left() - 2);
        if (x > plot.right()) {
            break;
        }
        if (columns.empty() || x - columns.back().x >= 1) {
            columns.push_back({x});
        }
        columns.back().last = &*sample;
        for (const Counter& counter : counterLines) {
            Bytes& highest = columns.back().highest.*counter.value;
            highest = std::max(highest, sample->counters.*counter.value);
        }
    }
    const auto yOf = [&](Bytes size) {
        return plot.bottom() - plot.height() * static_cast<double>(size.value) / static_cast<double>(row.top.value);
    };
    for (auto counter = counterLines.rbegin(); counter != counterLines.rend(); ++counter) {
        QPolygonF outline(
            {QPointF(counter->fill > 0 || columns.empty() ? plot.left() - 2 : columns[0].x, plot.bottom())});
        for (const SampleColumn& column : columns) {
            outline << QPointF(column.x, outline.last().y()) << QPointF(column.x, yOf(column.highest.*counter->value))
                    << QPointF(column.x, yOf(column.last->counters.*counter->value));
        }
        outline << QPointF(plot.right(), outline.last().y());
        painter.setPen(Qt::NoPen);
        painter.setBrush(withAlpha(colours().*counter->colour, counter->fill));
        painter.drawPolygon(QPolygonF(outline) << plot.bottomRight());
        painter.setPen(counter->pen());
        painter.drawPolyline(outline);
    }
    for (std::size_t index = 0; index < columns.size(); ++index) {
        const SampleColumn& column = columns[index];
        const double width = (index + 1 < columns.size() ? columns[index + 1].x : plot.right()) - column.x;
        addSpot({column.x, plot.top(), width, plot.height()},
                tr("From %1\n%2").arg(momentText(column.last->time), countersText(column.last->counters)));
    }
    drawText(painter, QRectF(plot.right() - scaleWidth(), plot.top() - stripHeight(), scaleWidth() - 4, stripHeight()),
             qt(row.top), TextStyle::Small, colours().dim, Qt::AlignRight);
}

/// Marks of one moment stand side by side, and those that there is no room for are left out.
void CounterChart::paintMarks(QPainter& painter, const Row& row, const QRectF& strip) {
    const double size = forText(13);
    double taken = strip.left();
    auto mark = std::ranges::partition_point(row.marks, [&](const Mark& each) { return xOf(each.time) < taken; });
    for (; mark != row.marks.end() && xOf(mark->time) < strip.right(); ++mark) {
        const double wanted = xOf(mark->time) + 1;
        if (taken - wanted <= 2 * size) {
            const QRectF box(std::max(wanted, taken), strip.top() + 3, mark->icon != nullptr ? size : forText(30),
                             size);
            if (mark->icon == nullptr) {
                drawText(painter, box, tr("trim"), TextStyle::Small, colours().memory, Qt::AlignHCenter);
            } else {
                const bool isLaunch = std::string_view(mark->icon) == "play";
                paintIcon(painter, box, mark->icon, isLaunch ? colours().copy : colours().memory);
            }
            addSpot(box, mark->text + '\n' + momentText(mark->time));
            taken = box.right();
        }
    }
}

void CounterChart::paintNotes(QPainter& painter, const Row& row, const QRectF& strip) {
    const double size = forText(17);
    double taken = strip.left();
    auto note = std::ranges::partition_point(row.notes, [&](const Note& each) { return xOf(each.time) < taken; });
    for (; note != row.notes.end() && xOf(note->time) < strip.right(); ++note) {
        const double wanted = xOf(note->time) - size / 2;
        if (taken - wanted > 3 * size) {
            continue;
        }
        const QString number = QString::number(note->index + 1);
        const QRectF badge(std::max(wanted, taken), strip.top(),
                           std::max(size, forText(7) * static_cast<double>(number.size() + 1)), size);
        const bool isLit = m_litNote == note->index;
        painter.setPen(isLit ? colours().accent : colours().dim);
        painter.setBrush(isLit ? colours().accent : colours().card);
        painter.drawRoundedRect(badge, size / 2, size / 2);
        drawText(painter, badge, number, TextStyle::Heading, isLit ? colours().onAccent : colours().text,
                 Qt::AlignHCenter);
        taken = badge.right() + 2;
        const double next = std::min(note + 1 == row.notes.end() ? strip.right() : xOf(note[1].time),
                                     strip.right() - scaleWidth() + size);
        const QRectF caption(taken + 3, strip.top(), next - taken - size, size);
        if (caption.width() > QFontMetricsF(fontOf(TextStyle::Small)).horizontalAdvance(note->title)) {
            drawText(painter, caption, note->title, TextStyle::Small, colours().text);
        }
        addSpot(badge, note->title + '\n' + note->explanation, [this, index = note->index] { emit noteChosen(index); });
    }
}

} // namespace heddle::ui
