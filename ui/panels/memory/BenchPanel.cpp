#include "ui/panels/memory/BenchPanel.h"

#include "ui/model/Workbench.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/FlowLayout.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/Panes.h"

namespace heddle::ui {

BenchPanel::BenchPanel(Session& session, Runner& runner) : m_session(session), m_runner(runner) {
    identify(m_notice, "benchNotice", tr("Why the step was not taken"));
    m_notice->setContentsMargins(spacing::margin, 2, spacing::normal, 0);
    identify(m_origin, "historyNotice", tr("What the history is of"));
    m_back->setFont(fontOf(TextStyle::SmallStrong));
    m_charts->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_charts->addWidget(m_empty);
    passFocusToPage(m_charts);
    connect(&runner.workbench(), &Workbench::changed, this, &LazyPanel::invalidate);
    connect(&runner, &Runner::stateChanged, this, &LazyPanel::invalidate);
    connect(&session.document, &DocumentState::changed, this, &LazyPanel::invalidate);
    connect(&theme(), &Theme::changed, this, &LazyPanel::invalidate);
}

void BenchPanel::arrange(QWidget* tools, QLayout* side) {
    m_toolRow = tools;
    tools->layout()->setContentsMargins(spacing::margin, 6, spacing::normal, 5);
    tools->layout()->setSpacing(6);
    auto* origin = flowLayout(nullptr, {spacing::margin, 0, spacing::normal, 0}, defaultGap, {{m_origin, 1}, m_back});
    auto* main = columnLayout(nullptr, {}, 0, {tools, m_notice, origin, {m_charts, 1}});
    rowLayout(this, {}, 0, {new Panes{{widgetWith(main), 480, 1, 3}, {widgetWith(side), 310, 0, 2}}});
    setFocusProxy(m_charts);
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
    const bool isPredicted = m_workbench.origin() == Workbench::Origin::Predicted;
    showOrHideText(m_origin, m_workbench.predatesEdits()
                                 ? tr("This was recorded before your last edit, so it does not show that edit.")
                             : !m_workbench.replacesRecording() ? QString()
                             : isPredicted
                                 ? tr("Your steps began a new, predicted history, in place of the recorded one.")
                                 : tr("Your steps began a new history on the GPU, in place of the recorded one."));
    setRole(m_origin, m_workbench.predatesEdits() ? Role::Warning : Role::Dim);
    m_back->setVisible(isPredicted && m_workbench.replacesRecording());
    m_toolRow->setVisible(!m_session.document.isReadOnly());
}

} // namespace heddle::ui
