#pragma once

#include "engine/layout/Layout.h"
#include "ui/session/Session.h"

namespace heddle::ui {

/// Knows where every node is. Nodes with no position in the document get one on another thread, and it is kept here,
/// so that opening a file does not change it.
class Placement : public QObject {
    Q_OBJECT

public:
    explicit Placement(Session& session);

    /// Nothing while it is being worked out.
    std::optional<Position> positionOf(const Node& node) const;
    /// Writes the positions kept for a scope into the graph. An edit that puts one node somewhere does this first, so
    /// that the saved file shows the same picture.
    void pin(Graph& graph, Scope scope) const;
    /// Lays out the scope on show, as one undo step.
    void tidy();
    bool isBusy() const { return m_placing || m_tidying; }

signals:
    /// The document or the positions kept here changed.
    void changed();
    void tidied();

private:
    void follow();
    void forget();
    void placeTheRest();

    Session& m_session;
    Positions m_kept;
    /// Ids are reused, so a position is for the node that had this name when it was last seen.
    std::unordered_map<NodeId, NodeName> m_names;
    std::set<NodeId> m_present;
    GraphName m_graph;
    /// Counts changes of the document, so that a result for an older one is dropped.
    std::uint64_t m_revision = 0;
    bool m_placing = false;
    bool m_tidying = false;
};

} // namespace heddle::ui
