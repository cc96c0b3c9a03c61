#pragma once

#include "engine/layout/folding/FoldTimes.h"
#include "ui/canvas/Scene.h"
#include "ui/model/Runner.h"

#include <QColor>

namespace heddle::ui {

struct Badge {
    Severity severity = Severity::Note;
    int count = 0;

    bool operator==(const Badge&) const = default;
};

/// How a node of the current executable differs from its graph.
enum class Divergence : std::uint8_t { None, Overridden, Disabled };

/// What the canvas shows over the graph itself: times, findings and the executable's changes. Queries cost O(1) or
/// O(log n), so that only what is visible is paid for.
class Marks : public QObject {
    Q_OBJECT

public:
    Marks(Session& session, Runner& runner);

    /// The node, or one of its later repeats.
    bool isSelected(NodeId node) const;
    bool isHovered(NodeId node) const;
    /// A position in Graph::comments. Only the canvas knows of it, and any other selection or edit ends it.
    std::optional<std::size_t> selectedComment() const { return m_selectedComment; }
    void selectComment(std::optional<std::size_t> comment);

    const NodeTimes* timesOf(NodeId node) const;
    /// In non-overlapped time, so that a PDL wait does not count. Nothing without a baseline, or within its spread.
    std::optional<Nanoseconds> changeOf(NodeId node) const;
    /// Of the longest node's time, from 0 to 1.
    double shareOf(const NodeTimes& times) const;
    bool isCritical(EdgeEnds ends) const;
    /// A child or conditional node also counts the findings inside it.
    std::optional<Badge> badgeOf(NodeId node) const;
    std::optional<Severity> severityOf(EdgeEnds ends) const;
    /// A kernel whose accesses Heddle cannot see, and the user has not declared.
    bool isUnknown(const Node& node) const;
    Divergence divergenceOf(const Node& node) const;
    /// Empty for a default edge.
    QString labelOf(const Wire& wire) const;

    /// Null without a run. The first call for a graph or a run takes a pass over the nodes.
    const FoldTimes* timesOf(const std::shared_ptr<const FoldedGraph>& graph) const;
    const std::vector<std::uint32_t>& slowCopiesOf(const std::shared_ptr<const FoldedGraph>& graph,
                                                   const Part& fold) const;
    /// For the findings inside it.
    std::optional<Badge> badgeOf(const Scene& scene, const SceneCard& fold) const;

    /// Unless the user has chosen, a trace's cards are and a document's are not.
    bool coloursByTime() const { return m_coloursByTime.value_or(m_session.document.isReadOnly()); }
    void setColoursByTime(bool on);
    /// Of a card that has this share of the time.
    QColor fillFor(double share) const;

    QString toolTipOf(const Node& node) const;
    QString toolTipOf(const Wire& wire) const;

signals:
    void changed();

private:
    void followSelection();
    void gatherFindings();
    void compareRuns();
    std::optional<std::pair<NodeIndex, NodeIndex>> endsInRun(EdgeEnds ends) const;
    const Overlap* overlapOf(const Wire& wire) const;
    std::optional<BaselineDifference> effectOf(const Overlap& overlap) const;

    Session& m_session;
    Runner& m_runner;
    std::unordered_map<NodeId, Badge> m_badges;
    std::map<EdgeEnds, Severity> m_edgeFindings;
    std::set<NodeId> m_selectedOriginals;
    std::optional<std::size_t> m_selectedComment;
    std::optional<EdgeEnds> m_relaxedEdge;
    std::optional<bool> m_coloursByTime;

    struct TimedFolding {
        std::shared_ptr<const FoldedGraph> graph;
        FoldTimes times;
        std::map<const Part*, std::vector<std::uint32_t>> slowCopies;
    };
    mutable std::optional<TimedFolding> m_timed;
};

} // namespace heddle::ui
