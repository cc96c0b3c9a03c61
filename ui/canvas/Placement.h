#pragma once

#include "engine/layout/Layout.h"
#include "ui/canvas/Folds.h"

namespace heddle::ui {

/// Knows where every node is. Nodes with no position in the document get one on another thread, and it is kept here,
/// so that opening a file does not change it. The nodes of a folded scope need none.
class Placement : public QObject {
    Q_OBJECT

public:
    Placement(Session& session, const Folds& folds);

    const Folds& folds() const { return m_folds; }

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
    struct Kept {
        Position position;
        /// Ids are reused, so a position is for the node that had this name when it was last seen.
        NodeName name;
        bool isPresent = true;
        /// It stands until a new one has been worked out.
        bool isOutdated = false;
    };
    using KeptPositions = std::unordered_map<NodeId, Kept>;

    void follow();
    void placeTheRest();

    Session& m_session;
    const Folds& m_folds;
    KeptPositions m_kept;
    /// As it was at the last change.
    std::shared_ptr<const Topology> m_topology = std::make_shared<Topology>();
    /// Counts changes of the document, so that a result for an older one is dropped.
    std::uint64_t m_revision = 0;
    bool m_placing = false;
    bool m_tidying = false;
};

} // namespace heddle::ui
