#include "ui/panels/streams/StreamsPanel.h"

#include "engine/model/Edits.h"
#include "ui/panels/streams/CapturePreview.h"
#include "ui/panels/streams/CaptureStatus.h"
#include "ui/panels/streams/StepEditor.h"
#include "ui/panels/streams/StreamLanes.h"
#include "ui/panels/streams/StreamSteps.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/FlowLayout.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/Panes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"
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
    auto* blank =
        makeButton(QObject::tr("Start empty"), "blankStreams", Role::Plain, [&state] { state.addProgram({}); });
    auto* buttons = flowLayout(nullptr, {}, defaultGap, {Spring{}, example, blank, Spring{}});
    QWidget* page = widgetWith(columnLayout(nullptr, {0, spacing::normal, 0, spacing::normal}, defaultGap,
                                            {Spring{}, message, buttons, Spring{}}));
    page->setFocusProxy(example);
    return page;
}

QPushButton* makeProgramMenu(StreamsState& state) {
    QPushButton* button = makeButton(QObject::tr("Program"), "programMenu");
    auto* menu = new QMenu(button);
    menu->addAction(QObject::tr("New, empty"), &state, [&state] { state.addProgram({}); });
    menu->addAction(QObject::tr("New, from the example"), &state, [&state] { state.addProgram(fillWithExample); });
    menu->addAction(QObject::tr("Name and capture mode"), &state, [&state] { state.select(std::nullopt); });
    menu->addAction(QObject::tr("Remove"), &state, &StreamsState::removeProgram);
    button->setMenu(menu);
    setTextWidth(button, 100);
    return button;
}

QPushButton* makeStepMenu(StreamsState& state) {
    QPushButton* button = makeButton(QObject::tr("Add step"), "addStep", Role::Plain, {},
                                     QObject::tr("At the blue caret. Click a step or a stream to move it."));
    auto* menu = new QMenu(button);
    addStepActions(*menu, [&state](const StreamCall& call) { state.addStep(call); });
    button->setMenu(menu);
    setTextWidth(button, 100);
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

QWidget* makeToolbar(StreamsState& state, Runner& runner, CaptureStatus* status) {
    auto* programs = identify(new QComboBox, "streamProgram", QObject::tr("Stream program"));
    setTextWidth(programs, 140);
    auto* record = makeButton(
        QObject::tr("Record event"), "recordEvent", Role::Plain, [&state] { state.addStep(StreamRecord{}); },
        QObject::tr("Add cudaEventRecord at the blue caret. Click a step or a stream to move it."));
    auto* wait = makeButton(
        QObject::tr("Wait for event"), "waitEvent", Role::Plain, [&state] { state.addStep(StreamWait{}); },
        QObject::tr("Add cudaStreamWaitEvent at the blue caret. Click a step or a stream to move it."));
    auto* asGraph = makeButton(
        QObject::tr("Edit as a graph"), "makeDefinition", Role::Plain,
        [&state, status] { addAsGraph(state, status->resultingGraph()); },
        QObject::tr("Add the resulting graph to the document as an ordinary graph"));
    auto* onStreams = makeButton(QObject::tr("Run on streams"), "runOnStreams", Role::Plain,
                                 [status] { status->run(LaunchMode::Streams); });
    auto* capture =
        makeButton(QObject::tr("Capture"), "capture", Role::Primary, [status] { status->run(LaunchMode::Graph); });

    QWidget* bar = widgetWith(flowLayout(
        nullptr, {spacing::margin, 6, spacing::margin, 6}, 6,
        {programs, makeProgramMenu(state), makeStepMenu(state), record, wait, Spring{}, asGraph, onStreams, capture}));
    const auto follow = [=, &state, &runner] {
        programs->clear();
        for (const StreamProgram& program : state.session().document.get().streamPrograms) {
            programs->addItem(oneLine(qt(program.name)));
        }
        programs->setCurrentIndex(static_cast<int>(state.programIndex()));
        programs->setVisible(programs->count() > 1);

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
    return bar;
}

/// In a narrow strip the lanes, which the user works in, take the room of the predicted graph.
class LanesAndPreview : public Panes {
public:
    LanesAndPreview(QWidget* lanes, QWidget* preview) : Panes{{lanes, 440, 3, 1}, {preview, 200, 2, 1}} {}

protected:
    void resizeEvent(QResizeEvent* event) override {
        Panes::resizeEvent(event);
        widget(1)->setVisible(orientation() == Qt::Vertical || width() >= forText(800));
    }
};

QWidget* makeViews(StreamsState& state) {
    auto* lanes = new StreamLanes(state);
    QScrollArea* lanesArea = inScrollArea(lanes);
    QObject::connect(&state, &StreamsState::changed, lanesArea,
                     [&state, lanes, lanesArea, shown = state.selected()]() mutable {
                         if (const auto step = state.selected(); std::exchange(shown, step) != step && step) {
                             lanes->resize(lanes->size().expandedTo(lanes->minimumSize()));
                             lanesArea->ensureVisible(lanes->stepRect(*step).center().x(),
                                                      lanes->stepRect(*step).center().y(), forText(160), 10);
                         }
                     });
    auto* views = new LanesAndPreview(lanesArea, inScrollArea(makeCapturePreview(state)));
    views->setFocusProxy(lanes);
    return views;
}

QWidget* makeSideColumn(StreamsState& state) {
    auto* page = widgetWith(columnLayout(nullptr, {spacing::margin, spacing::normal, spacing::margin, spacing::normal},
                                         defaultGap, {makeStepEditor(state), Spring{}}));
    page->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QScrollArea* area = inScrollArea(page);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return area;
}

} // namespace

QWidget* makeStreamsPanel(Session& session, Runner& runner) {
    auto* panel = identify(new QStackedWidget, "streamsPanel", QObject::tr("Streams"));
    StreamsState& state = *new StreamsState(session, panel);
    auto* status = new CaptureStatus(state, runner);
    QWidget* views = makeViews(state);
    QWidget* work = widgetWith(columnLayout(nullptr, {}, 0,
                                            {makeToolbar(state, runner, status),
                                             makeDivider(),
                                             {new Panes{{views, 480, 1, 2}, {makeSideColumn(state), 270, 0, 1}}, 1},
                                             makeDivider(),
                                             status}));
    work->setFocusProxy(views);
    panel->addWidget(makeInvitation(state));
    panel->addWidget(work);
    passFocusToPage(panel);

    const auto choosePage = [panel, &state] { panel->setCurrentIndex(state.hasProgram() ? 1 : 0); };
    QObject::connect(&state, &StreamsState::changed, panel, choosePage);
    choosePage();
    return panel;
}

} // namespace heddle::ui
