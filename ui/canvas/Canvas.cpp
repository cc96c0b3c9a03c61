#include "ui/canvas/Canvas.h"

#include "ui/canvas/Walking.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>

#include <cmath>

namespace heddle::ui {
namespace {

QRectF cardAround(const Stencil& stencil, QPointF centre) {
    QRectF box = toRect({{}, cardSize(stencil.operation)});
    box.moveCenter(centre);
    return box;
}

} // namespace

Canvas::Canvas(Session& session, Runner& runner, QWidget* parent) : SceneView(session, runner, parent) {
    identify(this, "canvas", tr("Graph canvas"));
    setAccessibleDescription(tr("Arrow keys walk along edges. The Nodes panel lists the same graph as a table."));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    addFocusRing(this);
}

std::optional<QPointF> Canvas::pointerInScene() const {
    return m_pointer ? std::optional(m_view.toScene(*m_pointer)) : std::nullopt;
}

void Canvas::previewDrop(const Stencil& stencil, QPointF point) {
    m_feedback = {};
    if (QRectF(rect()).contains(point) && !m_session.document.isReadOnly()) {
        const QRectF box = cardAround(stencil, m_view.toScene(point));
        m_feedback.ghost = {box, stencil.kind(), stencil.label};
        m_feedback.litEdge = stage().edgeToSplice(point, box);
    }
    update();
}

void Canvas::drop(const Stencil& stencil, QPointF point) {
    previewDrop(stencil, point);
    if (const Feedback shown = std::exchange(m_feedback, {}); shown.ghost) {
        holdView();
        m_editor.add(stencil, shown.ghost->box.topLeft(), shown.litEdge ? Joint(*shown.litEdge) : Joint());
        setFocus(Qt::MouseFocusReason);
    }
}

void Canvas::addInView(const Stencil& stencil) {
    const std::set<NodeId> selected = m_editor.selectedCards();
    QPointF corner = cardAround(stencil, m_view.toScene(QRectF(rect()).center())).topLeft();
    if (selected.size() == 1) {
        corner = scene().find(*selected.begin())->box.topRight() + QPointF(cards::columnGap, 0);
    }
    m_editor.add(stencil, corner);
    m_navigator.scrollToSelection();
    setFocus(Qt::MouseFocusReason);
}

std::optional<Gesture> Canvas::gestureFor(const QMouseEvent& event) {
    const QPointF point = event.position();
    const bool extends = event.modifiers().testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier);
    if (event.button() == Qt::MiddleButton || m_spaceHeld) {
        setCursor(Qt::ClosedHandCursor);
        return panGesture(stage(), point);
    }
    if (m_picker.isOnMinimap(point)) {
        auto gesture = minimapGesture(stage(), Minimap::viewOf(scene(), rect()), QRectF(rect()).center());
        holdView();
        gesture.drag(point);
        return gesture;
    }
    if (const auto port = m_picker.portAt(point)) {
        return connectGesture(stage(), *port, [this, port](QPointF end) {
            if (rect().contains(end.toPoint())) {
                emit nodeWanted(end.toPoint(), *port);
            }
        });
    }
    if (const SceneCard* card = scene().cardAt(m_view.toScene(point))) {
        if (const auto control = m_picker.controlAt(point)) {
            m_navigator.useControl(*card, *control);
            return std::nullopt;
        }
        return m_folds.isFolded() || m_session.document.isReadOnly()
                   ? pickGesture(stage(), point, scene().nodesOf(*card), extends)
                   : moveGesture(stage(), point, card->id, extends);
    }
    if (auto gesture = annotationGesture(point, extends)) {
        return gesture;
    }
    if (const Wire* wire = m_picker.wireAt(point)) {
        m_session.selection.select({.edge = wire->ends});
        return std::nullopt;
    }
    return m_session.document.isReadOnly() && !extends ? pickGesture(stage(), point, {}, false)
                                                       : bandGesture(stage(), point, extends);
}

