#include "ui/panels/memory/BenchPanel.h"

#include "ui/model/Workbench.h"
#include "ui/widgets/Boxes.h"

namespace heddle::ui {

BenchPanel::BenchPanel(Session& session, Runner& runner) : m_session(session), m_runner(runner) {
    identify(m_notice, "benchNotice", tr("Why the step was not taken"));
    m_notice->setContentsMargins(spacing::margin, 2, spacing::normal, 0);
    m_charts->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_charts->addWidget(m_empty);
    connect(&runner.workbench(), &Workbench::changed, this, &LazyPanel::invalidate);
    connect(&runner, &Runner::stateChanged, this, &LazyPanel::invalidate);
    connect(&session.document, &DocumentState::changed, this, &LazyPanel::invalidate);
    connect(&theme(), &Theme::changed, this, &LazyPanel::invalidate);
}

void BenchPanel::arrange(QWidget* tools, QLayout* side) {
    m_toolRow = tools;
    tools->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    tools->layout()->setContentsMargins(spacing::margin, 6, spacing::normal, 5);
    tools->layout()->setSpacing(6);
    QWidget* column = widgetWith(side, 310);
    column->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Ignored);
    auto* main = columnLayout(nullptr, {}, 0, {tools, m_notice, {m_charts, 1}});
    rowLayout(this, {}, 0, {{main, 1}, makeDivider(Qt::Vertical), column});
}

void BenchPanel::showChart(QWidget* chart) {
    if (m_charts->indexOf(chart) < 0) {
        m_charts->addWidget(chart);
    }
    m_charts->setCurrentWidget(chart);
}

void BenchPanel::showEmpty(const QString& title, const QString& hint) {
    m_empty->setMessage(title, hint);
    m_charts->setCurrentWidget(m_empty);
}

void BenchPanel::refreshFrame() {
    QStringList notices{m_workbench.refusal(), m_workbench.readProblem()};
    if (m_workbench.origin() == Workbench::Origin::Live && !m_workbench.isUnderWay()) {
        notices << tr("The GPU process has ended, and all that it held is gone. The next step starts a new history.");
    }
    showOrHideText(m_notice, notices.join(' ').simplified());
    m_toolRow->setVisible(!m_session.document.isReadOnly());
}

} // namespace heddle::ui
