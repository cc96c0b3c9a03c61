#pragma once

#include "engine/rules/Rules.h"
#include "engine/rules/program/Faults.h"
#include "engine/trace/Pointers.h"

/// The rules that need a program's calls, described in docs/rules.md.
namespace heddle::diagnosis {

/// One enabled node of one executable, for as long as its parameters stayed the same.
struct NodeSetting {
    Ref<ObservedExecutable> executable;
    NodeIndex node = 0;
    const NodeDetails* details = nullptr;
    /// When the program gave these parameters, as nearly as is known.
    TimeRange given;
    /// When launches used them.
    TimeRange inForce;
};

struct RefusedRelaunch {
    Ref<ObservedLaunch> launch;
    Nanoseconds allocated{};
};

/// A trace, indexed for the rules. Where the source is not the recorder, the observations are empty.
class Evidence {
public:
    explicit Evidence(const Trace& trace);

    const Trace& trace() const { return m_trace; }
    const Observations& seen() const { return m_seen; }
    const BufferIndex& buffers() const { return m_buffers; }
    const AllocationIndex& allocations() const { return m_allocations; }

    const AllocationIndex& tensors() const { return m_tensors; }
    /// In order of time, refused ones too.
    const std::vector<Ref<ObservedLaunch>>& launchesOf(Ref<ObservedExecutable> executable) const {
        return m_launches[executable.index];
    }
    /// The executable's first launch in this time that the driver accepted.
    Ref<ObservedLaunch> firstLaunchIn(Ref<ObservedExecutable> executable, TimeRange range) const;
    std::vector<NodeSetting> settingsOf(Ref<ObservedExecutable> executable) const;
    /// Whether an executable graph that held the graph had other pointers in the node, or disabled it.
    bool isEdited(Ref<ObservedGraph> graph, NodeIndex node) const { return m_edited.contains({graph, node}); }
    /// The first launch that the driver refused while the node's last allocation was still there. Null if none was.
    const RefusedRelaunch* refusedRelaunchOf(Ref<ObservedGraph> graph, NodeIndex alloc) const;
    bool isInstantiatedAfter(Ref<ObservedGraph> graph, Nanoseconds time) const;

    /// "n3 (increment)".
    std::string nameOf(Ref<ObservedGraph> graph, NodeIndex node) const;
    /// "n3 (increment) at model.py:12".
    std::string nameWithLineOf(Ref<ObservedGraph> graph, NodeIndex node) const;
    std::string nameOf(Ref<ObservedThread> thread) const;
    /// "launch 2", counting those of its executable.
    Moment momentOf(Ref<ObservedLaunch> launch) const;
    /// Sets `graphIndex` and `nodes`, and leads to the graph's first launch, or its making, if there is no moment yet.
    /// It names the line of the first node, or else of the capture, if it has no line yet.
    Finding about(Ref<ObservedGraph> graph, const std::vector<NodeIndex>& nodes, Finding finding) const;
    /// Gives it that line, if it has none yet, and makes its message name the line.
    Finding at(Ref<Frame> line, Finding finding) const;
    Finding at(Ref<Stack> stack, Finding finding) const {
        return at(m_trace.sources.lineOf(stack), std::move(finding));
    }

private:
    using GraphNode = std::pair<Ref<ObservedGraph>, NodeIndex>;

    void findEditedNodes();
    void findRefusedRelaunches();

    const Trace& m_trace;
    const Observations& m_seen;
    BufferIndex m_buffers;
    AllocationIndex m_allocations;
    AllocationIndex m_tensors;
    std::vector<std::vector<Ref<ObservedLaunch>>> m_launches;
    std::vector<std::vector<const NodeEdit*>> m_edits;
    std::vector<Ref<ObservedLaunch>> m_firstLaunchOfGraph;
    std::vector<const ObservedCapture*> m_captureOfGraph;
    std::set<GraphNode> m_edited;
    std::map<GraphNode, RefusedRelaunch> m_refusedRelaunches;
    std::map<Ref<ObservedGraph>, Nanoseconds> m_lastInstantiated;
};

void checkPageableCopies(const Evidence& evidence, FindingSink& report);
void checkLeaks(const Evidence& evidence, FindingSink& report);
void checkStalePointers(const Evidence& evidence, FindingSink& report);
void checkStaleTensors(const Evidence& evidence, FindingSink& report);
void checkTensorRaces(const Evidence& evidence, FindingSink& report);
void checkPoolOverwrites(const Evidence& evidence, FindingSink& report);
void checkHostBufferRaces(const Evidence& evidence, FindingSink& report);
void checkInstantiations(const Evidence& evidence, FindingSink& report);
void checkUpdates(const Evidence& evidence, FindingSink& report);
void checkBrokenCaptures(const Evidence& evidence, FindingSink& report);
void checkEscapes(const Evidence& evidence, FindingSink& report);
void checkPileUps(const Evidence& evidence, FindingSink& report);
/// Whether `checkPileUps` warns of this process.
bool pilesUpExecutables(const Evidence& evidence, Ref<ObservedProcess> process);
void checkChurn(const Evidence& evidence, FindingSink& report);
void checkPoolGrowth(const Evidence& evidence, FindingSink& report);
void checkHostBound(const Evidence& evidence, FindingSink& report);
void checkTinyKernels(const Evidence& evidence, FindingSink& report);

} // namespace heddle::diagnosis