std::optional<Gesture> Canvas::annotationGesture(QPointF point, bool extends) {
    if (const CommentBox* comment = scene().annotations().commentAt(m_view.toScene(point))) {
        const auto pick = [this, index = comment->comment] { m_marks.selectComment(index); };
        Gesture gesture = commentGesture(stage(), point, *comment, pick);
        m_session.selection.select({});
        pick();
        return gesture;
    }
    const GroupFrame* frame = scene().annotations().titleAt(m_view.toScene(point));
    return frame != nullptr ? std::optional(frameGesture(stage(), point, frame->nodes, extends)) : std::nullopt;
}

void Canvas::endGesture() {
    if (const auto gesture = std::exchange(m_gesture, std::nullopt)) {
        gesture->end();
    }
    m_dragging = false;
    m_feedback = {};
    update();
}

void Canvas::mousePressEvent(QMouseEvent* event) {
    if (!m_gesture && event->button() != Qt::RightButton) {
        m_pressed = event->position();
        m_feedback = {};
        m_marks.selectComment({});
        m_gesture = gestureFor(*event);
        update();
    }
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
    m_pointer = event->position();
    if (!m_gesture) {
        hoverAt(event->position());
        return;
    }
    m_dragging = m_dragging || (event->position() - m_pressed).manhattanLength() > 4;
    if (m_dragging) {
        holdView();
        m_gesture->drag(event->position());
        update();
    }
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
    if (!m_gesture || event->button() == Qt::RightButton) {
        return;
    }
    // Finishing may open a menu, and the loss of focus must not cancel the gesture under its feet.
    const Gesture gesture = *std::exchange(m_gesture, std::nullopt);
    m_dragging ? gesture.finish(event->position()) : gesture.click();
    gesture.end();
    endGesture();
    hoverAt(event->position());
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event) {
    const QPointF point = event->position();
    if (event->button() != Qt::LeftButton || m_spaceHeld || m_picker.isOnMinimap(point) || m_picker.portAt(point) ||
        m_picker.controlAt(point) > FoldControl::Toggle) {
        mousePressEvent(event);
        return;
    }
    endGesture();
    // The first click on a fold's arrow has already opened or closed it.
    if (m_picker.controlAt(point)) {
        return;
    }
    const SceneCard* card = scene().cardAt(m_view.toScene(point));
    if (card == nullptr && annotationGesture(point, false)) {
        m_marks.selectedComment() ? emit commentOpened() : emit frameOpened();
        return;
    }
    if (card == nullptr) {
        if (const Wire* wire = m_picker.wireAt(point); !m_session.document.isReadOnly()) {
            holdView();
            emit nodeWanted(point.toPoint(), wire != nullptr ? Joint(wire->ends) : Joint());
        }
        return;
    }
    if (card->fold != nullptr) {
        m_navigator.toggleFold(*card);
        return;
    }
    const Node& node = *m_session.document.topology().find(card->id);
    if (bodyCount(node.operation) > 0) {
        m_session.selection.showScope({node.id, bodyAt(card->box, m_view.toScene(point))});
        m_session.selection.select({});
    } else if (const Kernel* kernel = invocationOf(node.operation);
               kernel != nullptr && !m_session.document.isReadOnly()) {
        const SourceFacts* facts = m_session.document.usableFacts();
        const KernelFacts* function = facts != nullptr ? facts->find(kernel->function) : nullptr;
        emit m_session.messages.sourceLineRequested(function != nullptr ? function->file : "",
                                                    function != nullptr ? std::max(1, function->line) : 1);
    }
}

