#include "ui/shell/Panels.h"

#include "ui/canvas/Canvas.h"
#include "ui/inspector/Inspector.h"
#include "ui/lessons/Lessons.h"
#include "ui/panels/buffers/BuffersPanel.h"
#include "ui/panels/buffers/LogPanel.h"
#include "ui/panels/calls/CallsPanel.h"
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
#include "ui/panels/profile/GraphList.h"
#include "ui/panels/profile/Overview.h"
#include "ui/panels/record/OutputPanel.h"
#include "ui/panels/snapshot/SnapshotPanel.h"
#include "ui/panels/source/SourcePanel.h"
#include "ui/panels/streams/StreamsPanel.h"
#include "ui/shell/ExampleCaption.h"
#include "ui/shell/Palette.h"
#include "ui/shell/docks/DockHeaders.h"
#include "ui/timeline/TimelinePanel.h"
#include "ui/timeline/TimelineView.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/Widgets.h"

#include <QMenu>
#include <QStackedWidget>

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

QStackedWidget* makeStack(QWidget* first, QWidget* second) {
    auto* stack = new QStackedWidget;
    stack->addWidget(first);
    stack->addWidget(second);
    passFocusToPage(stack);
    return stack;
}

/// The canvas, or the message that stands in for it, under an example's caption.
QWidget* makeCentre(Session& session, Canvas& canvas) {
    auto* noGraph = new EmptyMessage;
    QStackedWidget* stack = makeStack(&canvas, noGraph);
    QObject::connect(&session.trace, &TraceState::loaded, stack, [=, &session] {
        const Trace& trace = *session.trace.get();
        stack->setCurrentIndex(session.document.isReadOnly() && trace.graphs.empty() ? 1 : 0);
        if (trace.observations) {
            noGraph->setMessage(Panels::tr("No graph has been recorded"),
                                Panels::tr("A graph appears here once the program has instantiated it."));
        } else {
            noGraph->setMessage(Panels::tr("This file has no graph"),
                                Panels::tr("The program launched none while it was traced. Its work is in the "
                                           "Program and Analysis panels."));
        }
    });
    QWidget* centre = widgetWith(columnLayout(nullptr, {}, 0, {makeExampleCaption(session), {stack, 1}}));
    centre->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    return centre;
}

/// An observed graph has its overview there until something is selected.
QWidget* makeInspectorColumn(Session& session, Runner& runner, QAction& join) {
    QStackedWidget* stack = makeStack(new Inspector(session, &runner), new Overview(session, join));
    const auto follow = [stack, &session] {
        stack->setCurrentIndex(session.document.isReadOnly() && session.selection.get() == Selection{} ? 1 : 0);
    };
    QObject::connect(&session.trace, &TraceState::loaded, stack, follow);
    QObject::connect(&session.selection, &SelectionState::changed, stack, follow);
    return stack;
}

bool isColumn(const QString& name) {
    return name == "palette" || name == "graphs" || name == "inspector" || name == "lesson";
}

} // namespace

Panels::Panels(const Sources& sources)
    : m_session(sources.session),
      m_lessons(sources.lessons),
      m_canvas(sources.canvas),
      m_analysis(new AnalysisPanel(m_session)),
      m_area(new DockArea(makeCentre(m_session, m_canvas))),
      m_layouts(new Layouts(*m_area)) {
    setParent(m_area);
    addViews(sources);
    addColumns(sources);
    m_commands = new DockCommands(*m_area, m_canvas);
    new DockHeaders(*m_area, *m_commands);

    connect(m_area, &DockArea::changed, this, &Panels::refreshActions);
    connect(&m_session.messages, &Messages::findingsRequested, this, [this] { showPanel("findings"); });
    connect(&m_session.messages, &Messages::sourceLineRequested, this, [this] { showPanel("source"); });
    connect(&m_session.messages, &Messages::panelRequested, this, &Panels::showPanel);
    connect(&m_session.trace, &TraceState::loaded, m_area, &DockArea::refresh);
    connect(&sources.recorder, &ProgramRecorder::started, this, [this] { showPanel("output"); });
    connect(&sources.recorder, &ProgramRecorder::stateChanged, m_area, &DockArea::refresh);
    connect(&m_lessons, &Lessons::openChanged, this, [this] {
        followFile();
        showPanel("lesson");
    });
    // Closing the column ends the lesson, whose rings would otherwise point on.
    connect(m_area->find("lesson"), &Dock::closedByUser, &m_lessons.player(), &LessonPlayer::close);
    refreshActions();
}

