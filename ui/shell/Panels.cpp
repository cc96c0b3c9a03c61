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
#include "ui/panels/profile/CodePanel.h"
#include "ui/panels/record/OutputPanel.h"
#include "ui/panels/snapshot/SnapshotPanel.h"
#include "ui/panels/source/SourcePanel.h"
#include "ui/panels/streams/StreamsPanel.h"
#include "ui/timeline/RunSummary.h"
#include "ui/timeline/TimelinePanel.h"
#include "ui/timeline/TimelineView.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Widgets.h"

#include <QMenu>
#include <QStackedWidget>
#include <QTabBar>

namespace heddle::ui {
namespace {

bool hasTracedLaunch(const Trace& trace) {
    return std::ranges::any_of(trace.launches, [](const ObservedLaunch& launch) { return !launch.spans.empty(); });
}

bool hasCalls(const Trace& trace) {
    return trace.observations != nullptr;
}

bool hasTimes(const Trace& trace) {
    return hasCalls(trace) || !trace.spans.empty() || !trace.hostSpans.empty();
}

bool hasGraph(const Trace& trace) {
    return !trace.graphs.empty();
}

bool hasMemory(const Trace& trace) {
    return hasCalls(trace) || std::ranges::count(trace.document.buffers, MemoryKind::Graph, &Buffer::memory) > 0;
}

} // namespace

Panels::Panels(Session& session, Compiler& compiler, Runner& runner, ProgramRecorder& recorder, QWidget* parent)
    : QWidget(parent), m_analysis(new AnalysisPanel(session)), m_tabs(new QTabBar), m_pages(new QStackedWidget) {
    identify(m_tabs, "panelTabs", tr("Panels"));
    m_tabs->setExpanding(false);
    m_tabs->setUsesScrollButtons(false);
    m_tabs->setFocusPolicy(Qt::TabFocus);
    // No one panel may dictate how small the window can be.
    m_pages->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_pages->setMinimumHeight(110);
    const auto always = [] { return true; };
    const auto canEdit = [&session] { return !session.document.isReadOnly(); };
    // A graph that can be run keeps its tabs before its first Run, so that they do not move.
    const auto ifTraceHas = [=, &session](bool (*has)(const Trace&)) {
        return [=, &session] { return canEdit() || has(*session.trace.get()); };
    };
    auto* steps = new StepAxis(runner.workbench(), this);
    add("timeline", tr("Timeline"), new TimelinePanel(session), ifTraceHas(hasTracedLaunch));
    add("snapshot", tr("Snapshot"), makeSnapshotPanel(session, runner),
        [&session] { return session.document.get().snapshot.has_value(); });
    add("program", tr("Program"), new TimelineView(session, TimelineView::Shows::Program), ifTraceHas(hasTimes));
    add("analysis", tr("Analysis"), m_analysis, always);
    add("code", tr("Code"), makeCodePanel(session), [&session] {
        return session.document.get().snapshot ||
               std::ranges::any_of(session.trace.get()->graphs, &ObservedGraph::hasSource);
    });
    add("findings", tr("Findings"), new FindingsPanel(session), always);
    add("nodes", tr("Nodes"), makeNodePanel(session), ifTraceHas(hasGraph));
    add("buffers", tr("Buffers"), makeBuffersPanel(session, runner), canEdit);
    add("source", tr("Source"), makeSourcePanel(session, compiler), canEdit);
    add("constants", tr("Constants"), makeConstantsPanel(session.document, runner), canEdit);
    add("log", tr("Log"), makeLogPanel(session.trace), canEdit);
    add("streams", tr("Streams"), makeStreamsPanel(session, runner),
        [=, &session] { return canEdit() && !session.document.get().snapshot; });
    add("executables", tr("Executables"), makeExecutablesPanel(session, runner), canEdit);
    add("compare", tr("Compare"), new ComparePanel(session, runner), ifTraceHas(hasGraph));
    add("memory", tr("Memory"), makeMemoryPanel(session, runner, *steps), ifTraceHas(hasMemory));
    add("lifetimes", tr("Lifetimes"), makeLifetimesPanel(session, runner, *steps), ifTraceHas(hasCalls));
    add("output", tr("Output"), makeOutputPanel(recorder),
        [&recorder] { return recorder.isRunning() || recorder.isShown(); });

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

void Panels::add(const QString& name, const QString& title, QWidget* panel, std::function<bool()> isOffered) {
    m_names << name;
    m_isOffered.push_back(std::move(isOffered));
    m_pages->addWidget(panel);
    m_tabs->setTabData(m_tabs->addTab(title), name);
    m_actions << new QAction(title, this);
    connect(m_actions.back(), &QAction::triggered, this, [this, name, panel] {
        showPanel(name);
        panel->setFocus();
    });
}

/// Ctrl+1 to Ctrl+9 go to the tabs that are there, in their order.
void Panels::chooseTabs() {
    const bool keepsTab = m_isOffered[m_tabs->currentIndex()]();
    int shown = 0;
    for (int index = 0; index < m_tabs->count(); ++index) {
        const bool shows = m_isOffered[index]();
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
    const bool isPage = m_analysis->showPage(name);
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
