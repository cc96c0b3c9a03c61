#pragma once

#include "ui/model/Session.h"
#include "ui/widgets/LazyPanel.h"

class QScrollArea;
class QVBoxLayout;

namespace heddle::ui {

/// What stands beside an observed graph while nothing is selected: where its time goes, and the gravest finding.
class Overview : public LazyPanel {
    Q_OBJECT

public:
    /// `join` asks for the trace of a dump, or the dump of a trace, and is offered while it is enabled.
    Overview(Session& session, QAction& join, QWidget* parent = nullptr);

protected:
    void refresh() override;

private:
    struct Totals;

    void display(const Totals& totals);
    void addTopFinding(QVBoxLayout& column);
    void selectFamily(const QString& family);

    Session& m_session;
    QAction& m_join;
    QScrollArea* m_scroll;
    LatestJob m_job{this};
};

} // namespace heddle::ui
