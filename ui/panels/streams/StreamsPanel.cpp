#include "ui/panels/streams/StreamsPanel.h"

#include "engine/model/Edits.h"
#include "ui/panels/streams/CapturePreview.h"
#include "ui/panels/streams/CaptureStatus.h"
#include "ui/panels/streams/StepEditor.h"
#include "ui/panels/streams/StreamLanes.h"
#include "ui/panels/streams/StreamSteps.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QComboBox>
#include <QMenu>
#include <QScrollArea>
#include <QSplitter>

namespace heddle::ui {
namespace {

QScrollArea* inScrollArea(QWidget* widget) {
    auto* area = new QScrollArea;
    area->setWidget(widget);
    area->setWidgetResizable(true);
    area->setMinimumSize(120, 40);
    area->setFocusPolicy(Qt::NoFocus);
    return area;
}

template <class Layout>
Layout* tightLayout() {
    auto* layout = new Layout;
    layout->setContentsMargins({});
    layout->setSpacing(0);
    return layout;
}

} // namespace

StreamsPanel::StreamsPanel(Session& session, Runner& runner, QWidget* parent)
    : QStackedWidget(parent),
      m_runner(runner),
      m_state(new StreamsState(session, this)),
      m_status(new CaptureStatus(*m_state, runner)),
      m_programs(new QComboBox),
      m_capture(makeButton(tr("Capture"), "capture", Role::Primary)),
      m_runPlain(makeButton(tr("Run on streams"), "runOnStreams")),
      m_define(makeButton(tr("Edit as a graph"), "makeDefinition")) {
    identify(this, "streamsPanel", tr("Streams"));
    auto* work = tightLayout<QVBoxLayout>();
    fillBox(work, {makeToolbar(), makeDivider(), {makeViews(), 1}, makeDivider(), m_status});
    auto* row = tightLayout<QHBoxLayout>();
    fillBox(row, {{work, 1}, makeDivider(Qt::Vertical), makeStepEditor()});
    auto* page = new QWidget;
    page->setLayout(row);
    addWidget(makeInvitation());
    addWidget(page);

    connect(m_state, &StreamsState::changed, this, &StreamsPanel::follow);
    connect(&runner, &Runner::stateChanged, this, &StreamsPanel::follow);
    follow();
}

QWidget* StreamsPanel::makeInvitation() {
    QPushButton* example = makeButton(tr("Start from an example"), "exampleStreams", Role::Primary);
    QPushButton* blank = makeButton(tr("Start with empty streams"), "blankStreams");
    connect(example, &QPushButton::clicked, this, [this] { m_state->addProgram(fillWithExample); });
    connect(blank, &QPushButton::clicked, this, [this] { m_state->addProgram({}); });
    auto* buttons = new QHBoxLayout;
    fillBox(buttons, {Spring{}, example, blank, Spring{}});
    auto* invitation = new QWidget;
    auto* column = new QVBoxLayout(invitation);
    column->addStretch();
    column->addWidget(new EmptyMessage(
        tr("Capture a graph from streams"),
        tr("Lay out launches, memcpys and events on streams, and see the graph that stream capture makes of them.")));
    fillBox(column, {buttons, Spring{}});
    return invitation;
}

QLayout* StreamsPanel::makeToolbar() {
    identify(m_programs, "streamProgram", tr("Stream program"));
    m_programs->setFixedWidth(140);
    connect(m_programs, &QComboBox::activated, m_state, &StreamsState::showProgram);

    QPushButton* programMenu = makeButton(tr("Program"), "programMenu");
    auto* programActions = new QMenu(programMenu);
    programActions->addAction(tr("New, empty"), this, [this] { m_state->addProgram({}); });
    programActions->addAction(tr("New, from the example"), this, [this] { m_state->addProgram(fillWithExample); });
    programActions->addAction(tr("Name and capture mode"), this, [this] { m_state->select(std::nullopt); });
    programActions->addAction(tr("Remove"), m_state, &StreamsState::removeProgram);
    programMenu->setMenu(programActions);

    QPushButton* addStep = makeButton(tr("Add step"), "addStep");
    addStep->setToolTip(tr("After the selected step, on its stream"));
    auto* stepActions = new QMenu(addStep);
    addStepActions(*stepActions, [this](const StreamCall& call) {
        const auto& steps = m_state->program().steps;
        const auto selected = m_state->selected();
        m_state->addStep(selected ? *selected + 1 : steps.size(), {selected ? steps[*selected].stream : 0, call});
    });
    addStep->setMenu(stepActions);

    m_define->setToolTip(tr("Add the resulting graph to the document as an ordinary graph"));
    connect(m_define, &QPushButton::clicked, this, &StreamsPanel::makeGraph);
    connect(m_capture, &QPushButton::clicked, this, [this] { m_status->run(LaunchMode::Graph); });
    connect(m_runPlain, &QPushButton::clicked, this, [this] { m_status->run(LaunchMode::Streams); });

    auto* toolbar = rowLayout(nullptr, {spacing::margin, 6, spacing::margin, 6}, spacing::normal, {m_programs});
    for (QPushButton* button : {programMenu, addStep}) {
        button->setMinimumWidth(104);
        toolbar->addWidget(button);
    }
    toolbar->addStretch();
    for (QPushButton* button : {m_define, m_runPlain, m_capture}) {
        toolbar->addWidget(button);
    }
    return toolbar;
}

QWidget* StreamsPanel::makeViews() {
    auto* lanes = new StreamLanes(*m_state);
    QScrollArea* lanesArea = inScrollArea(lanes);
    connect(m_state, &StreamsState::changed, lanesArea,
            [this, lanes, lanesArea, shown = m_state->selected()]() mutable {
                if (const auto step = m_state->selected(); std::exchange(shown, step) != step && step) {
                    lanes->resize(lanes->size().expandedTo(lanes->minimumSize()));
                    lanesArea->ensureVisible(lanes->stepRect(*step).center().x(), lanes->stepRect(*step).center().y(),
                                             40, 10);
                }
            });
    auto* splitter = new QSplitter;
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(lanesArea);
    splitter->addWidget(inScrollArea(new CapturePreview(*m_state)));
    splitter->setSizes({6200, 3800});
    return splitter;
}

QWidget* StreamsPanel::makeStepEditor() {
    auto* page = new QWidget;
    page->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    columnLayout(page, {spacing::margin, spacing::normal, spacing::margin, spacing::normal}, defaultGap,
                 {new StepEditor(*m_state), Spring{}});
    QScrollArea* area = inScrollArea(page);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setFixedWidth(309);
    return area;
}

void StreamsPanel::makeGraph() {
    Session& session = m_state->session();
    Graph made = m_status->resultingGraph();
    std::size_t place = 0;
    session.document.edit(tr("Add the captured graph"), [&](Document& document, Graph& graph) {
        made.name.text = uniqueName(m_state->program().name.text,
                                    [&](const std::string& name) { return document.find(GraphName(name)) != nullptr; });
        if (document.graphs.size() == 1 && graph.nodes.empty()) {
            graph = made;
        } else {
            place = document.graphs.size();
            document.graphs.push_back(made);
        }
    });
    session.document.showGraph(place);
}

void StreamsPanel::follow() {
    setCurrentIndex(m_state->hasProgram() ? 1 : 0);
    m_programs->clear();
    for (const StreamProgram& program : m_state->session().document.get().streamPrograms) {
        m_programs->addItem(oneLine(qt(program.name)));
    }
    m_programs->setCurrentIndex(static_cast<int>(m_state->programIndex()));

    const bool isSound = m_state->prediction().problems.empty() && !m_state->prediction().graph.nodes.empty();
    m_define->setEnabled(isSound);
    const QString& unavailable = m_runner.gpu().unavailableReason();
    for (const auto& [button, help] :
         {std::pair{m_capture, tr("Capture these calls on the GPU into the current executable graph, and run it")},
          std::pair{m_runPlain, tr("Make the same calls on plain streams, with no graph")}}) {
        button->setEnabled(isSound && !m_runner.isRunning());
        button->setToolTip(plainToolTip(unavailable.isEmpty() ? help : unavailable));
    }
}

} // namespace heddle::ui
