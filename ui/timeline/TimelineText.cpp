#include "ui/timeline/TimelineText.h"

#include "engine/analysis/NodeActivity.h"
#include "ui/model/Observed.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Theme.h"

namespace heddle::ui {
namespace {

QStringList overlapLines(const Track& track, const SpanOverlap& overlap) {
    const Overlap& times = overlap.times;
    const QString producer = track.nameOf(overlap.producer);
    if (times.overlap == Nanoseconds{}) {
        return {"Did not overlap " + producer};
    }
    const QString after = QString("Ran %1 after %2 ended").arg(qt(times.after), producer);
    if (!times.work) {
        return {QString("Overlapped %1 for %2; its wait was not timed").arg(producer, qt(times.overlap)), after};
    }
    return {QString("Worked %1 beside %2").arg(qt(*times.work), producer),
            QString("Waited %1 for %2").arg(qt(*times.waiting), producer), after};
}

} // namespace

QString toolTipOf(const Timeline& timeline, const Block& block) {
    const Track& track = timeline.tracks[block.track];
    const Span& span = track.spans()[block.span];
    const QString origin = track.isBaseline ? " · baseline" : "";
    const QString extent = QString("%1, from %2 to %3").arg(qt(block.end - span.start), qt(span.start), qt(block.end));
    if (block.count > 1) {
        return QStringList{block.label + origin, extent, "Double-click to zoom in"}.join('\n');
    }
    QStringList lines{track.nameOf(block.span) + " · " + kindLabel(block.kind) + origin, extent};
    if (span.node && track.trace) {
        lines.front() += ' ' + qt(track.run->topology.node(*span.node).name);
    }
    if (!span.node) {
        lines << "This record could not be tied to a node";
    } else if (const auto parent = track.run->topology.parentOf(*span.node)) {
        const QString inside = "Inside " + qt(track.run->topology.node(*parent).name);
        lines << (span.iteration == 0 ? inside : inside + QString(", iteration %1").arg(span.iteration + 1));
    }
    if (block.kind == Kind::Host) {
        lines << "Ran on the CPU, timed by Heddle";
    }
    if (span.trigger) {
        lines << "Triggered after " + qt(*span.trigger - span.start);
    }
    for (const SpanOverlap& overlap : track.overlapsInto(block.span)) {
        lines << overlapLines(track, overlap);
    }
    return lines.join('\n');
}

QString toolTipOf(const Timeline& timeline, const Bracket& bracket) {
    const Track& track = timeline.tracks.front();
    QStringList lines{track.nameOf(bracket.overlap.producer) + " → " + track.nameOf(bracket.overlap.consumer)};
    lines << overlapLines(track, bracket.overlap) << "Only the work saves time. Click to select the edge.";
    return lines.join('\n');
}

QString captionOf(const Track& track, const Session& session) {
    const Run& run = *track.run;
    const std::size_t shown =
        session.trace.launch().value_or(session.trace.launchOfRun(*session.trace.analysis()->medianLaunch));
    const LaunchNumbers numbers(session);
    QString caption = QString("%1 %2 of %3 · %4 from first start to last end")
                          .arg(session.document.observed() ? "Launch" : "Traced launch",
                               grouped(numbers.numberOf(shown)), grouped(numbers.count()), qt(lengthOf(*track.launch)));
    if (run.droppedRecords != 0) {
        caption += " · " + qt(counted(run.droppedRecords, "record")) + " dropped";
    }
    return caption;
}

} // namespace heddle::ui
