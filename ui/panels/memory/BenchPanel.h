#pragma once

#include "ui/model/Runner.h"
#include "ui/model/Workbench.h"
#include "ui/widgets/LazyPanel.h"
#include "ui/widgets/Widgets.h"

#include <QStackedWidget>

namespace heddle::ui {

/// What the Memory and Lifetimes panels have in common: a row of steps to take, a line for one that was refused, a
/// chart, and a column beside it. The column has one width in both, so that their time axes coincide.
class BenchPanel : public LazyPanel {
protected:
    BenchPanel(Session& session, Runner& runner);

    /// Call it once. `tools` is a widget with a flow layout.
    void arrange(QWidget* tools, QLayout* side);
    /// These two take the place of the chart.
    void showChart(QWidget* chart);
    void showEmpty(const QString& title, const QString& hint);
    /// Call it in each `refresh`.
    void refreshFrame();

    Session& m_session;
    Runner& m_runner;
    Workbench& m_workbench = m_runner.workbench();

private:
    QWidget* m_toolRow = nullptr;
    QLabel* m_notice = makeWrappedLabel({}, TextStyle::Small, Role::Warning);
    QLabel* m_origin = makeWrappedLabel();
    QPushButton* m_back =
        makeButton(tr("Show the recording"), "showRecording", Role::Link, [this] { m_workbench.returnToRecording(); });
    QStackedWidget* m_charts = new QStackedWidget;
    EmptyMessage* m_empty = new EmptyMessage;
};

} // namespace heddle::ui
