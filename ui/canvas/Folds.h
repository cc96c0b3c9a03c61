#pragma once

#include "engine/layout/folding/FoldNames.h"
#include "engine/layout/folding/FoldedView.h"
#include "ui/model/Session.h"

namespace heddle::ui {

/// One version of the graph, folded.
struct FoldedGraph {
    std::shared_ptr<const Topology> topology;
    Folding folding;
    FoldNames names;
    /// It holds the texts of `names`, if they are from one.
    TracePointer trace;

    const Node& nodeAt(std::uint32_t place) const { return topology->node(folding.order[place]); }
    std::optional<std::uint32_t> placeOf(NodeId id) const;
    std::set<NodeId> idsOf(Stretch nodes) const;
    /// Whether these look like the very nodes of the stretch: as many, and both its ends. O(log n).
    bool isWhole(Stretch nodes, const std::set<NodeId>& ids) const;
};

struct FoldedScope {
    std::shared_ptr<const FoldedGraph> graph;
    OpenFolds open;
    FoldedView view;
    /// For each card that is a fold: "24 × gemm, attention …".
    std::vector<QString> titles;
};

/// Knows which scopes are folded and which folds are open. It folds and lays out on another thread, and the last
/// picture stays on show meanwhile, so that may be of an older version of the graph.
class Folds : public QObject {
    Q_OBJECT

public:
    explicit Folds(Session& session);

    /// The graph on show without its later repeats. This is what gets cards, places and folds.
    std::shared_ptr<const Topology> drawn() const;

    /// A large scope is, until the user says otherwise. Growing by edits does not fold the scope on show.
    bool isFolded(Scope scope) const;
    bool isFolded() const { return isFolded(m_session.selection.scope()); }
    /// Null until the scope has been laid out folded.
    std::shared_ptr<const FoldedScope> pictureOf(Scope scope) const;
    bool isBusy() const { return m_working; }

    /// These are for the scope on show, and the parts are those of its picture.
    void foldAll();
    void unfoldAll();
    void open(const Part& fold, std::uint32_t copy = 0);
    void close(const Part& fold);
    /// Opens the way to the first selected node, or only as far as the fold that is selected whole.
    void openWayToSelection();

signals:
    /// A picture changed.
    void changed();
    /// The scope on show was folded or unfolded as a whole.
    void switched();

private:
    void follow();
    void work();
    void refold();
    void layOut();
    void adopt(std::shared_ptr<const FoldedGraph> graph);
    void openWay();
    bool showsCurrentFolding() const;

    Session& m_session;
    /// What the folds belong to. A trace that grows, and a document that is edited, stay the same.
    std::tuple<QString, std::size_t, GraphName> m_subject;
    std::map<Scope, bool> m_choices;
    std::shared_ptr<const FoldedGraph> m_graph;
    mutable std::weak_ptr<const Topology> m_drawnFrom;
    mutable std::shared_ptr<const Topology> m_drawn;
    OpenFolds m_open;
    std::map<Scope, std::shared_ptr<const FoldedScope>> m_pictures;
    /// Counts subjects, so that a result for an earlier one is dropped.
    std::uint64_t m_generation = 0;
    bool m_wayIsWanted = false;
    bool m_working = false;
};

} // namespace heddle::ui
