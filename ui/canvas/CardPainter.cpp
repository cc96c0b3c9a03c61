#include "ui/canvas/CardPainter.h"

#include "ui/canvas/CardParts.h"
#include "ui/canvas/Drawing.h"
#include "ui/canvas/Sprites.h"
#include "ui/canvas/Wording.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"

#include <fmt/format.h>

namespace heddle::ui {
namespace {

/// The part of a card that a new run leaves as it was.
struct Face {
    Kind kind = Kind::Kernel;
    QString title;
    QString summary;
    QColor fill;
    QPen outline;
    bool offersPorts = false;
    double opacity = 1;
    double top = 0;
    /// The width at the right that the text leaves free.
    double reserved = 0;

    QString identity() const {
        return qt(fmt::format("{} {:x} {:x} {:x} {} {} {} {} {} {} ", static_cast<int>(kind), colours().text.rgba(),
                              fill.rgba(), outline.color().rgba(), outline.width(), offersPorts, opacity < 1,
                              qRound(top), qRound(reserved), title.size())) +
               title + summary;
    }

    void draw(QPainter& painter, const QRectF& box) const {
        stampPlate(painter, box, 8, fill, outline);
        drawPorts(painter, box, offersPorts);
        painter.setOpacity(opacity);
        const QRectF line = lineOfCard(box, top);
        paintKindIcon(painter, {line.left() - 1, line.top() + 2, 14, 14}, kind);
        drawCaption(painter, line.adjusted(18, 0, -reserved, 0), title, fontOf(TextStyle::Strong), colours().text);
        drawCaption(painter, lineOfCard(box, top + 20).adjusted(0, 0, 4 - reserved, 0), summary,
                    fontOf(TextStyle::Small), colours().dim);
    }
};

} // namespace

CardPainter::CardPainter(QPainter& painter, const Session& session, const Marks& marks, SceneCache& scenes)
    : m_painter(painter), m_session(session), m_marks(marks), m_scenes(scenes) {}

void CardPainter::paint(const SceneCard& card, const QColor& outline) {
    const Node& node = *m_session.document.topology().find(card.id);
    const Divergence divergence = m_marks.divergenceOf(node);
    const std::uint32_t bodies = bodyCount(node.operation);
    const NodeTimes* times = m_marks.timesOf(card.id);
    const QColor fill = m_marks.fillFor(times != nullptr ? m_marks.shareOf(*times) : 0);
    const bool hovered = m_session.selection.hovered() == card.id;
    const Face face{card.kind,
                    cardTitle(node, m_session),
                    cardSummary(node, m_session),
                    hovered ? mix(fill, colours().accent, 0.07) : fill,
                    outlineOf(card, outline, divergence),
                    hovered && !m_session.document.isReadOnly(),
                    divergence == Divergence::Disabled ? 0.45 : 1,
                    times == nullptr && bodies == 0 ? 15.0 : 7.0,
                    times != nullptr && bodies > 0 ? 84.0 : 0.0};
    stampPicture(m_painter, face.identity(), card.box.adjusted(-6, -1, 6, 1),
                 [&](QPainter& painter) { face.draw(painter, card.box); });

    m_painter.setOpacity(face.opacity);
    for (std::uint32_t body = 0; body < std::min(bodies, cards::maxBodiesShown); ++body) {
        paintBody(node, body, bodyBox(card.box, body));
    }
    if (times != nullptr) {
        paintTime(card, *times, bodies > 0);
    }
    m_painter.setOpacity(1);

    QPointF tag = card.box.topLeft() + QPointF(9, -10);
    if (divergence != Divergence::None) {
        tag = paintTag(tag, divergence == Divergence::Disabled ? "disabled" : "overridden", colours().selection,
                       QPen(colours().accent, 1));
    }
    if (m_marks.isUnknown(node)) {
        paintTag(tag, "unknown", colours().panel, QPen(colours().dim, 1, Qt::DashLine));
    }
    if (const auto badge = m_marks.badgeOf(card.id)) {
        drawBadge(m_painter, card.box, *badge);
    }
}

QPen CardPainter::outlineOf(const SceneCard& card, QColor outline, Divergence divergence) const {
    if (!outline.isValid() && m_session.selection.get().nodes.contains(card.id)) {
        outline = colours().accent;
    }
    const bool hovered = m_session.selection.hovered() == card.id;
    QPen pen = outline.isValid() ? QPen(outline, 2) : QPen(hovered ? colours().dim : colours().line, 1);
    if (divergence == Divergence::Disabled) {
        pen.setStyle(Qt::DashLine);
    }
    return pen;
}

void CardPainter::paintTime(const SceneCard& card, const NodeTimes& times, bool hasBodies) {
    m_painter.setOpacity(m_session.trace.runIsStale() ? 0.4 : 1);
    const QString repeats = times.iterations > 1 ? QString("%1 ×").arg(times.iterations) : QString();
    const QRectF row = lineOfCard(card.box, hasBodies ? 7 : 45);
    drawCaption(m_painter, row, qt(times.duration.median), fontOf(TextStyle::Small), colours().text, Qt::AlignRight);
    if (hasBodies) {
        drawCaption(m_painter, lineOfCard(card.box, 27), repeats.isEmpty() ? repeats : "ran " + repeats,
                    fontOf(TextStyle::Small), colours().dim, Qt::AlignRight);
        return;
    }
    const auto change = repeats.isEmpty() ? m_marks.changeOf(card.id) : std::nullopt;
    const QString remark = change ? (change->count() < 0 ? "−" : "+") + qt(std::chrono::abs(*change)) : repeats;
    const QRectF bar(row.left(), row.center().y() - 2.5, change ? 30 : remark.isEmpty() ? 82 : 46, 5);
    drawCaption(m_painter, {bar.right() + 5, row.top(), 90 - bar.width(), row.height()}, remark, miniatureFont(),
                colours().dim);
    drawShareBar(m_painter, bar, m_marks.shareOf(times), kindColour(card.kind));
}

void CardPainter::paintBody(const Node& node, std::uint32_t body, const QRectF& box) {
    drawPlate(m_painter, box, 5, colours().canvas);
    const Scope scope{node.id, body};
    const std::size_t count = m_session.document.topology().members(scope).size();
    const std::uint32_t hidden = body + 1 == cards::maxBodiesShown ? bodyCount(node.operation) - body - 1 : 0;
    const QRectF caption(box.left() + 7, box.top() + 2, box.width() - 14, 15);
    drawCaption(m_painter, caption, bodyLabel(node.operation, body), miniatureFont(), colours().dim);
    drawCaption(m_painter, caption, hidden > 0 ? qt(counted(hidden, "more case")) : qt(counted(count, "node")),
                miniatureFont(), colours().dim, Qt::AlignRight);
    const QRectF frame = box.adjusted(7, 19, -7, -5);
    if (count == 0) {
        drawCaption(m_painter, frame, m_session.document.isReadOnly() ? "Empty" : "Double-click to fill",
                    miniatureFont(), colours().dim, Qt::AlignHCenter);
    } else if (m_scenes.isFolded(scope)) {
        drawCaption(m_painter, frame, "Folded", miniatureFont(), colours().dim, Qt::AlignHCenter);
    } else {
        paintMiniature(m_scenes.of(scope), frame);
    }
}

void CardPainter::paintMiniature(const Scene& scene, const QRectF& frame) {
    constexpr std::size_t maxDrawn = 400;
    // Each axis shrinks by itself, which leaves names as much width as there is.
    const QRectF bounds = scene.bounds();
    QTransform view = QTransform::fromTranslate(frame.center().x(), frame.center().y());
    view.scale(std::min(0.5, frame.width() / std::max(bounds.width(), 1.0)),
               std::min(0.36, frame.height() / std::max(bounds.height(), 1.0)));
    view.translate(-bounds.center().x(), -bounds.center().y());
    if (scene.wires().size() <= maxDrawn) {
        for (const Wire& wire : scene.wires()) {
            m_painter.strokePath(view.map(scene.pathOf(wire)),
                                 QPen(isProgrammatic(wire.type) ? colours().pdl : colours().dim, 1));
        }
    }
    for (std::size_t index = 0; index < scene.cards().size(); index += 1 + scene.cards().size() / maxDrawn) {
        const SceneCard& card = scene.cards()[index];
        const QRectF box = view.mapRect(card.box);
        const bool lit = m_session.selection.hovered() == card.id || m_session.selection.get().nodes.contains(card.id);
        drawPlate(m_painter, box, 3, mix(colours().canvas, kindColour(card.kind), 0.25),
                  QPen(lit ? colours().text : mix(colours().canvas, kindColour(card.kind), 0.7), 1));
        if (box.width() >= 34 && box.height() >= 12) {
            drawCaption(m_painter, box.adjusted(2, 0, -2, 0),
                        cardTitle(*m_session.document.topology().find(card.id), m_session), miniatureFont(),
                        colours().text, Qt::AlignHCenter);
        }
    }
}

QPointF CardPainter::paintTag(QPointF corner, const QString& text, const QColor& fill, const QPen& outline) {
    const QRectF box(corner, QSizeF(QFontMetricsF(miniatureFont()).horizontalAdvance(text) + 14, 16));
    drawPlate(m_painter, box, 8, fill, outline);
    drawCaption(m_painter, box, text, miniatureFont(), colours().text, Qt::AlignHCenter);
    return box.topRight() + QPointF(spacing::tight, 0);
}

} // namespace heddle::ui
