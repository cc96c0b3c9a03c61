#include "ui/shell/Notices.h"

#include "engine/analysis/Reference.h"
#include "engine/analysis/Snapshots.h"
#include "engine/trace/Trace.h"
#include "ui/lessons/LessonPlayer.h"
#include "ui/panels/source/ConsentBar.h"
#include "ui/shell/Examples.h"
#include "ui/shell/Provenance.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {
namespace {

QString methodSentence(const Updated& update, bool isFirst) {
    const QString time = qt(update.time);
    switch (update.method) {
    case UpdateMethod::Node:
        return QString("Node update: %1 in %2. The executable graph was kept.")
            .arg(qt(counted(update.nodesUpdated, "node")), time);
    case UpdateMethod::Graph:
        return QString("Graph update (cudaGraphExecUpdate) in %1. The executable graph was kept.").arg(time);
    case UpdateMethod::Instantiate:
        return isFirst ? QString("Instantiated in %1, and launched.").arg(time)
                       : QString("Instantiated again, %1. The executable graph could not be kept.").arg(time);
    case UpdateMethod::None:
        break;
    }
    return "Launched again. The executable graph needed no update.";
}

QString graphSentence(const Updated& update) {
    const QString time = qt(update.graphTime);
    switch (update.graphChange) {
    case GraphChange::Mutated:
        return QString("The driver's graph was changed in place, %1.").arg(time);
    case GraphChange::Rebuilt:
        return QString("The driver's graph was built again, %1. %2").arg(time, qt(update.rebuildReason));
    case GraphChange::Built:
        return QString("The driver's graph was built in %1.").arg(time);
    case GraphChange::Captured:
        return QString("The driver's graph was captured from streams in %1.").arg(time);
    case GraphChange::Kept:
        break;
    }
    return "The driver's graph was kept as it was.";
}

QString reasonsOf(const Updated& update) {
    constexpr std::size_t maxReasons = 5;
    QStringList lines;
    for (std::size_t index = 0; index < std::min(update.reasons.size(), maxReasons); ++index) {
        lines << qt(update.reasons[index].message);
    }
    if (update.reasons.size() > maxReasons) {
        lines << "And " + qt(counted(update.reasons.size() - maxReasons, "more change")) + '.';
    }
    if (update.planned < update.method) {
        lines << "Heddle tried a cheaper update method first, and the driver refused it.";
    }
    lines << graphSentence(update);
    return lines.join('\n');
}

Notice methodNotice(const Run& run) {
    if (run.started.mode == LaunchMode::Streams) {
        return {Notice::Tone::Good, "Ran on plain streams, with no graph."};
    }
    if (!run.update) {
        return {Notice::Tone::Good, "Launched."};
    }
    const bool isFirst = run.update->graphChange == GraphChange::Built || run.started.version <= 1;
    return {Notice::Tone::Good, methodSentence(*run.update, isFirst), reasonsOf(*run.update)};
}

} // namespace

Notice noticeOf(const Run& run, Session& session) {
    if (showsLastGoodCode(session)) {
        return {.tone = Notice::Tone::Fault,
                .text = "Stale: the code does not compile, so this ran the last version that did.",
                .show = [&session] { emit session.messages.findingsRequested(); }};
    }
    Notice notice = methodNotice(run);
    if (run.replay) {
        notice.reasons = notice.text + '\n' + notice.reasons;
        notice.text = qt(describe(*run.replay, run.document).front());
        notice.tone = run.replay->verdict == ReplayVerdict::Differs  ? Notice::Tone::Fault
                      : run.replay->verdict > ReplayVerdict::Differs ? Notice::Tone::Plain
                                                                     : notice.tone;
        notice.show = [&session] { emit session.messages.panelRequested("snapshot"); };
    }
    for (const BufferContents& contents : run.buffers) {
        const Buffer* buffer = run.document.find(contents.name);
        if (buffer != nullptr && contents.reference && contents.reference->mismatches != 0) {
            notice.tone = Notice::Tone::Fault;
            notice.text += ' ' + qt(contents.name.text + ' ' + describe(*contents.reference, *buffer)) + '.';
        }
    }
    return notice;
}

Notice noticeOf(const Failed& failure, Session& session) {
    Notice notice{Notice::Tone::Fault, qt(failure.message)};
    if (failure.kind == FailureKind::Unavailable) {
        notice.text.prepend("Cannot run. ");
        notice.tone = Notice::Tone::Refusal;
        notice.reasons = "Running needs an NVIDIA GPU and its driver. Editing, the checks and recordings work without "
                         "one. To measure this graph, use a machine that has one and that ssh reaches. Or type this "
                         "there, and open the recording here:\nheddle run FILE -o run.hrec";
    } else if (failure.kind == FailureKind::Fault) {
        notice.reasons = "The driver cannot recover from this within a process, so Heddle ended the GPU process. The "
                         "document is untouched, and the next Run starts a fresh one.";
    }
    if (!failure.nodes.empty()) {
        notice.show = [&session, names = failure.nodes] {
            Selection selection;
            for (const NodeName& name : names) {
                if (const auto index = session.document.topology().indexOf(name)) {
                    selection.nodes.insert(session.document.topology().node(*index).id);
                }
            }
            session.selection.reveal(std::move(selection));
            if (!session.findings.get().empty()) {
                emit session.messages.findingsRequested();
            }
        };
    }
    return notice;
}

Notice inLesson(Notice notice, const LessonPlayer& lesson) {
    if (notice.tone == Notice::Tone::Refusal && lesson.phase() != LessonPlayer::Phase::Closed) {
        notice.reasons.prepend(notice.text + '\n');
        notice.text = lesson.phase() == LessonPlayer::Phase::Predicting
                          ? "Answer the question first. With no GPU, Run then plays a recording."
                          : "There is no GPU, so the lesson plays recordings of its own steps.";
    }
    return notice;
}

std::optional<Notice> noticeOfOpening(Session& session) {
    if (const TracePointer& trace = session.trace.get(); !trace->warnings.empty()) {
        return Notice{.text = qt(trace->warnings.front()),
                      .show = [&session] { emit session.messages.panelRequested("about"); },
                      .showCaption = "More"};
    }
    if (const QStringList outside = filesAwaitingConsent(session.document.get()); !outside.isEmpty()) {
        return Notice{.tone = Notice::Tone::Problem,
                      .text =
                          QString("This document names %1 outside its folder. Nothing there is read until you agree.")
                              .arg(qt(counted(outside.size(), "file"))),
                      .show = [&session] { emit session.messages.panelRequested("source"); }};
    }
    // An example has its caption, and this would cover the graph that the caption speaks of.
    if (const RunPointer& run = session.trace.run();
        run && !session.document.isReadOnly() && exampleAt(session.files.path()) == nullptr) {
        return Notice{Notice::Tone::Plain, QString("The times on show were recorded on %1.").arg(qt(run->device.name))};
    }
    return std::nullopt;
}

} // namespace heddle::ui
