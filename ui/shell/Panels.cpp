#include "ui/shell/Panels.h"

#include "ui/panels/buffers/BuffersPanel.h"
#include "ui/panels/buffers/LogPanel.h"
#include "ui/panels/compare/ComparePanel.h"
#include "ui/panels/constants/ConstantsPanel.h"
#include "ui/panels/executables/ExecutablesPanel.h"
#include "ui/panels/findings/FindingsPanel.h"
#include "ui/panels/findings/NodeTable.h"
#include "ui/panels/memory/LifetimesPanel.h"
#include "ui/panels/memory/MemoryPanel.h"
#include "ui/panels/memory/StepAxis.h"
#include "ui/panels/profile/AnalysisPanel.h"
#include "ui/panels/profile/LaunchStrip.h"
#include "ui/panels/profile/OutputPanel.h"
#include "ui/panels/profile/ProgramView.h"
#include "ui/panels/source/SourcePanel.h"
#include "ui/panels/streams/StreamsPanel.h"
#include "ui/timeline/RunSummary.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Widgets.h"

#include <QMenu>
#include <QStackedWidget>
#include <QTabBar>

namespace heddle::ui {

Panels::Panels(Session& session, Compiler& compiler, Runner& runner, const Digest& digest, ProgramRecorder& recorder,
               QWidget* parent)
    : QWidget(parent),
      m_session(session),
      m_recorder(recorder),
      m_analysis(new AnalysisPanel(session)),
      m_tabs(new QTabBar),
      m_pages(new QStackedWidget) {
    identify(m_tabs, "panelTabs", tr("Panels"));
    m_tabs->setExpanding(false);
    m_tabs->setUsesScrollButtons(false);
    m_tabs->setFocusPolicy(Qt::TabFocus);
    // No one panel may dictate how small the window can be.
    m_pages->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_pages->setMinimumHeight(110);
    add("timeline", tr("Timeline"), makeLaunchPanel(session, digest));
    add("program", tr("Program"), new ProgramView(session));
    add("analysis", tr("Analysis"), m_analysis);
    add("findings", tr("Findings"), new FindingsPanel(session));
    add("nodes", tr("Nodes"), makeNodePanel(session));
    add("buffers", tr("Buffers"), new BuffersPanel(session, runner));
    add("source", tr("Source"), new SourcePanel(session, compiler));
    add("constants", tr("Constants"), new ConstantsPanel(session.document, runner));
    add("log", tr("Log"), new LogPanel(session.trace));
    add("streams", tr("Streams"), new StreamsPanel(session, runner));
    add("executables", tr("Executables"), new ExecutablesPanel(session, runner));
    add("compare", tr("Compare"), new ComparePanel(session, runner));
    auto* steps = new StepAxis(runner.workbench(), this);
    add("memory", tr("Memory"), new MemoryPanel(session, runner, *steps));
    add("lifetimes", tr("Lifetimes"), new LifetimesPanel(session, runner, *steps));
    add("output", tr("Output"), new OutputPanel(recorder));

    auto* header =
        rowLayout(nullptr, {5, 0, spacing::margin, 0}, spacing::margin, {m_tabs, {new RunSummary(session.trace), 1}});
    columnLayout(this, {}, 0, {header, makeDivider(), {m_pages, 1}});

    connect(m_tabs, &QTabBar::currentChanged, m_pages, &QStackedWidget::setCurrentIndex);
    connect(&session.messages, &Messages::findingsRequested, this, [this] { showPanel("findings"); });
    connect(&session.messages, &Messages::sourceLineRequested, this, [this] { showPanel("source"); });
    connect(&session.messages, &Messages::panelRequested, this, &Panels::showPanel);
    connect(&session.trace, &TraceState::loaded, this, &Panels::chooseTabs);
    connect(&recorder, &ProgramRecorder::started, this, [this] { showPanel("output"); });
    connect(&recorder, &ProgramRecorder::stateChanged, this, &Panels::chooseTabs);
    chooseTabs();
}

void Panels::add(const QString& name, const QString& title, QWidget* panel) {
    m_names << name;
    m_pages->addWidget(panel);
    m_tabs->setTabData(m_tabs->addTab(title), name);
    m_actions << new QAction(title, this);
    connect(m_actions.back(), &QAction::triggered, this, [this, name, panel] {
        showPanel(name);
        panel->setFocus();
    });
}

bool Panels::makesSense(const QString& name) const {
    const TracePointer& trace = m_session.document.observed();
    if (name == "output") {
        return m_recorder.isRunning() || m_recorder.isShown();
    }
    if (name == "findings" || !trace) {
        return name != "program" && name != "analysis";
    }
    if (name == "timeline") {
        return std::ranges::any_of(trace->launches, [](const ObservedLaunch& each) { return !each.spans.empty(); });
    }
    if (name == "program") {
        return trace->source != TraceSource::Dump;
    }
    if (name == "memory" || name == "lifetimes") {
        return trace->source == TraceSource::Recorder;
    }
    return name == "analysis" || (name == "nodes" && !trace->graphs.empty());
}

/// Ctrl+1 to Ctrl+9 go to the tabs that are there, in their order.
void Panels::chooseTabs() {
    const bool keepsTab = makesSense(m_names[m_tabs->currentIndex()]);
    int shown = 0;
    for (int index = 0; index < m_tabs->count(); ++index) {
        const bool shows = makesSense(m_names[index]);
        if (shows && !m_tabs->isTabVisible(index)) {
            m_tabs->setTabVisible(index, true);
        }
        if (shows && shown == 0 && !keepsTab) {
            m_tabs->setCurrentIndex(index);
        }
        m_actions[index]->setVisible(shows);
        m_actions[index]->setShortcut(shows && shown < 9 ? Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + shown)
                                                         : QKeySequence());
        shown += shows ? 1 : 0;
    }
    // QTabBar forgets that it needs a new layout if it is told what it already knows.
    for (int index = 0; index < m_tabs->count(); ++index) {
        if (!m_actions[index]->isVisible() && m_tabs->isTabVisible(index)) {
            m_tabs->setTabVisible(index, false);
        }
    }
    m_tabs->updateGeometry();
}

bool Panels::showPanel(const QString& name) {
    const bool isPage = makesSense("analysis") && m_analysis->showPage(name);
    const auto index = static_cast<int>(m_names.indexOf(isPage ? "analysis" : name.toLower()));
    const bool exists = index >= 0 && m_tabs->isTabVisible(index);
    if (exists) {
        m_tabs->setCurrentIndex(index);
    }
    return exists;
}

void Panels::fillMenu(QMenu& menu) {
    menu.addActions(m_actions);
}

void Panels::resizeEvent(QResizeEvent* /*event*/) {
    constexpr int roomy = 1500;
    const QString sheet = width() < roomy ? "QTabBar::tab { margin: 0 1px 0 9px; }" : "";
    if (m_tabs->styleSheet() != sheet) {
        m_tabs->setStyleSheet(sheet);
    }
}

} // namespace heddle::ui
