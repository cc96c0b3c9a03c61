#include "ui/lessons/LessonPointer.h"

#include "ui/canvas/Canvas.h"
#include "ui/canvas/Drawing.h"
#include "ui/lessons/NamedPanels.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QScrollArea>

namespace heddle::ui {
namespace {

/// The task's own spot, or else the control of its action.
LessonSpot spotOf(const LessonTask& task) {
    static const std::array<LessonSpot, spellings(LessonAction{}).size()> ofActions{
        {{.controls = {"run"}},
         {.panel = "streams", .controls = {"capture"}},
         {.panel = "streams", .controls = {"runOnStreams"}},
         {.panel = "lifetimes", .controls = {"holdLaunch"}},
         {.panel = "lifetimes", .controls = {"letGo"}},
         {.panel = "lifetimes", .controls = {"applyEdits"}},
         {.panel = "memory", .controls = {"trim"}},
         {.panel = "memory", .controls = {"allocate", "memorySource"}},
         {.panel = "memory/Allocations", .controls = {"freeAllocation"}},
         {.panel = "memory", .controls = {"synchronize"}},
         {.panel = "memory/Pool", .controls = {"releaseThreshold"}},
         {.panel = "snapshot", .controls = {"snapshot.first-nan"}},
         {.panel = "snapshot", .controls = {"snapshot.runTo"}}}};
    return task.action && task.spot.controls.empty() ? ofActions.at(static_cast<std::size_t>(*task.action)) : task.spot;
}

} // namespace

LessonPointer::LessonPointer(LessonPlayer& player, Session& session, Canvas& canvas, QWidget& window)
    : QWidget(&window),
      m_player(player),
      m_session(session),
      m_canvas(canvas),
      m_standIn(makeButton(
          {}, "lesson.standIn", Role::Plain, [&player] { player.doTask(); },
          tr("There is no GPU here, so this plays the lesson's recording."))) {
    setObjectName("lesson.pointer");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    m_standIn->setParent(&window);
    m_watch.setInterval(std::chrono::milliseconds(50));
    connect(&m_watch, &QTimer::timeout, this, &LessonPointer::follow);
    connect(&player, &LessonPlayer::changed, this, &LessonPointer::follow);
    follow();
}

QWidget* LessonPointer::findControl(const LessonSpot& spot, bool mustBeEnabled) const {
    const QList<QWidget*> widgets = parentWidget()->findChildren<QWidget*>();
    for (const std::string& control : spot.controls) {
        const QString name = qt(control);
        for (QWidget* widget : widgets) {
            if (widget->isVisible() && widget->window() == window() && widget != m_standIn &&
                (widget->isEnabled() || !mustBeEnabled) &&
                (widget->objectName() == name || widget->accessibleName() == name)) {
                return widget;
            }
        }
    }
    return nullptr;
}

bool LessonPointer::isChosen(const LessonSpot& spot) const {
    const auto idOf = [&](const NodeName& name) {
        const Node* node = m_session.document.graph().find(name);
        return node != nullptr ? node->id : NodeId{};
    };
    if (spot.node) {
        return m_session.selection.get().nodes == std::set{idOf(*spot.node)};
    }
    return spot.edge.empty() ||
           m_session.selection.get().edge == EdgeEnds{idOf(spot.edge.front()), idOf(spot.edge.back())};
}

QRect LessonPointer::boxOf(const QWidget& widget) const {
    return widget.visibleRegion().boundingRect().translated(widget.mapTo(parentWidget(), QPoint()));
}

LessonPointer::Aim LessonPointer::aimInCanvas(const LessonSpot& spot) const {
    const Scene& scene = m_canvas.scene();
    const QPoint origin = m_canvas.mapTo(parentWidget(), QPoint());
    const auto place = [&](const auto& inScene) { return m_canvas.view().toWidget(inScene); };
    Aim aim{.clip = {origin, m_canvas.size()}};
    const Node* from = m_session.document.graph().find(spot.node ? *spot.node : spot.edge.front());
    const Node* to = spot.node ? nullptr : m_session.document.graph().find(spot.edge.back());
    if (from == nullptr) {
        return {};
    }
    if (to != nullptr && scene.find(from->id) != nullptr && scene.find(to->id) != nullptr) {
        if (const Wire* wire = scene.find(EdgeEnds{from->id, to->id})) {
            const QPoint middle = place(scene.pathOf(*wire).pointAtPercent(0.5)).toPoint() + origin;
            aim.spot = QRect(middle - QPoint(13, 13), QSize(26, 26));
        } else {
            aim.arrow = QLineF(place(outputPort(scene.find(from->id)->box)), place(inputPort(scene.find(to->id)->box)))
                            .toLine()
                            .translated(origin);
        }
        return aim;
    }
    // A nested node is reached through the card that holds it, and any other through the breadcrumb.
    while (from != nullptr && scene.find(from->id) == nullptr) {
        from = m_session.document.topology().find(from->scope.parent);
    }
    if (from == nullptr) {
        const auto* breadcrumb = m_canvas.findChild<QWidget*>("breadcrumb");
        return {.ring = breadcrumb != nullptr ? boxOf(*breadcrumb) : QRect()};
    }
    aim.ring = place(scene.find(from->id)->box).toRect().translated(origin);
    return aim;
}

void LessonPointer::follow() {
    const bool isNew = std::exchange(m_task, m_player.task()) != m_player.task();
    const LessonSpot spot = m_task != nullptr ? spotOf(*m_task) : LessonSpot{};
    if (isNew) {
        showNamedPanel(m_session.messages, *parentWidget(), spot.panel);
        if (spot.line) {
            emit m_session.messages.sourceLineRequested({}, static_cast<int>(*spot.line));
        }
    }
    const bool plays = m_task != nullptr && m_task->action && m_player.replays() && !m_player.detour();
    const bool isOnCanvas = spot.node || !spot.edge.empty();
    QWidget* control = m_task != nullptr ? findControl(spot, !plays) : nullptr;
    // Until then, the inspector's fields are those of something else.
    if (control != nullptr && !isChosen(spot) &&
        parentWidget()->findChild<QWidget*>("inspector")->isAncestorOf(control)) {
        control = nullptr;
    }
    if (std::exchange(m_control, control) != control && control != nullptr) {
        for (QWidget* owner = control->parentWidget(); owner != nullptr; owner = owner->parentWidget()) {
            if (auto* area = qobject_cast<QScrollArea*>(owner)) {
                area->ensureWidgetVisible(control, 0, spacing::normal);
            }
        }
    }
    Aim aim = isOnCanvas && (control == nullptr || !isChosen(spot)) ? aimInCanvas(spot) : Aim{};
    if (control != nullptr) {
        aim.ring = boxOf(*control);
    } else if (!isOnCanvas && !spot.panel.empty()) {
        aim.ring = boxOfNamedPanel(*parentWidget(), spot.panel);
    }
    coverButton(plays);
    setGeometry(parentWidget()->rect());
    setVisible(m_task != nullptr);
    if (std::exchange(m_aim, aim) != aim || isNew) {
        raise();
        update();
    }
    m_task != nullptr ? m_watch.start() : m_watch.stop();
}

void LessonPointer::coverButton(bool wanted) {
    const auto* button = wanted ? qobject_cast<QPushButton*>(m_control) : nullptr;
    if (button != nullptr) {
        const QString role = button->property("role").toString();
        setRole(m_standIn, role == "primary" ? Role::Primary : Role::Plain);
        const QRect box(button->mapTo(parentWidget(), QPoint()), button->size());
        m_standIn->setText(button->text());
        m_standIn->setAccessibleName(tr("Play the recording of %1").arg(button->text()));
        m_standIn->setIcon(button->icon());
        m_standIn->setIconSize(button->iconSize());
        m_standIn->setGeometry(role == "link" ? box.adjusted(-14, -3, 14, 3) : box);
    }
    const bool coversField = wanted && m_control != nullptr && m_task->action == LessonAction::RaiseThreshold;
    if (coversField) {
        setRole(m_standIn, Role::Plain);
        m_standIn->setText(tr("Set to max"));
        m_standIn->setAccessibleName(tr("Play the recording of raising the threshold"));
        m_standIn->setIcon({});
        m_standIn->setGeometry(boxOf(*m_control));
    }
    if ((button != nullptr || coversField) && m_standIn->isHidden()) {
        m_standIn->raise();
        raise();
    }
    m_standIn->setVisible(button != nullptr || coversField);
}

void LessonPointer::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const QColor colour = colours().accent;
    const auto ring = [&](const QRectF& box, double radius) {
        drawPlate(painter, box.adjusted(-2, -2, 2, 2), radius + 2, Qt::NoBrush, QPen(withAlpha(colour, 0.22), 6));
        drawPlate(painter, box, radius, Qt::NoBrush, QPen(colour, 2));
    };
    const auto badge = [&](QPointF centre) {
        const QRectF box(centre - QPointF(9, 9), QSizeF(18, 18));
        drawPlate(painter, box, 9, colour, QPen(colours().panel, 2));
        drawCaption(painter, box, QString::number(m_player.tasksDone() + 1), fontOf(TextStyle::Heading),
                    colours().onAccent, Qt::AlignHCenter);
    };
    if (!m_aim.ring.isEmpty()) {
        painter.setClipRect(m_control != nullptr || m_aim.clip.isEmpty() ? rect() : m_aim.clip);
        const QRect box = m_standIn->isVisible() ? m_standIn->geometry() : m_aim.ring;
        const QRect around = box.adjusted(-3, -3, 3, 3) & rect().adjusted(4, 4, -4, -4);
        ring(around, 9);
        badge(QPointF(std::max(around.left(), 11), around.top()));
    }
    painter.setClipRect(m_aim.clip);
    if (!m_aim.spot.isEmpty()) {
        ring(m_aim.spot, 13);
        badge(m_aim.spot.topLeft() - QPoint(2, 2));
    }
    if (!m_aim.arrow.isNull()) {
        const QLineF line(m_aim.arrow);
        const QPointF pull(std::max(std::abs(line.dx()) / 2, 50.0), 0);
        QPainterPath path(line.p1());
        path.cubicTo(line.p1() + pull, line.p2() - pull, line.p2());
        painter.strokePath(path, QPen(colour, 2.5, Qt::DotLine, Qt::RoundCap));
        for (const QPointF port : {line.p1(), line.p2()}) {
            ring(QRectF(port - QPointF(7, 7), QSizeF(14, 14)), 7);
        }
        badge(line.p1() + QPointF(12, -19));
    }
}

} // namespace heddle::ui