void Canvas::hoverAt(QPointF point) {
    const bool covered = m_picker.isOnMinimap(point) || !QRectF(rect()).contains(point);
    const auto port = covered ? std::nullopt : m_picker.portAt(point);
    const SceneCard* card = covered ? nullptr : port ? scene().find(port->node) : scene().cardAt(m_view.toScene(point));
    const Wire* wire = covered || card != nullptr ? nullptr : m_picker.wireAt(point);
    const auto lit = wire != nullptr ? std::optional(wire->ends) : std::nullopt;
    if (std::exchange(m_feedback.litEdge, lit) != lit) {
        update();
    }
    setCursor(m_spaceHeld                             ? Qt::OpenHandCursor
              : port                                  ? Qt::CrossCursor
              : !covered && m_picker.controlAt(point) ? Qt::PointingHandCursor
                                                      : Qt::ArrowCursor);
    m_session.selection.hover(card != nullptr ? card->id : NodeId{});
}

void Canvas::wheelEvent(QWheelEvent* event) {
    holdView();
    if (const QPoint turn = event->angleDelta(); std::abs(turn.x()) > std::abs(turn.y())) {
        m_view.offset.rx() += turn.x() / 2.0;
    } else {
        m_view.zoomAt(event->position(), std::pow(1.2, turn.y() / 120.0));
    }
    update();
}

void Canvas::keyPressEvent(QKeyEvent* event) {
    const auto key = static_cast<Qt::Key>(event->key());
    if (key == Qt::Key_Space) {
        m_spaceHeld = true;
        setCursor(m_gesture ? cursor() : Qt::OpenHandCursor);
    } else if (key == Qt::Key_Escape) {
        if (m_gesture) {
            endGesture();
        } else if (m_session.selection.get() != Selection{}) {
            m_session.selection.select({});
        } else {
            m_navigator.leaveScope();
        }
    } else if (key >= Qt::Key_Left && key <= Qt::Key_Down && !m_gesture) {
        if (event->modifiers().testFlag(Qt::ControlModifier) && !m_session.document.isReadOnly()) {
            constexpr std::array steps{QPointF(-12, 0), QPointF(0, -12), QPointF(12, 0), QPointF(0, 12)};
            holdView();
            m_editor.move(m_editor.selectedCards(), steps.at(key - Qt::Key_Left));
        } else {
            m_session.selection.reveal(
                walk(scene(), m_session.selection.get(), key, event->modifiers().testFlag(Qt::ShiftModifier)));
        }
    } else {
        QWidget::keyPressEvent(event);
    }
}

void Canvas::keyReleaseEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Space && !event->isAutoRepeat()) {
        m_spaceHeld = false;
        unsetCursor();
    }
}

void Canvas::leaveEvent(QEvent* /*event*/) {
    m_pointer.reset();
    if (!m_gesture) {
        m_session.selection.hover({});
        m_feedback.litEdge.reset();
        update();
    }
}

void Canvas::focusOutEvent(QFocusEvent* /*event*/) {
    m_spaceHeld = false;
    if (m_gesture) {
        endGesture();
    }
}

void Canvas::contextMenuEvent(QContextMenuEvent* event) {
    if (m_gesture) {
        return;
    }
    if (event->reason() == QContextMenuEvent::Mouse) {
        if (const SceneCard* card = scene().cardAt(m_view.toScene(event->pos()))) {
            if (std::set<NodeId> nodes = scene().nodesOf(*card);
                !std::ranges::includes(m_session.selection.get().nodes, nodes)) {
                m_session.selection.select({.nodes = std::move(nodes)});
            }
        } else if (!annotationGesture(event->pos(), false)) {
            m_marks.selectComment({});
            const Wire* wire = m_picker.wireAt(event->pos());
            m_session.selection.select(wire != nullptr ? Selection{.edge = wire->ends} : Selection{});
        }
    }
    emit menuRequested(event->pos());
}

bool Canvas::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), m_gesture ? QString() : plainToolTip(m_picker.toolTipAt(help->pos())),
                           this);
        return true;
    }
    return QWidget::event(event);
}

} // namespace heddle::ui