void Panels::addViews(const Sources& sources) {
    Session& session = m_session;
    Runner& runner = sources.runner;
    ProgramRecorder& recorder = sources.recorder;
    const auto always = [] { return true; };
    const auto canEdit = [&session] { return !session.document.isReadOnly(); };
    // A graph that can be run keeps its tabs before its first Run, so that they do not move.
    const auto ifTraceHas = [=, &session](bool (*has)(const Trace&)) {
        return [=, &session] { return canEdit() || has(*session.trace.get()); };
    };
    auto* steps = new StepAxis(runner.workbench(), m_area);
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
    add("source", tr("Source"), makeSourcePanel(session, sources.compiler), canEdit);
    add("constants", tr("Constants"), makeConstantsPanel(session.document, runner), canEdit);
    add("log", tr("Log"), makeLogPanel(session.trace), canEdit);
    add("streams", tr("Streams"), makeStreamsPanel(session, runner),
        [=, &session] { return canEdit() && !session.document.get().snapshot; });
    add("executables", tr("Executables"), makeExecutablesPanel(session, runner), canEdit);
    add("compare", tr("Compare"), new ComparePanel(session, runner), ifTraceHas(hasGraph));
    add("memory", tr("Memory"), makeMemoryPanel(session, runner, *steps), ifTraceHas(hasMemory));
    add("lifetimes", tr("Lifetimes"), makeLifetimesPanel(session, runner, *steps), ifTraceHas(hasCalls));
    add("calls", tr("CUDA Calls"), makeCallsPanel(session, runner), ifTraceHas(hasGraph));
    add("output", tr("Output"), makeOutputPanel(recorder),
        [&recorder] { return recorder.isRunning() || recorder.isShown(); });
}

void Panels::addColumns(const Sources& sources) {
    const auto isReadOnly = [this] { return m_session.document.isReadOnly(); };
    add("palette", tr("Palette"), new Palette(m_session, m_canvas), std::not_fn(isReadOnly));
    add("graphs", tr("Graphs"), makeGraphColumn(m_session, sources.digest), isReadOnly);
    add("inspector", tr("Inspector"), makeInspectorColumn(m_session, sources.runner, sources.join),
        [] { return true; });
    add("lesson", tr("Lesson"), m_lessons.makePanel(m_canvas), [this] { return m_lessons.isOpen(); });
}

void Panels::add(const QString& name, const QString& title, QWidget* panel, std::function<bool()> isOffered) {
    auto* dock = new Dock(name, title, panel, isColumn(name) ? QSize(300, 400) : QSize(480, 300));
    m_area->add(dock, std::move(isOffered));
    m_actions << new QAction(title, this);
    connect(m_actions.back(), &QAction::triggered, this, [this, dock] {
        m_area->reveal(*dock);
        dock->takeFocus();
    });
}

/// Ctrl+1 to Ctrl+9 go to the first panels that the file has, wherever they are.
void Panels::refreshActions() {
    int offered = 0;
    for (qsizetype index = 0; index < m_actions.size(); ++index) {
        const Dock& dock = *m_area->docks()[index];
        const bool isOffered = m_area->isOffered(dock);
        const bool hasKey = isOffered && offered < 9 && !isColumn(dock.name());
        m_actions[index]->setVisible(isOffered);
        m_actions[index]->setEnabled(m_area->isVisible());
        m_actions[index]->setShortcut(hasKey ? Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + offered) : QKeySequence());
        offered += isOffered ? 1 : 0;
    }
}

bool Panels::showPanel(const QString& name) {
    Dock* dock = m_area->find(m_analysis->showPage(name) ? "analysis" : name.toLower());
    return dock != nullptr && m_area->reveal(*dock);
}

void Panels::followFile() {
    const bool isObserved = m_session.document.isReadOnly() || m_session.document.get().snapshot;
    const Trace& trace = *m_session.trace.get();
    const bool hasOnlyStreams = trace.graphs.empty() && !trace.spans.empty();
    const auto showsChart = [](const LessonStep& step) {
        return step.panel.starts_with("memory") || step.panel == "lifetimes";
    };
    const bool needsWidth = m_lessons.isOpen() && (isObserved || !m_session.document.get().streamPrograms.empty() ||
                                                   std::ranges::any_of(m_lessons.player().lesson().steps, showsChart));
    m_layouts->use(needsWidth           ? Task::LearningWide
                   : m_lessons.isOpen() ? Task::Learning
                   : hasOnlyStreams     ? Task::DiagnosingStreams
                   : isObserved         ? Task::Diagnosing
                                        : Task::Designing);
    m_area->revealFirstTabs();
}

void Panels::focusCanvas() {
    if (m_area->mainView() != m_area->centralWidget()) {
        m_area->restore();
    }
    (m_canvas.isHidden() ? m_area->centralWidget() : &m_canvas)->setFocus();
}

void Panels::focusCurrent() {
    if (Dock* dock = m_commands->current()) {
        dock->takeFocus();
    } else {
        focusCanvas();
    }
}

void Panels::fillGoToMenu(QMenu& menu) {
    menu.addAction(tr("Canvas"), Qt::CTRL | Qt::Key_0, this, [this] {
        m_area->activateWindow();
        focusCanvas();
    });
    menu.addActions(m_actions);
}

void Panels::fillWindowMenu(QMenu& menu) {
    m_commands->fillMenu(menu);
    menu.addSeparator();
    m_layouts->fillMenu(menu);
}

} // namespace heddle::ui
