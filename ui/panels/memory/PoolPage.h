#pragma once

#include "ui/model/Session.h"

#include <QWidget>

class QLabel;

namespace heddle::ui {

class PoolPlot;
class ReportTableView;

/// The tensors that are alive at one node of the graph on show, and why. Its plot shows the private pool over the
/// launch, and chooses that node, which is the peak at first.
class PoolPage : public QWidget {
    Q_OBJECT

public:
    explicit PoolPage(Session& session);

    /// For its owner to place.
    QWidget* plot() const;
    /// False if the graph has no private pool.
    bool refresh();

private:
    void listAlive(std::size_t place);

    Session& m_session;
    PoolPlot* m_plot;
    QLabel* m_heading;
    ReportTableView* m_alive;
    QLabel* m_why;
    std::pair<std::weak_ptr<const Trace>, Ref<ObservedGraph>> m_shown;
};

} // namespace heddle::ui
