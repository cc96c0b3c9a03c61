#pragma once

#include "ui/model/Runner.h"

#include <QAbstractTableModel>

namespace heddle::ui {

/// The nodes of the current executable: whether each is enabled, and how it differs from the node of that name in its
/// graph as the document has it now.
class ExecutableNodes : public QAbstractTableModel {
public:
    enum Column : std::uint8_t { NodeColumn, DifferenceColumn };

    ExecutableNodes(Session& session, Runner& runner) : m_session(session), m_runner(runner) {}

    /// Keeps the views' places if the nodes are the same ones.
    void show(const Executable& executable);
    const Node& nodeAt(int row) const { return *m_executable.graph().nodes[row]; }
    std::optional<int> rowOf(const NodeName& name) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QString differenceOf(const Node& node) const;

    Session& m_session;
    Runner& m_runner;
    Executable m_executable;
    Topology m_inDocument;
};

/// The current executable as the next Run would have it: one that follows the editor has the graph on show.
std::optional<Executable> upcomingExecutable(const Session& session, const Runner& runner);

} // namespace heddle::ui
