#include "ui/panels/compare/CompareView.h"

#include "engine/layout/Cards.h"
#include "ui/canvas/Drawing.h"
#include "ui/canvas/Routing.h"
#include "ui/canvas/Wording.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QMouseEvent>
#include <QToolTip>

#include <fmt/format.h>

#include <cmath>

namespace heddle::ui {
namespace {

constexpr double paneGap = 8;
constexpr double wordlessScale = 0.3;
constexpr std::size_t maxObstacles = 200;

/// A card's two lines. A program's node has only an id for a name, so what it does comes first.
std::pair<QString, QString> wordsOf(const Node& node, const CompareSide& side) {
    const ObservedGraph* graph = side.observed();
    if (graph == nullptr) {
        return {qt(node.name), cardSummary(node, side.document)};
    }
    const NodeDetails& details = graph->nodes[*graph->topology.indexOf(node.id)];
    return {details.name ? qt((*side.trace)[details.name].brief) : kindLabel(node.kind()),
            qt(node.name) + (details.size ? " · " + qt(*details.size) : QString())};
}

} // namespace

QColor markColour(Mark mark) {
    return std::array{colours().good, colours().fault, colours().warning}.at(static_cast<std::size_t>(mark));
}

CompareView::CompareView(Session& session, QWidget* parent) : QWidget(parent), m_session(session) {
    identify(this, "compareView", tr("The two graphs, side by side"));
    setMinimumSize(240, 60);
    setMouseTracking(true);
    connect(&theme(), &Theme::changed, this, &CompareView::frame);
    connect(&session.selection, &SelectionState::changed, this, qOverload<>(&QWidget::update));
    connect(&session.selection, &SelectionState::hoverChanged, this, qOverload<>(&QWidget::update));
}

void CompareView::setResult(std::shared_ptr<const CompareResult> result) {
    m_movedByUser = m_movedByUser && result->cards.size() == m_result->cards.size();
    m_result = std::move(result);
    frame();
}

/// Everything if that can be read, or else the first difference.
void CompareView::frame() {
    update();
    if (m_movedByUser || m_result->cards.empty()) {
        return;
    }
    QRectF bounds;
    QRectF telling;
    for (const CompareResult::Card& card : m_result->cards) {
        bounds |= card.box;
        telling = telling.isNull() && card.mark ? card.box : telling;
    }
    for (const CompareResult::Link& link : m_result->links) {
        telling = telling.isNull() && link.mark ? m_result->cards[link.to].box : telling;
    }
    const auto roomWhen = [this](bool isStacked) {
        m_isStacked = isStacked;
        return paneOf(Before).adjusted(spacing::margin, spacing::normal, -spacing::margin, -spacing::normal);
    };
    const auto scaleWhen = [&](bool isStacked) { return Viewport::fitting(bounds, roomWhen(isStacked), 1).scale; };
    const QRectF room = roomWhen(height() > 3 * cards::plain.height / 2 && scaleWhen(true) > scaleWhen(false));
    const double textScale = theme().textSize() / 100.0;
    const double readableScale = 0.75 * textScale;
    m_view = Viewport::fitting(bounds, room, textScale);
    if (m_view.scale < readableScale) {
        m_view.scale = readableScale;
        const QPointF wanted = (telling.isNull() ? m_result->cards.front().box : telling).center();
        const QSizeF slack = (bounds.size() - room.size() / readableScale).expandedTo({0, 0}) / 2;
        const QPointF shift = wanted - bounds.center();
        m_view.put(bounds.center() + QPointF(std::clamp(shift.x(), -slack.width(), slack.width()),
                                             std::clamp(shift.y(), -slack.height(), slack.height())),
                   room.center());
    }
}

void CompareView::reveal(const std::vector<NodeName>& names) {
    Selection selection;
    for (const NodeName& name : names) {
        if (const QRectF box = boxOf(name, Before); !box.isNull() && !paneOf(Before).contains(box)) {
            m_view.offset += paneOf(Before).center() - box.center();
            m_movedByUser = true;
            update();
        }
        if (const NodeId id = idOf(cardNamed(name))) {
            selection.nodes.insert(id);
        }
    }
    m_session.selection.reveal(std::move(selection));
}

const CompareResult::Card* CompareView::cardNamed(const NodeName& name) const {
    const auto card = std::ranges::find(m_result->cards, name, &CompareResult::Card::name);
    return card == m_result->cards.end() ? nullptr : &*card;
}

QRectF CompareView::boxOf(const NodeName& name, Side side) const {
    const CompareResult::Card* card = cardNamed(name);
    return card != nullptr ? m_view.toWidget(card->box).translated(paneOf(side).topLeft()) : QRectF();
}

QRectF CompareView::paneOf(Side side) const {
    if (m_isStacked) {
        const double paneHeight = std::floor((height() - paneGap) / 2);
        return {0, side == Before ? 0 : height() - paneHeight, static_cast<double>(width()), paneHeight};
    }
    const double paneWidth = std::floor((width() - paneGap) / 2);
    return {side == Before ? 0 : width() - paneWidth, 0, paneWidth, static_cast<double>(height())};
}

QPointF CompareView::withinPane(QPointF point) const {
    return point - paneOf(paneOf(After).contains(point) ? After : Before).topLeft();
}

const CompareResult::Card* CompareView::cardAt(QPointF point) const {
    const QPointF inScene = m_view.toScene(withinPane(point));
    const auto card =
        std::ranges::find_if(m_result->cards, [&](const auto& each) { return each.box.contains(inScene); });
    return card == m_result->cards.end() ? nullptr : &*card;
}

/// Designs share their names. Those of a program's graph mean something only in that very graph.
NodeId CompareView::idOf(const CompareResult::Card* card) const {
    const Topology& shown = m_session.document.topology();
    for (const Side side : bothSides) {
        if (card != nullptr && card->nodes.at(side) != nullptr &&
            m_result->sides.at(side).observed() == observedGraphOf(m_session)) {
            const auto index = shown.indexOf(card->nodes.at(side)->name);
            return index ? shown.node(*index).id : NodeId{};
        }
    }
    return {};
}

void CompareView::paintLink(QPainter& painter, const CompareResult::Link& link, Side side,
                            std::span<const QRectF> obstacles) const {
    const bool relaxed = link.types.at(side) != EdgeType::Default;
    const auto mark = link.mark;
    QColor colour = relaxed ? colours().pdl : colours().dim;
    colour = mark && (!relaxed || mark != Mark::Changed) ? markColour(*mark) : colour;
    const QRectF& target = m_result->cards[link.to].box;
    const QPainterPath path = routeBetween(m_result->cards[link.from].box, target, obstacles);
    if (mark) {
        painter.strokePath(path, QPen(withAlpha(markColour(*mark), 0.22), 10));
    }
    const Qt::PenStyle style = relaxed ? Qt::DashLine : Qt::SolidLine;
    painter.strokePath(path, QPen(colour, mark ? 2.4 : 1.5, link.entersBody ? Qt::DotLine : style));
    const QPointF tip = inputPort(target);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawPolygon(QPolygonF({tip, tip + QPointF(-9, -4.5), tip + QPointF(-9, 4.5)}));
}

void CompareView::paintCard(QPainter& painter, const CompareResult::Card& card, Side side) const {
    const Node* node = card.nodes.at(side);
    if (!node) {
        drawPlate(painter, card.box, spacing::normal, Qt::NoBrush, QPen(colours().line, 1.5, Qt::DashLine));
        return;
    }
    const NodeId id = idOf(&card);
    QColor fill = card.mark ? mix(colours().card, markColour(*card.mark), 0.14) : colours().card;
    fill = id && id == m_session.selection.hovered() ? mix(fill, colours().text, 0.08) : fill;
    QPen outline = card.mark ? QPen(markColour(*card.mark), 1.5) : QPen(colours().line);
    outline = m_session.selection.get().nodes.contains(id) ? QPen(colours().accent, 2.5) : outline;
    drawPlate(painter, card.box, spacing::normal, m_view.scale < wordlessScale ? outline.color() : fill, outline);
    if (m_view.scale < wordlessScale) {
        return;
    }
    const QRectF title(card.box.left() + 10, card.box.top() + 4, card.box.width() - 20, 20);
    const auto [name, summary] = wordsOf(*node, m_result->sides.at(side));
    paintKindIcon(painter, QRectF(title.left(), title.top() + 3, 14, 14), node->kind());
    drawCaption(painter, title.adjusted(20, 0, card.mark ? -12 : 0, 0), name, cardFont(TextStyle::Strong),
                colours().text);
    drawCaption(painter, title.translated(0, 18), summary, cardFont(TextStyle::Small), colours().dim);
    if (card.mark) {
        drawCaption(painter, title, qt(signOf(*card.mark)), cardFont(TextStyle::Strong), markColour(*card.mark),
                    Qt::AlignRight);
    }
}

void CompareView::paintSide(QPainter& painter, Side side) const {
    const QRectF pane = paneOf(side);
    drawPlate(painter, pane, spacing::radius, colours().canvas);
    if (m_result->cards.empty()) {
        drawCaption(painter, pane, tr("No nodes"), fontOf(TextStyle::Body), colours().dim, Qt::AlignHCenter);
    }
    painter.setClipRect(pane);
    painter.translate(pane.topLeft());
    painter.setTransform(m_view.transform(), true);
    const QRectF visible = m_view.toScene(paneOf(Before));
    const auto& all = m_result->cards;
    std::vector<QRectF> obstacles;
    if (all.size() <= maxObstacles) {
        std::ranges::transform(all, std::back_inserter(obstacles), &CompareResult::Card::box);
    }
    for (const CompareResult::Link& link : m_result->links) {
        const bool worthDrawing = m_view.scale >= wordlessScale || !obstacles.empty() || link.mark;
        if (link.types.at(side) && worthDrawing && visible.intersects(all[link.from].box | all[link.to].box)) {
            paintLink(painter, link, side, obstacles);
        }
    }
    for (const CompareResult::Card& card : all) {
        if (visible.intersects(card.box)) {
            paintCard(painter, card, side);
        }
    }
}

void CompareView::paintEvent(QPaintEvent* /*event*/) {
    for (const Side side : bothSides) {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        paintSide(painter, side);
    }
}

bool CompareView::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const CompareResult::Card* card = cardAt(help->pos());
        const std::string text = card ? fmt::format("{}: {}\n{}", card->name.text,
                                                    card->mark ? spell(*card->mark) : "the same", card->changes)
                                      : "Drag to pan, turn the wheel to zoom, double-click to reset.";
        QToolTip::showText(help->globalPos(), plainToolTip(qt(text).trimmed().left(1000)), this);
        return true;
    }
    if (event->type() == QEvent::Leave) {
        m_session.selection.hover({});
    }
    return QWidget::event(event);
}

void CompareView::resizeEvent(QResizeEvent* /*event*/) {
    frame();
}

void CompareView::wheelEvent(QWheelEvent* event) {
    m_view.zoomAt(withinPane(event->position()), std::pow(1.2, event->angleDelta().y() / 120.0));
    m_movedByUser = true;
    update();
}

void CompareView::mousePressEvent(QMouseEvent* event) {
    m_dragged = event->position();
    if (const NodeId id = idOf(cardAt(m_dragged))) {
        m_session.selection.reveal({.nodes = {id}});
    }
}

void CompareView::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons() == Qt::NoButton) {
        m_session.selection.hover(idOf(cardAt(event->position())));
        return;
    }
    m_view.offset += event->position() - std::exchange(m_dragged, event->position());
    m_movedByUser = true;
    update();
}

void CompareView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    m_movedByUser = false;
    frame();
}

} // namespace heddle::ui
