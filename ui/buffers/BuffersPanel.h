#pragma once

#include "ui/buffers/BufferTable.h"
#include "ui/session/Session.h"

#include <QStackedWidget>

class QLabel;
class QPushButton;
class QTableView;
class QTreeWidget;

namespace heddle::ui {

class BufferPlot;
class EmptyMessage;

/// What the buffers held after the run's first launch, as a plot and as numbers, against the baseline.
class BuffersPanel : public QStackedWidget {
    Q_OBJECT

public:
    explicit BuffersPanel(Session& session, QWidget* parent = nullptr);

private:
    QWidget* makeContents();
    void setUpViews();
    const Run* comparedRun() const;
    void listBuffers();
    void choose(const BufferName& name);
    void showBuffer(const BufferContents& contents);
    void goToRow(int row);

    Session& m_session;
    BufferName m_chosen;
    BufferTable m_model;
    EmptyMessage* m_empty;
    QTreeWidget* m_list;
    QLabel* m_statistics;
    QLabel* m_note;
    QPushButton* m_nextChange;
    BufferPlot* m_plot;
    QTableView* m_table;
};

} // namespace heddle::ui
