#pragma once

#include "engine/analysis/Tensors.h"
#include "engine/predict/NodePairs.h"
#include "ui/model/DocumentState.h"
#include "ui/model/LatestJob.h"

namespace heddle::ui {

/// What was measured: the trace, the run and the baseline, and the launch and the moment that the user has chosen.
class TraceState : public QObject {
    Q_OBJECT

public:
    explicit TraceState(DocumentState& document) : m_document(document) {}

    /// Never null. It is the trace of `run`, or else that of the file, or else empty. `runChanged` follows each change.
    const TracePointer& get() const { return m_trace; }
    /// In that trace, the graph on show. None if it has no graphs.
    Ref<ObservedGraph> graph() const;
    /// That of the recording that was opened, or that lay beside the document.
    const std::vector<JournalEntry>& recordedJournal() const { return m_journal; }

    /// It is null for a graph that never ran, and while `isAnalysing`.
    const RunPointer& run() const { return m_shown.run; }
    const RunPointer& baseline() const { return m_baseline.run; }
    /// Null exactly when the run or the baseline is.
    const RunAnalysis* analysis() const { return m_shown.analysis.get(); }
    const RunAnalysis* baselineAnalysis() const { return m_baseline.analysis.get(); }
    bool isAnalysing() const { return m_analysing.isBusy(); }
    /// Whether `run` was measured since the file was opened, as opposed to read from a recording.
    bool runIsLive() const { return m_runIsLive; }
    /// Whether the graph, its buffers or the source have changed since `run`.
    bool runIsStale() const { return m_runIsStale; }
    void showRun(RunPointer run, bool live);
    /// Null unpins the baseline.
    void setBaseline(RunPointer run);
    /// A program's graph can have the run of any other graph or file as its baseline.
    void setAnalysedBaseline(AnalysedRun run);
    /// In a design these match by name, and follow nodes renamed since the run. In a program they know only `run` and
    /// `baseline`, whose nodes pair by content.
    std::optional<NodeIndex> indexInRun(const Run& run, NodeId node) const;
    NodeId nodeOfRun(const Run& run, NodeIndex index) const;

    /// Of the graph on show, worked out at the first call. Null if the trace has no tensors.
    const GraphTensors* tensors() const;

    /// A position in Trace::launches. `std::nullopt` is the median launch.
    std::optional<std::size_t> launch() const { return m_launch; }
    /// This also turns to the launch's graph or run.
    void selectLaunch(std::optional<std::size_t> launch);
    /// The spans of the selected or else the median launch, in the nodes of `run`. Null if there are none.
    const TracedLaunch* shownLaunch() const { return m_shownLaunch ? &*m_shownLaunch : nullptr; }
    /// A point on the trace's clock, which every view with that axis marks.
    std::optional<Nanoseconds> moment() const { return m_moment; }
    /// Emits `momentChanged` even if it is the same, so that views scroll back to it.
    void showMoment(std::optional<Nanoseconds> moment);

    /// These three follow a change that the document has already taken. Session emits the signals.
    void load(OpenedFile& file);
    void grow(OpenedFile& file, bool keepsGraph);
    void follow(bool turned);

signals:
    /// Any file was opened, or a trace has grown. It precedes the document's `changed` and `opened`.
    void loaded();
    /// The run, the baseline or the staleness changed.
    void runChanged();
    /// It also accompanies each `runChanged` that changes `shownLaunch`.
    void launchChanged();
    void momentChanged();

private:
    void startAnalysis();
    void setLaunch(std::optional<std::size_t> launch);
    void refreshStaleness();
    void pairWithBaseline();

    DocumentState& m_document;
    TracePointer m_trace = share({});
    std::vector<JournalEntry> m_journal;
    AnalysedRun m_shown;
    AnalysedRun m_baseline;
    /// From the baseline to a program's graph on show.
    NodePairs m_baselinePairs;
    /// The graph as it was named when the run arrived.
    std::shared_ptr<const Topology> m_topologyAtRun = m_document.sharedTopology();
    bool m_runIsLive = false;
    bool m_runIsStale = false;
    std::optional<std::size_t> m_launch;
    std::optional<TracedLaunch> m_shownLaunch;
    std::optional<Nanoseconds> m_moment;
    struct KeptTensors {
        TracePointer trace;
        Ref<ObservedGraph> graph;
        GraphTensors tensors{*trace, graph};
    };
    mutable std::unique_ptr<const KeptTensors> m_tensors;

    LatestJob m_analysing{this};
    LatestJob m_comparing{this};
};

} // namespace heddle::ui
