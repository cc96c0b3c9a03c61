#include "ui/canvas/SceneView.h"

#include "ui/canvas/Drawing.h"
#include "ui/canvas/ScenePainter.h"
#include "ui/model/Observed.h"
#include "ui/widgets/TextSize.h"

#include <QPaintEvent>

namespace heddle::ui {
namespace {

/// Keeps cards clear of the breadcrumb above and, where there is height to spare, of a message below.
QRectF roomForCards(const QRectF& widget) {
    return widget.adjusted(20, forText(24) + 24, -20, widget.height() > 480 ? -64 : -16);
}

} // namespace

SceneView::SceneView(Session& session, Runner& runner, QWidget* parent)
    : QWidget(parent), m_session(session), m_marks(session, runner) {
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(200, 120);
    m_waitForLayout.setSingleShot(true);
    m_waitForLayout.setInterval(std::chrono::milliseconds(50));

    connect(&m_waitForLayout, &QTimer::timeout, this, [this] { update(); });
    connect(&m_folds, &Folds::changed, this, &SceneView::rebuild);
    connect(&m_folds, &Folds::switched, this, &SceneView::startScope);
    connect(&m_placement, &Placement::changed, this, &SceneView::rebuild);
    connect(&m_placement, &Placement::tidied, this, &SceneView::startScope);
    connect(&m_marks, &Marks::changed, this, &SceneView::recolour);
    connect(&session.selection, &SelectionState::changed, this, &SceneView::recolour);
    connect(&session.selection, &SelectionState::hoverChanged, this, [this] { update(); });
    connect(&session.selection, &SelectionState::scopeChanged, this, &SceneView::startScope);
    connect(&theme(), &Theme::changed, this, &SceneView::rebuild);
}

void SceneView::rebuild() {
    m_scenes.clear();
    m_minimap.invalidate();
    m_crowd.invalidate();
    frame();
    emit sceneChanged();
}

void SceneView::recolour() {
    m_crowd.invalidate();
    updateAfterLayout();
}

void SceneView::updateAfterLayout() {
    if (isSettled()) {
        m_waitForLayout.stop();
        update();
    } else if (!m_waitForLayout.isActive()) {
        m_waitForLayout.start();
    }
}

void SceneView::startScope() {
    m_framing = Framing::Readable;
    m_feedback = {};
    rebuild();
}

void SceneView::fit() {
    m_framing = Framing::Whole;
    frame();
}

void SceneView::frame() {
    const double textScale = theme().textSize() / 100.0;
    const double smallestFirstScale = 0.7 * textScale;
    updateAfterLayout();
    if (m_framing == Framing::Manual) {
        return;
    }
    const QRectF room = roomForCards(rect());
    const QRectF bounds = scene().bounds();
    m_view = Viewport::fitting(bounds, room, textScale);
    if (m_framing == Framing::Readable && m_view.scale < smallestFirstScale) {
        m_view.scale = std::max(smallestFirstScale, std::min(room.height() / bounds.height(), 0.8 * textScale));
        const QRectF first = scene().cards().empty() ? bounds : scene().cards().front().box;
        m_view.put(first.topLeft(), room.topLeft());
        if (bounds.height() * m_view.scale < room.height()) {
            m_view.put({first.left(), bounds.center().y()}, {room.left(), room.center().y()});
        } else if (bounds.width() * m_view.scale < room.width()) {
            m_view.put({bounds.center().x(), first.top()}, {room.center().x(), room.top()});
        }
    }
    m_view.offset = m_view.offset.toPoint();
}

void SceneView::zoom(double factor) {
    m_framing = Framing::Manual;
    m_view.zoomAt(QRectF(rect()).center(), factor);
    update();
}

bool SceneView::isInView(const QRectF& box) const {
    return box.isNull() || (m_view.scale >= 0.4 && QRectF(rect()).contains(m_view.toWidget(box)));
}

void SceneView::scrollTo(const QRectF& box) {
    if (!isInView(box)) {
        m_framing = Framing::Manual;
        m_view = Viewport::fitting(box, roomForCards(rect()), m_view.scale < 0.4 ? 1 : m_view.scale);
        update();
    }
}

void SceneView::bringIntoView(const QRectF& box) {
    constexpr double smallestScale = 0.7;
    const QRectF room = QRectF(rect()).adjusted(16, 44, -16, -12);
    const double scale =
        std::max(Viewport::fitting(box, room, m_view.scale).scale, std::min(smallestScale, m_view.scale));
    m_view.zoomAt(m_view.toWidget(box.topLeft()), scale / m_view.scale);
    const QRectF shown = m_view.toWidget(box);
    m_view.offset += QPointF(std::max(room.left() - shown.left(), std::min(0.0, room.right() - shown.right())),
                             std::max(room.top() - shown.top(), std::min(0.0, room.bottom() - shown.bottom())));
    m_view.offset = m_view.offset.toPoint();
    m_framing = Framing::Manual;
    update();
}

void SceneView::resizeEvent(QResizeEvent* /*event*/) {
    frame();
}

void SceneView::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    paintScene({painter, m_session, m_marks, m_scenes}, m_view, m_feedback, rect(), event->rect(), m_crowd);
    if (scene().cards().empty() && !m_feedback.ghost) {
        paintHint(painter);
    } else if (Minimap::isShown(scene(), m_view, rect())) {
        m_minimap.paint(painter, scene(), m_view, rect());
    }
}

void SceneView::paintHint(QPainter& painter) const {
    QRectF line(spacing::margin, height() / 2.0 - forText(34), width() - 2 * spacing::margin, forText(24));
    if (const std::size_t count = m_session.document.topology().members(m_session.selection.scope()).size();
        count > 0) {
        drawCaption(painter, line, tr("Laying out %1 nodes…").arg(grouped(count)), fontOf(TextStyle::Body),
                    colours().dim, Qt::AlignHCenter);
        return;
    }
    const bool isTop = m_session.selection.scope().isTop();
    if (m_session.document.isReadOnly()) {
        drawCaption(painter, line,
                    m_session.trace.get()->graphs.empty() ? tr("This program launched no graph")
                                                          : tr("There are no nodes here"),
                    fontOf(TextStyle::Title), colours().dim, Qt::AlignHCenter);
        return;
    }
    drawCaption(painter, line, isTop ? tr("This graph is empty") : tr("This body is empty"), fontOf(TextStyle::Title),
                colours().text, Qt::AlignHCenter);
    for (const QString& hint : {tr("Drag a node here from the palette, or double-click to add one."),
                                isTop ? tr("Then drag from one node's port to another's to order them.")
                                      : tr("Escape goes back to the graph around it.")}) {
        line.translate(0, line.height());
        drawCaption(painter, line, hint, fontOf(TextStyle::Body), colours().dim, Qt::AlignHCenter);
    }
}

} // namespace heddle::ui
