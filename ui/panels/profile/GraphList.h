#pragma once

#include "ui/panels/profile/Digest.h"

#include <QTreeWidget>

namespace heddle::ui {

/// A trace's graphs by process and by shape, each with its launches and times. Choosing one shows it.
class GraphList : public QTreeWidget {
    Q_OBJECT

public:
    GraphList(Session& session, const Digest& digest, QWidget* parent = nullptr);

private:
    void fill();
    void addGroup(QTreeWidgetItem& parent, const ShapeGroup& group, const std::vector<const GraphSummary*>& graphs);
    void collapseOtherShapes();
    void followSession();
    void choose(const QTreeWidgetItem* item);

    Session& m_session;
    const Digest& m_digest;
    TracePointer m_filledFrom;
    /// By name, which outlasts the growth of a trace.
    QHash<QString, QTreeWidgetItem*> m_graphs;
    QSet<QString> m_collapsed;
};

/// The list, or a word that there are no graphs.
QWidget* makeGraphColumn(Session& session, const Digest& digest);

} // namespace heddle::ui
