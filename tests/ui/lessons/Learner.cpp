#include "tests/ui/lessons/Learner.h"

#include "ui/panels/streams/StreamLanes.h"
#include "ui/widgets/Text.h"

#include <QLabel>
#include <QTest>

#include <algorithm>

namespace heddle::test {

using ui::qt;

Learner::Learner(const QString& lesson, QSize size) : WindowDriver(size), m_name(lesson) {
    press("start." + lesson);
    pointer();
}

ui::LessonPointer& Learner::pointer() {
    auto& pointer = *window().findChild<ui::LessonPointer*>();
    for (int pass = 0; pass < 3; ++pass) {
        settle();
        pointer.follow();
    }
    return pointer;
}

QString Learner::said(const QString& label) {
    const auto& found = dynamic_cast<QLabel&>(widget(label));
    return found.textFormat() == Qt::RichText ? found.accessibleName() : found.text();
}

void Learner::predict(std::size_t choice) {
    photograph("predict");
    pointer();
    press(QString("lesson.choice.%1").arg(choice + 1));
    pointer();
}

void Learner::doTask() {
    const LessonTask& task = *player().task();
    const std::size_t before = player().tasksDone();
    waitUntil([this] { return pointer().aim() != ui::LessonPointer::Aim{}; }, "the pointer at " + qt(task.text));
    photograph(QString("task%1").arg(before + 1));
    if (task.kind == TaskKind::Edit) {
        edit(task);
    } else if (task.kind == TaskKind::Action) {
        act(task);
    } else if (task.kind == TaskKind::Select && task.spot.node && !player().lesson().recording) {
        choose(qt(*task.node));
    } else {
        press("lesson.doIt");
    }
    waitUntil([&] { return player().tasksDone() > before; }, "the end of " + qt(task.text), std::chrono::seconds(30));
    pointer();
}

void Learner::doStep() {
    if (player().phase() == LessonPhase::Predicting) {
        predict(player().step().question->answer);
    }
    while (player().task() != nullptr) {
        doTask();
    }
    photograph("result");
}

void Learner::goTo(const std::string& step) {
    while (player().step().id != step) {
        doStep();
        press("lesson.next");
        pointer();
    }
}

void Learner::typeLine(const QString& line) {
    widget("sourceEditor").setFocus();
    key(Qt::Key_End);
    type('\n' + line);
    settle();
}

void Learner::clickStreamStep(const QString& name) {
    auto& lanes = dynamic_cast<ui::StreamLanes&>(widget("streamLanes"));
    const auto& steps = session().document.get().streamPrograms.front().steps;
    const auto found = std::ranges::find_if(steps, [&](const StreamStep& step) {
        const auto* work = std::get_if<StreamWork>(&step.call);
        return work != nullptr && qt(work->name) == name;
    });
    const QRect shown = lanes.stepRect(found - steps.begin()) & lanes.visibleRegion().boundingRect();
    QVERIFY2(!shown.isEmpty(), qPrintable(name + " is out of view"));
    click(lanes, shown.center());
}

void Learner::photograph(const QString& moment) {
    if (const QString folder = qEnvironmentVariable("HEDDLE_PICTURES"); !folder.isEmpty()) {
        pointer();
        window().grab().save(QString("%1/%2-%3-%4.png").arg(folder, m_name).arg(player().stepIndex() + 1).arg(moment));
    }
}

void Learner::act(const LessonTask& task) {
    if (task.action == LessonAction::Allocate && !player().replays()) {
        setField("memorySource", "Default pool");
    } else if (task.action == LessonAction::RaiseThreshold && !player().replays()) {
        setField("releaseThreshold", "max");
        return;
    } else if (task.node) {
        selectNode(qt(*task.node));
    }
    clickWhatIsRinged();
}

/// By its card, after going to its level.
void Learner::choose(const QString& name) {
    if (node(name).scope != session().selection.scope() && !session().selection.scope().isTop()) {
        canvas().setFocus();
        key(Qt::Key_Up, Qt::AltModifier);
    }
    if (node(name).scope != session().selection.scope()) {
        doubleClick(window(), pointer().aim().ring.center() + QPoint(0, 15));
    }
    if (session().selection.get().nodes != std::set{node(name).id}) {
        click(window(), {pointer().aim().ring.center().x(), pointer().aim().ring.top() + 12});
    }
}

void Learner::edit(const LessonTask& task) {
    const LessonSpot& spot = task.spot;
    const QString control = spot.controls.empty() ? QString() : qt(spot.controls.front());
    if (spot.node || spot.panel == "constants") {
        if (spot.node) {
            choose(qt(*spot.node));
        }
        const QWidget* field = pointer().control();
        QVERIFY2(field != nullptr && (field->accessibleName() == control || field->objectName() == control),
                 qPrintable(control));
        setField(field->objectName(), qt(task.text).section(" to ", -1).remove('`').chopped(1));
    } else if (spot.line) {
        typeLine(qt(player().step().code));
    } else if (spot.panel == "streams") {
        editStreams(control, qt(task.text));
    } else if (control == "palette.kernel") {
        addNode("kernel", canvas().mapFrom(&window(), pointer().aim().spot.center()));
    } else if (control == "bufferList") {
        selectBuffer("x");
        key(Qt::Key_Delete);
    } else if (const QLine arrow = pointer().aim().arrow; !arrow.isNull()) {
        drag(window(), arrow.p1(), arrow.p2());
    } else if (control == "edgeType") {
        if (pointer().control() == nullptr) {
            click(window(), pointer().aim().spot.center());
        }
        setField(pointer().control()->objectName(), qt(task.text).section(" to ", -1).chopped(1));
    } else if (!spot.edge.empty()) {
        click(window(), pointer().aim().spot.center());
        key(Qt::Key_Delete);
    } else {
        clickWhatIsRinged();
    }
}

void Learner::editStreams(const QString& control, const QString& text) {
    auto& lanes = dynamic_cast<ui::StreamLanes&>(widget("streamLanes"));
    const auto dragStep = [&](std::size_t step, QPoint by) {
        drag(lanes, lanes.stepRect(step).center(), lanes.stepRect(step).center() + by);
    };
    if (control != "streamLanes") {
        text.contains("Click stream 1") ? click(lanes, {lanes.stepRect(0).center().x(), lanes.stepRect(2).center().y()})
                                        : clickStreamStep(text.section('`', 1, 1));
        clickWhatIsRinged();
    } else if (text.contains("`scale`")) {
        dragStep(5, {lanes.stepRect(1).left() - lanes.stepRect(5).left() - 12, 0});
    } else {
        dragStep(1, {0, lanes.stepRect(1).height() + 12});
    }
}

} // namespace heddle::test
