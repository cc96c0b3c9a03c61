#include "ui/timeline/Gaps.h"

#include "ui/timeline/TimelineText.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {
namespace {

std::optional<TimeGap> gapAround(const Timeline& timeline, RowRange rows, Nanoseconds time) {
    TimeGap gap;
    for (std::size_t index = rows.first; index < rows.last; ++index) {
        const Row& row = timeline.rows[index];
        const std::size_t next = row.firstEndingAfter(time);
        if (next < row.entries.size()) {
            if (row[next].range().start <= time) {
                return std::nullopt;
            }
            if (gap.after.track == nullptr || row[next].range().start < gap.after.range().start) {
                gap.after = row[next];
                gap.row = index;
            }
        }
        if (next > 0 && (gap.before.track == nullptr || row[next - 1].range().end > gap.before.range().end)) {
            gap.before = row[next - 1];
        }
    }
    return gap.before.track != nullptr && gap.after.track != nullptr ? std::optional(gap) : std::nullopt;
}

/// The time between launches is labelled once, in the row of the launches, and only if it was measured.
bool deservesLabel(const TimeGap& gap) {
    return gap.after.gpuSpan() ? gap.before.launch() == gap.after.launch() : !gap.after.track->hasUnmeasuredGaps();
}

} // namespace

const IdlePeriod* TimeGap::idlePeriod() const {
    if (after.gpuSpan()) {
        return nullptr;
    }
    const auto& periods = after.track->idlePeriods;
    const auto found = std::ranges::lower_bound(periods, after.launch(), {}, &IdlePeriod::after);
    return found != periods.end() && found->after == after.launch() ? &*found : nullptr;
}

std::vector<TimeGap> gapsIn(const Timeline& timeline, RowRange rows, const TimeScale& scale, double leastPixels) {
    std::vector<TimeGap> gaps;
    // A gap of that width cannot lie between two of these points.
    double x = scale.left();
    while (x < scale.right()) {
        if (const std::optional<TimeGap> gap = gapAround(timeline, rows, scale.timeAt(x))) {
            const double right = std::min(scale.xOf(gap->range().end), scale.right());
            if (right - std::max(scale.xOf(gap->range().start), scale.left()) >= leastPixels && deservesLabel(*gap)) {
                gaps.push_back(*gap);
            }
            x = std::max(x, right);
        }
        x += leastPixels;
    }
    return gaps;
}

QStringList gapLabels(const TimeGap& gap) {
    const QString length = qt(gap.range().length());
    QStringList texts;
    if (const IdlePeriod* period = gap.idlePeriod()) {
        const QString cause = qt(causeName(period->parts.front().cause));
        const QString idle = qt(period->idle);
        texts << (idle == length ? QString("%1 idle · %2").arg(length, cause)
                                 : QString("%1 gap, %2 idle · %3").arg(length, idle, cause))
              << length + " · " + cause;
    }
    return texts << length + " gap" << length;
}

QString toolTipOf(const TimeGap& gap) {
    constexpr std::size_t maxParts = 5;
    const QString length = qt(gap.range().length());
    if (gap.after.gpuSpan()) {
        return QString("A gap of %1\nNo node of this launch ran between the end of %2 and the start of %3")
            .arg(length, nameOf(gap.before), nameOf(gap.after));
    }
    QStringList lines{length + " between two traced launches"};
    if (const IdlePeriod* period = gap.idlePeriod()) {
        lines << QString("The GPU was idle for %1 of it, by cause:").arg(qt(period->idle));
        for (const HostPart& part : std::span(period->parts).first(std::min(period->parts.size(), maxParts))) {
            lines << qt(part.time) + " · " + qt(causeName(part.cause));
        }
    }
    return lines.join('\n');
}

} // namespace heddle::ui
