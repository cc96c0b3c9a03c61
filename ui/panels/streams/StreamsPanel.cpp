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
#include <QStackedWidget>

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

QWidget* makeInvitation(StreamsState& state) {
    auto* message = new EmptyMessage(
        QObject::tr("Capture a graph from streams"),
        QObject::tr(
            "Lay out launches, memcpys and events on streams, and see the graph that stream capture makes of them."));
    auto* example = makeButton(QObject::tr("Start from an example"), "exampleStreams", Role::Primary,
                               [&state] { state.addProgram(fillWithExample); });
    auto* blank = makeButton(QObject::tr("Start with empty streams"), "blankStreams", Role::Plain,
                             [&state] { state.addProgram({}); });
    auto* buttons = rowLayout(nullptr, {}, defaultGap, {Spring{}, example, blank, Spring{}});
    return widgetWith(columnLayout(nullptr, {0, spacing::normal, 0, spacing::normal}, defaultGap,
                                   {Spring{}, message, buttons, Spring{}}));
}

QPushButton* makeProgramMenu(StreamsState& state) {
    QPushButton* button = makeButton(QObject::tr("Program"), "programMenu");
    auto* menu = new QMenu(button);
    menu->addAction(QObject::tr("New, empty"), &state, [&state] { state.addProgram({}); });
    menu->addAction(QObject::tr("New, from the example"), &state, [&state] { state.addProgram(fillWithExample); });
    menu->addAction(QObject::tr("Name and capture mode"), &state, [&state] { state.select(std::nullopt); });
    menu->addAction(QObject::tr("Remove"), &state, &StreamsState::removeProgram);
    button->setMenu(menu);
    button->setMinimumWidth(104);
    return button;
}

QPushButton* makeStepMenu(StreamsState& state) {
    QPushButton* button = makeButton(QObject::tr("Add step"), "addStep", Role::Plain, {},
                                     QObject::tr("After the selected step, on its stream"));
    auto* menu = new QMenu(button);
    addStepActions(*menu, [&state](const StreamCall& call) {
        const auto& steps = state.program().steps;
        const auto selected = state.selected();
        state.addStep(selected ? *selected + 1 : steps.size(), {selected ? steps[*selected].stream : 0, call});
    });
    button->setMenu(menu);
    button->setMinimumWidth(104);
    return button;
}

void addAsGraph(const StreamsState& state, Graph made) {
    Session& session = state.session();
    std::size_t place = 0;
    session.document.edit(QObject::tr("Add the captured graph"), [&](Document& document, Graph& graph) {
        made.name.text = uniqueName(state.program().name.text,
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

QLayout* makeToolbar(StreamsState& state, Runner& runner, CaptureStatus* status) {
    auto* programs = identify(new QComboBox, "streamProgram", QObject::tr("Stream program"));
    programs->setFixedWidth(140);
    auto* asGraph = makeButton(
        QObject::tr("Edit as a graph"), "makeDefinition", Role::Plain,
        [&state, status] { addAsGraph(state, status->resultingGraph()); },
        QObject::tr("Add the resulting graph to the document as an ordinary graph"));
    auto* onStreams = makeButton(QObject::tr("Run on streams"), "runOnStreams", Role::Plain,
                                 [status] { status->run(LaunchMode::Streams); });
    auto* capture =
        makeButton(QObject::tr("Capture"), "capture", Role::Primary, [status] { status->run(LaunchMode::Graph); });

    const auto follow = [=, &state, &runner] {
        programs->clear();
        for (const StreamProgram& program : state.session().document.get().streamPrograms) {
            programs->addItem(oneLine(qt(program.name)));
        }
        programs->setCurrentIndex(static_cast<int>(state.programIndex()));

        const bool isSound = state.prediction().problems.empty() && !state.prediction().graph.nodes.empty();
        asGraph->setEnabled(isSound);
        const QString& unavailable = runner.gpu().unavailableReason();
        for (const auto& [button, help] :
             {std::pair{capture,
                        QObject::tr("Capture these calls on the GPU into the current executable graph, and run it")},
              std::pair{onStreams, QObject::tr("Make the same calls on plain streams, with no graph")}}) {
            button->setEnabled(isSound && !runner.isRunning());
            button->setToolTip(plainToolTip(unavailable.isEmpty() ? help : unavailable));
        }
    };
    QObject::connect(programs, &QComboBox::activated, &state, &StreamsState::showProgram);
    QObject::connect(&state, &StreamsState::changed, programs, follow);
    QObject::connect(&runner, &Runner::stateChanged, programs, follow);
    follow();
    return rowLayout(nullptr, {spacing::margin, 6, spacing::margin, 6}, spacing::normal,
                     {programs, makeProgramMenu(state), makeStepMenu(state), Spring{}, asGraph, onStreams, capture});
}

QWidget* makeViews(StreamsState& state) {
    auto* lanes = new StreamLanes(state);
    QScrollArea* lanesArea = inScrollArea(lanes);
    QObject::connect(&state, &StreamsState::changed, lanesArea,
                     [&state, lanes, lanesArea, shown = state.selected()]() mutable {
                         if (const auto step = state.selected(); std::exchange(shown, step) != step && step) {
                             lanes->resize(lanes->size().expandedTo(lanes->minimumSize()));
                             lanesArea->ensureVisible(lanes->stepRect(*step).center().x(),
                                                      lanes->stepRect(*step).center().y(), 40, 10);
                         }
                     });
    auto* splitter = new QSplitter;
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(lanesArea);
    splitter->addWidget(inScrollArea(makeCapturePreview(state)));
    splitter->setSizes({6200, 3800});
    return splitter;
}

QWidget* makeSideColumn(StreamsState& state) {
    auto* page = widgetWith(columnLayout(nullptr, {spacing::margin, spacing::normal, spacing::margin, spacing::normal},
                                         defaultGap, {makeStepEditor(state), Spring{}}));
    page->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QScrollArea* area = inScrollArea(page);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setFixedWidth(309);
    return area;
}

} // namespace

QWidget* makeStreamsPanel(Session& session, Runner& runner) {
    auto* panel = identify(new QStackedWidget, "streamsPanel", QObject::tr("Streams"));
    StreamsState& state = *new StreamsState(session, panel);
    auto* status = new CaptureStatus(state, runner);
    auto* work =
        columnLayout(nullptr, {}, 0,
                     {makeToolbar(state, runner, status), makeDivider(), {makeViews(state), 1}, makeDivider(), status});
    panel->addWidget(makeInvitation(state));
    panel->addWidget(
        widgetWith(rowLayout(nullptr, {}, 0, {{work, 1}, makeDivider(Qt::Vertical), makeSideColumn(state)})));

    const auto choosePage = [panel, &state] { panel->setCurrentIndex(state.hasProgram() ? 1 : 0); };
    QObject::connect(&state, &StreamsState::changed, panel, choosePage);
    choosePage();
    return panel;
}

} // namespace heddle::ui
