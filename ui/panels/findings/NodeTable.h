#pragma once

#include "ui/model/Session.h"

#include <QTableView>

namespace heddle::ui {

class EmptyMessage;
class NodeModel;

/// The nodes as a sortable table that shares the session's selection and hover. It is the screen reader's way into
/// the graph. While hidden, it does no work.
class NodeTable : public QTableView {
    Q_OBJECT

public:
    explicit NodeTable(Session& session, QWidget* parent = nullptr);

    /// Scrolls to the best match, or without words to the selection.
    void setFilter(const QString& words);
    void selectBestMatch();

protected:
    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void followSession();
    void followSelection();
    void fitColumns();
    /// The row of the node whose very name is the filter, or else the first.
    int bestMatch() const;
    /// Hides the columns that an observed graph's source cannot fill.
    void showWhatIsKnown();

    Session& m_session;
    NodeModel* m_model;
    EmptyMessage* m_empty;
    QString m_filter;
    bool m_isSyncing = false;
};

/// The table, under a filter once the graph is large enough to need one.
QWidget* makeNodePanel(Session& session);

} // namespace heddle::ui
